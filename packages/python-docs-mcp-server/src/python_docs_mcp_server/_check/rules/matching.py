"""Matches the rules against the events that the analysis saw."""

import ast
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

from docs_index_core.api import Packages
from docs_index_core.history import History
from docs_index_core.syntax import Definition, last_name

from ..analysis import ANY_SUBJECT, Event, Observations
from ..findings import Finding, Severity, Targets
from .code import Code
from .conditions import compile_condition
from .owners import is_foreign, is_of_a_package, is_patched, may_be_patched
from .rule import Rule, Topic, includes, topics
from .variables import inputs_of, values_given_to
from .wording import concerns, verdict_on

_WHOLE_STATEMENTS = ("class", "try", "annotation")


@dataclass(frozen=True, slots=True)
class Match:
    finding: Finding
    """It has no position yet."""
    node: ast.AST
    min_version: str | None
    """If the code surely fails on the oldest versions: the first on which it does not."""
    rule: Rule
    watched: ast.AST

    @property
    def lines(self) -> set[int]:
        """Those on which it may explain another finding."""
        nodes = (self.node, self.watched) if self.rule.points_at_match else (self.node,)
        return {line for each in nodes if isinstance(each, ast.expr | ast.alias) for line in _lines_of(each)}

    def explains(self, name: str, severity: Severity) -> bool:
        """Whether it says more about a use of a name on its lines. A special method is its class's."""
        replaces_warning = self.rule.package or self.rule.deprecated
        if self.finding.severity == "warning" and (severity == "error" or not replaces_warning):
            return False
        last = name.partition("(")[0].rpartition(".")[2]
        return last.startswith("__") or last in (self.finding.symbol.rpartition(".")[2], last_name(self.node))


class Rules:
    def __init__(
        self, history: History, packages: Packages | None = None, upgraded_from: Packages | None = None
    ) -> None:
        """`upgraded_from` are the packages that a preview of an upgrade starts from."""
        self._history = history
        self._known = history.versions
        self._packages = packages
        self._upgraded_from = upgraded_from
        self._watchers: defaultdict[tuple[str, str], list[Topic]] = defaultdict(list)
        """For an action and a subject, the topics with a rule on it."""
        for topic in topics():
            for action, subjects in topic.on.items() if packages or not topic.package else ():
                for subject in subjects:
                    self._watchers[action, ANY_SUBJECT if subject == "*" else subject].append(topic)
        self.watched = self._watchers.keys()

    def matches(
        self, seen: Observations, text: str, targets: Targets, accepted_lines: Container[int]
    ) -> Iterator[Match]:
        """A failure on one of `accepted_lines` is only a warning."""
        code = Code(seen, text)
        matched: set[tuple[Rule, ast.AST | int]] = set()
        last_found: dict[Rule, Sequence[ast.AST]] = {}
        failed_imports: set[Rule] = set()
        for event in _with_uses_of_imports(code, seen.events):
            code.event = event
            for rule, found, is_sure in self._evaluate(code, targets):
                # Each class of a file may lead to the same search of the whole file.
                if last_found.get(rule) is found or is_patched(code):
                    continue
                if rule in failed_imports and isinstance(event.node, ast.Name):
                    continue
                last_found[rule] = found
                for node in found if rule.points_at_match else _places_of(event, found):
                    # A package's rule may reach one mistake through several subjects.
                    place = _lines_of(node).start if rule.package else node
                    if (rule, place) in matched:
                        continue
                    is_later = _is_later_use(event, node)
                    guarded = seen.moved(event, chain([node], code.ancestors(node))) if is_later else event
                    is_doubtful = _lines_of(node).start in accepted_lines or (
                        is_later and may_be_patched(code)
                    )
                    is_certain = is_sure and not is_doubtful
                    if match := self._match(rule, guarded, node, targets, is_certain):
                        matched.add((rule, place))
                        if rule.package and isinstance(node, ast.alias) and match.finding.severity == "error":
                            failed_imports.add(rule)
                        yield match

    def _evaluate(self, code: Code, targets: Targets) -> Iterator[tuple[Rule, Sequence[ast.AST], bool]]:
        """Each rule that holds at the event, what its condition found, and whether that is sure."""
        node, suppositions = code.event.node, None
        for rule in self._candidates(code, targets):
            if any(map(code.mentions, rule.rivals)) and not _is_proven(rule, code):
                continue
            if found := _holds(rule.when, code, node):
                yield rule, found, _is_proven(rule, code)
            elif found := _holds(rule.may, code, node) or self._holds_across(rule, code):
                yield rule, found, False
            else:
                suppositions = _suppositions(code) if suppositions is None else suppositions
                # Whatever supplies a value may be under a guard of its own, so this is never sure.
                if any(self._may_hold(rule, each) for each in suppositions):
                    yield rule, [node], False

    def _candidates(self, code: Code, targets: Targets) -> Iterator[Rule]:
        """The rules that watch the event, concern the versions that reach it, and suit the file."""
        event = code.event
        pythons = tuple(each for each in event.versions if each in targets)
        for topic in self._watchers.get((event.action, event.subject), ()):
            is_surely_its = topic.package and event.subject.startswith(f"{topic.package}.")
            if not is_surely_its and not self._may_be_about(topic, code):
                continue
            versions = self._versions(topic.package, pythons)
            for rule in _concerned(topic, event.action, event.subject, versions):
                if is_surely_its or not rule.mentions or any(map(code.mentions, rule.mentions)):
                    yield rule

    def _may_be_about(self, topic: Topic, code: Code) -> bool:
        """`.name` or a bare name may be anyone's. A package's rules load only for a file that shows it."""
        if topic.package and not any(map(code.mentions, topic.mentions)):
            return False
        if not code.event.subject.startswith("."):
            return True
        if topic.package:
            return not is_foreign(code, topic.mentions, self._packages)
        return not is_of_a_package(code, self._packages)

    def _may_hold(self, rule: Rule, code: Code) -> bool:
        conditions = (rule.when, rule.may) if rule.package else (rule.when,)
        return bool(
            any(_holds(each, code, code.event.node) for each in conditions) or self._holds_across(rule, code)
        )

    def _holds_across(self, rule: Rule, code: Code) -> Sequence[ast.AST]:
        before = self._upgraded_from.package(rule.package) if rule.across and self._upgraded_from else None
        is_crossed = before and not includes(rule.affected, before.version)
        return _holds(rule.across, code, code.event.node) if is_crossed else ()

    def _versions(self, package: str, pythons: Targets) -> tuple[str, ...]:
        """The versions that the code runs on: Python's, or the package's one."""
        if not package:
            return pythons
        installed = self._packages.package(package) if self._packages and pythons else None
        return (installed.version,) if installed else ()

    def _match(
        self, rule: Rule, event: Event, node: ast.AST, targets: Targets, is_sure: bool
    ) -> Match | None:
        pythons = tuple(each for each in event.versions if each in targets)
        verdict = verdict_on(rule, event, self._versions(rule.package, pythons), self._known, is_sure=is_sure)
        if not verdict or (rule.package and not event.is_as_installed):
            return None
        slug, _, anchor = rule.docs.partition("#")
        finding = Finding(
            0,
            0,
            _symbol(rule, event),
            *verdict,
            rule.fix,
            slug or None,
            anchor or None,
            package=rule.package or None,
        )
        # Pages move between versions, and the history knows where a name is in the docs that are indexed.
        symbol = None if rule.package else self._history.symbol(anchor)
        if place := symbol and symbol.place(pythons[-1]):
            finding = replace(finding, slug=place.slug, anchor=place.anchor, docs_version=place.version)
        is_too_new = finding.severity == "error" and not rule.package and includes(rule.fails, self._known[0])
        working = (each for each in self._known if is_too_new and not includes(rule.fails, each))
        return Match(finding, node, next(working, None), rule, event.node)


@lru_cache(maxsize=4096)
def _concerned(topic: Topic, action: str, subject: str, versions: tuple[str, ...]) -> list[Rule]:
    watching = (
        (rule for rule in topic.rules if (subject or "*") in rule.on.get(action, ())) if versions else ()
    )
    return [rule for rule in watching if concerns(rule, versions)]


def _is_proven(rule: Rule, code: Code) -> bool:
    needs_proof = rule.proof and code.event.subject.startswith(".")
    return not needs_proof or bool(_holds(rule.proof, code, code.event.node))


def _holds(condition: str, code: Code, node: ast.AST) -> Sequence[ast.AST]:
    return compile_condition(condition)(code, node) if condition else ()


def _suppositions(code: Code) -> list[Code]:
    """The code as it would be with each value that the event's inputs may have."""
    if code.event.action not in ("call", "read", "operator") or code.event.subject == "isinstance":
        return []
    scope = code.event.parents[-1] if code.event.parents else code.tree
    inputs = inputs_of(code.event.node)
    return [code.supposing(each, value) for each in inputs for value in values_given_to(code, each, scope)]


def _places_of(event: Event, found: Sequence[ast.AST]) -> list[ast.AST]:
    """The later uses that a condition found, or the parts of a class or the like, or else the event."""
    uses = [node for node in found if _is_later_use(event, node)]
    own = _lines_of(event.node) if event.action in _WHOLE_STATEMENTS else ()
    return uses or [node for node in found if _lines_of(node).start in own] or [event.node]


def _is_later_use(event: Event, node: ast.AST) -> bool:
    return isinstance(node, ast.expr) and node.lineno >= _lines_of(event.node).stop


def _lines_of(node: ast.AST) -> range:
    return range(getattr(node, "lineno", 0), getattr(node, "end_lineno", -1) + 1)


def _with_uses_of_imports(code: Code, events: list[Event]) -> Iterator[Event]:
    """The analysis reports a name that `from` imports only at the import."""
    for event in events:
        yield event
        if event.action == "read" and isinstance(event.node, ast.alias):
            for use in code.reads.get(event.node.asname or event.node.name, ()):
                around = [each for each in code.ancestors(use) if isinstance(each, Definition | ast.Lambda)]
                if isinstance(use, ast.Name):
                    yield replace(event, node=use, parents=tuple(reversed(around)))


def _symbol(rule: Rule, event: Event) -> str:
    """A package's starts with its name."""
    name = (
        event.node.name if isinstance(event.node, Definition) else event.subject.lstrip(".") or event.action
    )
    return f"{rule.package}.{name.removeprefix(f'{rule.package}.')}" if rule.package else name
