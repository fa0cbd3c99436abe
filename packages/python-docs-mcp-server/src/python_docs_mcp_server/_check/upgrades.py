"""Findings that only the two sides of an upgrade together can show, and what to write for a removal."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace

from docs_index_core import Version
from docs_index_core.api import Advice, ApiObject, Missing, ParameterChange, Upgrade

from .analysis import Observations, position_of
from .analysis.records.arguments import Mismatch, bind_arguments, is_unpacking
from .analysis.records.events import Guard
from .analysis.records.uses import MissingFromPackage, Position, RefusedByPackage, Suppliers, Use
from .analysis.records.values import PackageValue
from .analysis.records.versions import ASSUMPTIONS, VersionSet
from .findings import Finding
from .verdicts import Provided
from .verdicts.wording import quoted

_DOTTED_NAME = re.compile(r"[A-Za-z]\w{0,80}(?:\.[A-Za-z_]\w{0,80}){1,10}")
_EXPECTED_FAILURES = frozenset({"AttributeError", "TypeError"})
_EVERYDAY_CLASSES = (
    *("str", "bytes", "list", "dict", "set", "float", "int", "io.TextIOWrapper", "pathlib.Path", "re.Match"),
    *("datetime.datetime", "collections.deque", "logging.Logger", "unittest.TestCase", "threading.Thread"),
)
"""A value of unknown class is likelier to be one of these than a package's."""


class UpgradeJudge:
    """Judges one piece of code."""

    def __init__(
        self,
        upgrade: Upgrade,
        seen: Observations,
        provided: Provided,
        is_reached: Callable[[VersionSet], bool],
    ) -> None:
        self._upgrade = upgrade
        self._seen = seen
        self._provided = provided
        self._is_reached = is_reached

    def advised(self, use: Use, finding: Finding) -> Finding:
        """The finding for a use that the upgrade breaks, with what the package says of that."""
        match use.problem:
            case MissingFromPackage(missing=missing) if missing.is_removed:
                return self._advised_member(finding, missing)
            case RefusedByPackage(callee=callee, mismatch=Mismatch("unknown keyword", keyword)):
                if ParameterChange("removed", keyword) in self._upgrade.parameter_changes(callee, None):
                    return self._with_advice(finding, callee, keyword, is_parameter=True)
        return finding

    def further(
        self, known: Sequence[Finding], place: Callable[[int, int], tuple[int, int]], accepted: Container[int]
    ) -> list[Finding]:
        """Those that the new releases alone do not give. A rule that knows the same change says it better."""
        said: defaultdict[int, str] = defaultdict(str)
        for each in known:
            said[each.line] += f" {each.symbol} {each.advice}"
        found = (
            each.at(*place(*position)) for position, each in self._findings() if position[0] not in accepted
        )
        return [each for each in found if re.findall(r"\w+", each.symbol)[-1] not in said[each.line]]

    def _findings(self) -> Iterator[tuple[Position, Finding]]:
        for node, function, guard in self._seen.package_calls:
            yield from self._call(node, function) if self._runs(guard) else ()
        called = {node.func for node in ast.walk(self._seen.tree) if isinstance(node, ast.Call)}
        for node, guard in self._seen.unknown_members:
            if self._runs(guard) and (finding := self._member(node.attr, is_called=node in called)):
                yield position_of(node), finding
        pending: list[ast.AST] = [self._seen.tree]
        while pending:
            if (node := pending.pop()) not in self._seen.guards or self._runs(self._seen.guards[node]):
                yield from self._dotted_text(node) if isinstance(node, ast.Constant) else ()
                pending += ast.iter_child_nodes(node)

    def _runs(self, guard: Guard) -> bool:
        """Whether code is meant for the new releases, and expects no failure."""
        is_as_installed = guard.reachable & ASSUMPTIONS == ASSUMPTIONS
        return is_as_installed and self._is_reached(guard.reachable) and not guard.caught & _EXPECTED_FAILURES

    def _member(self, name: str, *, is_called: bool) -> Finding | None:
        """For a member of a value of unknown class. Unless it is called, a plain word may be anyone's."""
        if name[0] == "_" or not (is_called or "_" in name or name.lower() != name):
            return None
        modules = sorted(self._seen.imported)
        missing = next(filter(None, (self._upgrade.removed_member(each, name) for each in modules)), None)
        if (
            not missing
            or any(self._upgrade.has_member(each, name) for each in modules)
            or any(self._seen.stdlib.lookup(f"{each}.{name}") for each in _EVERYDAY_CLASSES)
            or self._provided.supplies("", name, Suppliers.ANY_CLASS)
        ):
            return None
        owner = self._upgrade.after.public_name(missing.owner)
        message = f"If this is a {owner}, it has no {name} in {_release(missing.owner)}."
        finding = Finding(0, 0, f"{owner}.{name}", "warning", message, slug=owner)
        return self._advised_member(finding, missing)

    def _dotted_text(self, node: ast.Constant) -> Iterator[tuple[Position, Finding]]:
        """Settings, `mock.patch` and the like name objects in strings."""
        if not isinstance(name := node.value, str) or not _DOTTED_NAME.fullmatch(name):
            return
        missing = self._upgrade.after.find(name)
        if (
            isinstance(missing, Missing)
            and missing.is_removed
            and isinstance(self._upgrade.before.find(name), ApiObject)
        ):
            finding = Finding(0, 0, name, "warning", f"{name} does not exist in {_release(missing.owner)}.")
            yield position_of(node), self._advised_member(finding, missing)

    def _advised_member(self, finding: Finding, missing: Missing) -> Finding:
        if missing.explanation:
            return replace(finding, replacement=quoted(missing.explanation))
        return self._with_advice(finding, missing.owner, missing.name, is_parameter=False)

    def _call(self, node: ast.Call, function: PackageValue) -> Iterator[tuple[Position, Finding]]:
        if not isinstance(callee := function.target, ApiObject):
            return
        changes = self._upgrade.parameter_changes(callee, function.receiver)
        if not changes or not (call := self._upgrade.after.call(callee, function.receiver)):
            return
        bound = bind_arguments(call.signatures[0], node)
        keywords = {each.arg: each for each in node.keywords}
        for change in changes:
            name, finding = change.name, None
            if change.kind == "removed" and name in keywords:
                takes_any = any(each.kind == "**kwargs" for one in call.signatures for each in one.parameters)
                finding = self._removed_keyword(callee, name, takes_any=takes_any)
            elif isinstance(bound, Mismatch):
                continue
            elif change.kind == "default" and name not in bound and not is_unpacking(node):
                what = f"defaults to {name}={change.new}, not {change.old},"
                finding = self._finding(
                    callee, name, what, f"Pass {name}={change.old} to keep the behaviour."
                )
            elif change.kind == "displaced" and change.new in bound and change.new not in keywords:
                what = f"takes this argument as {change.new}, not {name},"
                yield (
                    position_of(bound[change.new]),
                    self._finding(callee, name, what, "Pass it as a keyword."),
                )
                return
            if finding:
                yield position_of(keywords.get(name, node.func)), finding

    def _removed_keyword(self, callee: ApiObject, name: str, *, takes_any: bool) -> Finding | None:
        """Where `**kwargs` or a decorator could take it, it is gone only if no code there knows its name."""
        advice = self._upgrade.advice(callee, name, True) if takes_any else None
        if self._upgrade.is_mentioned(callee, name, nearby=not takes_any) and not (advice and advice.text):
            return None
        finding = self._finding(callee, name, f"no longer has the parameter {name}", None)
        finding = finding if takes_any else replace(finding, severity="error")
        return self._with_advice(finding, callee, name, is_parameter=True)

    def _finding(self, callee: ApiObject, parameter: str, what: str, remedy: str | None) -> Finding:
        name = self._upgrade.after.public_name(callee)
        return Finding(
            0, 0, f"{name}({parameter}=)", "warning", f"{name}() {what} in {_release(callee)}.", remedy, name
        )

    def _with_advice(self, finding: Finding, subject: ApiObject, name: str, *, is_parameter: bool) -> Finding:
        if not (old := self._upgrade.counterpart(subject)):
            return finding
        advice = self._upgrade.advice(subject, name, is_parameter)
        is_older = Version(subject.package.version) < Version(old.package.version)
        finding = replace(
            finding,
            message=f"{finding.message} {_when(advice, old, is_older=is_older)}",
            replacement=quoted(advice.text) or finding.replacement,
        )
        return replace(finding, slug=advice.slug, anchor=advice.anchor or None) if advice.slug else finding


def _when(advice: Advice, old: ApiObject, *, is_older: bool) -> str:
    if not advice.release:
        return f"{old.package.version} has it."
    return f"It {'came' if is_older else 'went'} in {advice.release}."


def _release(found: ApiObject) -> str:
    return f"{found.package.name} {found.package.version}"
