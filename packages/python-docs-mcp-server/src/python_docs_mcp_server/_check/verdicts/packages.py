"""Findings about installed packages."""

import ast
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from docs_index_core.api import ApiObject, Instance, Missing, Packages

from ..analysis.records.uses import (
    DeprecatedInPackage,
    MissingFromPackage,
    PackageProblem,
    Position,
    RefusedByPackage,
    position_of,
)
from ..findings import Finding
from ..removals import Removal, Removals, with_proof
from .guesses import guessed_fix, near_names
from .wording import MAX_SUGGESTIONS, complaint, did_you_mean, quoted

DROP_ARGUMENT = "Drop the argument: no replacement is known."
_UNKNOWN = "No replacement is known."
_ONLY_ANNOUNCES = re.compile(
    r"(?:\S+ ){1,4}(?:is|was|has been) deprecated(?: (?:in|since|as of)(?: \S+){1,2}?)?"
    r"(?:,? and will be removed(?: in(?: \S+){1,3})?)?\.?"
)
_MAX_KEYWORDS = 8
_MAX_CONTENTS = 3


class PackageJudge:
    """Judges one piece of code."""

    def __init__(self, packages: Packages, tree: ast.AST | None = None) -> None:
        self._packages = packages
        self._tree = tree
        self._removals = Removals(packages)
        self._suggestions_left = MAX_SUGGESTIONS

    def use(self, problem: PackageProblem, position: Position) -> Finding:
        match problem:
            case MissingFromPackage():
                wanted = [
                    name for node in self._nodes[position] for name in _wanted_by(node, problem.missing)
                ]
                finding, subject = self.missing(problem.missing, problem.owner, wanted), problem.missing.owner
            case RefusedByPackage():
                finding, subject = self.refused(problem), problem.callee
            case DeprecatedInPackage():
                finding, subject = self._deprecated(problem), problem.found
        return replace(finding, package=subject.package.name)

    @cached_property
    def _nodes(self) -> defaultdict[Position, list[ast.AST]]:
        found = defaultdict(list)
        for node in ast.walk(self._tree) if self._tree else ():
            found[position_of(node)].append(node)
        return found

    def availability(self, found: ApiObject | Missing, name: str) -> tuple[str, Finding | None]:
        """Of a name on its own, in a few words, and the finding that a use of it would get."""
        if isinstance(found, ApiObject):
            problem = found.deprecation and DeprecatedInPackage(found, found.deprecation)
            where = f"in {named_release(found)}"
            return (f"{where}; deprecated", self._deprecated(problem)) if problem else (where, None)
        # A method is what a class's own name is asked about, so data from `__getattr__` does not count.
        owner = Instance(found.owner, is_exact=True) if found.owner.kind == "class" else found.owner
        again = with_proof(self._packages).member(owner, found.name)
        if isinstance(again, Missing) and again.completeness != "open" and not again.foreign_bases:
            return f"not in {named_release(found.owner)}", self.missing(again, owner, [name])
        return f"not found in the source of {named_release(found.owner)}", None

    def removed(self, name: str) -> Finding | None:
        """The finding for a dotted name, if the package is known to have removed it."""
        if not isinstance(found := self._packages.find(name), Missing):
            return None
        removal = self._removals.of_member(found.owner, found.name)
        return self.availability(found, name)[1] if removal.when or removal.fix else None

    def missing(self, missing: Missing, owner: ApiObject | Instance, wanted: Sequence[str] = ()) -> Finding:
        """`wanted` are the dotted names that were asked for, which may go on past the missing one."""
        entry = self._packages.public_name(missing.owner)
        name = f"{missing.owner.name if missing.owner.kind == 'module' else entry}.{missing.name}"
        removal = self._removals.of_member(missing.owner, missing.name)
        inner = [
            each.removeprefix(f"{missing.owner.name}.") for each in wanted if each.startswith(f"{name}.")
        ]
        fix, better_entry = removal.fix_beside(quoted(missing.explanation)), ""
        fix = self._fix_of_contents(missing, inner[:_MAX_CONTENTS], fix) or fix
        if not fix and self._suggestions_left:
            self._suggestions_left -= 1
            fix, better_entry = guessed_fix(self._packages, missing, owner) or (_UNKNOWN, "")
        when = "" if removal.release and f" {removal.release}" in fix else removal.when
        message = f"{name} does not exist in {named_release(missing.owner)}. {when}".strip()
        return Finding(0, 0, name, "error", message, fix or None, better_entry or removal.entry or entry)

    def _fix_of_contents(self, module: Missing, names: Sequence[str], rest: str) -> str:
        """For what code takes from a removed module, where the answer is not `rest`, the module's own."""
        fixes = {name.rpartition(".")[2]: self._removals.of_member(module.owner, name).fix for name in names}
        own = [f"For {name}: {fix}" for name, fix in fixes.items() if fix not in ("", rest)]
        return " ".join([*own, rest] if own and len(own) < len(fixes) and rest else own)

    def refused(self, problem: RefusedByPackage) -> Finding:
        name, mismatch = self._packages.public_name(problem.callee), problem.mismatch
        what, fix = complaint(mismatch)
        message = f"{name}() {what} in {named_release(problem.callee)}."
        parameters = problem.signature.parameters
        if mismatch.kind != "unknown keyword":
            takes = quoted(f"Call it as ({', '.join(each.name for each in parameters)}).")
            return Finding(0, 0, f"{name}()", "error", message, fix or takes, name)
        removal = self._removals.of_keyword(problem.callee, mismatch.parameter)
        keywords = [each.name for each in parameters if each.kind in ("positional", "keyword-only")]
        fix = removal.fix_beside(quoted(problem.advice)) or did_you_mean(
            near_names(mismatch.parameter, keywords)
        )
        if not fix and not removal.when and 0 < len(keywords) <= _MAX_KEYWORDS:
            fix = f"Drop the argument, unless it is one of {', '.join(keywords)}."
        message = f"{message} {removal.when}".strip()
        fix = fix or DROP_ARGUMENT
        return Finding(0, 0, f"{name}({mismatch.parameter}=)", "error", message, fix, name)

    def _deprecated(self, problem: DeprecatedInPackage) -> Finding:
        found, deprecation = problem.found, problem.deprecation
        entry = self._packages.public_name(found)
        # It may be only this name for the object that is deprecated.
        name = found.name if deprecation.when == "accessed" and found.kind != "property" else entry
        symbol = f"{entry}({problem.argument}=)" if problem.argument else name
        since = f" (since {deprecation.since})" if deprecation.since else ""
        subject, plain_fix = {
            "by position": (f"Passing {problem.argument} to {entry}() by position", "Pass it as a keyword."),
            "omitted": (f"Calling {entry}() without {problem.argument}=", "Pass it."),
        }.get(problem.how, (symbol, _UNKNOWN))
        message = f"{subject} is deprecated in {named_release(found)}{since}."
        removal = self._removal_ahead(found, problem.argument) if problem.how == "passed" else Removal()
        fix = removal.fix_beside(quoted(deprecation.advice)) or plain_fix
        if _ONLY_ANNOUNCES.fullmatch(fix):
            fix = f"{fix.rstrip('.')}. {plain_fix}"
        return Finding(0, 0, symbol, "warning", message, fix, entry)

    def _removal_ahead(self, found: ApiObject, keyword: str | None) -> Removal:
        if keyword:
            return self._removals.of_keyword(found, keyword)
        owner_name, _, name = found.name.rpartition(".")
        owner = self._packages.find(owner_name) if owner_name else None
        return self._removals.of_member(owner, name) if isinstance(owner, ApiObject) else Removal()


def _wanted_by(node: ast.AST, missing: Missing) -> list[str]:
    """The names that code takes from a missing module."""
    match node:
        case ast.ImportFrom(module, aliases):
            return [f"{module}.{each.name}" for each in aliases]
        case ast.alias(name):
            return [name]
        case ast.Attribute(ast.Attribute(attr=module), name) if module == missing.name:
            return [f"{missing.owner.name}.{module}.{name}"]
    return []


def named_release(found: ApiObject) -> str:
    return f"{found.package.name} {found.package.version}"
