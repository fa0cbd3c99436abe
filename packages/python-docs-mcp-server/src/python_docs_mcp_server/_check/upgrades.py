"""Findings that only the two sides of an upgrade together can show, and what to write for a removal."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace

from docs_index_core import Version
from docs_index_core.api import Advice, ApiObject, Instance, Missing, ParameterChange, Upgrade

from .analysis import Observations, position_of
from .analysis.records.arguments import Mismatch, bind_arguments, is_unpacking
from .analysis.records.events import Guard
from .analysis.records.uses import MissingFromPackage, Position, RefusedByPackage, Suppliers, Use
from .analysis.records.values import PackageValue
from .analysis.records.versions import VersionSet, is_as_installed
from .findings import Finding
from .removals import Removals
from .rules import load_rules
from .verdicts import PackageJudge, Provided
from .verdicts.packages import DROP_ARGUMENT, named_release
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
        said: defaultdict[int, set[str]] = defaultdict(set)
        for each in known:
            said[each.line].update(re.findall(r"\w+", f"{each.symbol} {each.advice}"))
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
                yield from (
                    self._uncalled(node) if isinstance(node, ast.Attribute) and node not in called else ()
                )
                pending += ast.iter_child_nodes(node)

    def _runs(self, guard: Guard) -> bool:
        """Whether code is meant for the new releases, and expects no failure."""
        is_meant = is_as_installed(guard.reachable) and self._is_reached(guard.reachable)
        return is_meant and not guard.caught & _EXPECTED_FAILURES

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
        message = f"If this is a {owner}, it has no {name} in {named_release(missing.owner)}."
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
            finding = Finding(
                0, 0, name, "warning", f"{name} does not exist in {named_release(missing.owner)}."
            )
            yield position_of(node), self._advised_member(finding, missing)

    def _advised_member(self, finding: Finding, missing: Missing) -> Finding:
        if not finding.replacement:
            plain = PackageJudge(self._upgrade.after).missing(missing, missing.owner)
            finding = replace(finding, replacement=plain.replacement)
        if missing.explanation:
            return finding
        return self._with_advice(finding, missing.owner, missing.name, is_parameter=False)

    def _call(self, node: ast.Call, function: PackageValue) -> Iterator[tuple[Position, Finding]]:
        callee, receiver = function.target, function.receiver
        if function.is_guessed or not isinstance(callee, ApiObject):
            return
        if not (call := self._upgrade.after.call(callee, receiver)):
            return
        for keyword in node.keywords:
            if (
                keyword.arg
                and (fate := self._upgrade.fate_of_keyword(callee, receiver, keyword.arg)) != "kept"
            ):
                finding = self._finding(
                    callee, keyword.arg, f"no longer has the parameter {keyword.arg}", None
                )
                if fate == "refused" and not function.is_declared:
                    finding = replace(finding, severity="error")
                yield position_of(keyword), self._with_advice(finding, callee, keyword.arg, is_parameter=True)
        changes = self._upgrade.parameter_changes(callee, receiver)
        if not changes or isinstance(bound := bind_arguments(call.signatures[0], node), Mismatch):
            return
        for change in (each for each in changes if each.kind == "default" and not is_unpacking(node)):
            if (name := change.name) not in bound and not _has_rule(callee, name):
                what = f"defaults to {name}={change.new}, not {change.old},"
                remedy = f"Pass {name}={change.old} to keep the behaviour."
                yield position_of(node.func), self._finding(callee, name, what, remedy)
        for change in (each for each in changes if each.kind == "displaced"):
            # An argument that is named like the new parameter was written for the new release.
            if (argument := bound.get(change.new)) in node.args and ast.unparse(argument) != change.new:
                what = f"takes this argument as {change.new}, not {change.name},"
                yield position_of(argument), self._finding(callee, change.name, what, "Pass it as a keyword.")
            if argument in node.args:
                break

    def _uncalled(self, node: ast.Attribute) -> Iterator[tuple[Position, Finding]]:
        """For a property that has become a method."""
        value = self._seen.values.get(node)
        if isinstance(value, PackageValue) and isinstance(value.receiver, Instance):
            now = value.definition
            if now.kind == "method" and (was := self._upgrade.counterpart(now)) and was.kind == "property":
                name = self._upgrade.after.public_name(now)
                message = (
                    f"{name} is a method in {named_release(now)}, and a property in {was.package.version}."
                )
                yield (
                    position_of(node),
                    Finding(0, 0, name, "warning", message, f"Write {node.attr}().", name),
                )

    def _finding(self, callee: ApiObject, parameter: str, what: str, remedy: str | None) -> Finding:
        name = self._upgrade.after.public_name(callee)
        return Finding(
            0,
            0,
            f"{name}({parameter}=)",
            "warning",
            f"{name}() {what} in {named_release(callee)}.",
            remedy,
            name,
        )

    def _with_advice(self, finding: Finding, subject: ApiObject, name: str, *, is_parameter: bool) -> Finding:
        """Our table's word comes first, and then that of the two releases and their notes."""
        if not (old := self._upgrade.counterpart(subject)):
            return finding
        removals = Removals(self._upgrade.after)
        known = (removals.of_keyword if is_parameter else removals.of_member)(subject, name)
        advice = Advice() if known.when and known.fix else self._upgrade.advice(subject, name, is_parameter)
        is_older = Version(subject.package.version) < Version(old.package.version)
        if known.when:
            when = "" if known.when in finding.message else f" {known.when}"
        elif advice.release:
            when = f" It {'came' if is_older else 'went'} in {advice.release}."
        else:
            when = "" if old.package.version in advice.text else f" {old.package.version} has it."
        texts = (finding.replacement, known.fix) if known.fix else (quoted(advice.text), finding.replacement)
        fix = next(filter(None, texts), DROP_ARGUMENT)
        finding = replace(finding, message=finding.message + when, replacement=fix)
        return replace(finding, slug=advice.slug, anchor=advice.anchor or None) if advice.slug else finding


def _has_rule(callee: ApiObject, parameter: str) -> bool:
    """A rule for a changed default knows which calls it matters to."""
    ending = f".{callee.name.rpartition('.')[2]}"
    return any(
        f"{parameter}=" in rule.fix and any(subject.endswith(ending) for subject in rule.on.get("call", ()))
        for rule in load_rules()
        if rule.package == callee.name.partition(".")[0]
    )
