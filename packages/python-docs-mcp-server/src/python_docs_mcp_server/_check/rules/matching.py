"""Matches the rules against the events that the analysis saw."""

import ast
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain

from docs_index_core.api import Packages
from docs_index_core.history import History
from docs_index_core.syntax import Definition

from ..analysis import ANY_SUBJECT, Event, Observations
from ..findings import Finding, Targets
from .code import Code
from .conditions import compile_condition
from .rule import PYTHON, Rule, includes, rules_of, topics, watched_by
from .variables import values_given_to, variables_in
from .wording import concerns, verdict_on

_WHOLE_STATEMENTS = ("class", "try", "annotation")


@dataclass(frozen=True, slots=True)
class Match:
    finding: Finding
    """It has no position yet."""
    node: ast.AST
    min_version: str | None
    """If the code surely fails on the oldest versions: the first on which it does not."""

    @property
    def failing_lines(self) -> range:
        is_error = self.finding.severity == "error" and isinstance(self.node, ast.expr | ast.alias)
        return _lines_of(self.node) if is_error else range(0)


class Rules:
    def __init__(self, history: History, packages: Packages | None = None) -> None:
        self._history = history
        self._known = history.versions
        self._packages = packages
        self._watchers: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        """For an action and a subject, the topics with a rule on it. Their rules load at its first event."""
        for topic in topics() if packages else [PYTHON]:
            for action, subjects in watched_by(topic).items():
                for subject in subjects:
                    self._watchers[action, ANY_SUBJECT if subject == "*" else subject].append(topic)
        self._rules_for = cache(self._find_rules)
        self.watched = self._watchers.keys()

    def matches(
        self, seen: Observations, text: str, targets: Targets, accepted_lines: Container[int]
    ) -> Iterator[Match]:
        """A failure on one of `accepted_lines` is only a warning."""
        code = Code(seen, text)
        matched: set[tuple[Rule, ast.AST]] = set()
        last_found: dict[Rule, Sequence[ast.AST]] = {}
        for event in _with_uses_of_imports(code, seen.events):
            code.event = event
            rules = self._rules_for(event.action, event.subject, event.versions, targets)
            for rule, found, is_sure in _evaluate(rules, code) if rules else ():
                # Each class of a file may lead to the same search of the whole file.
                if last_found.get(rule) is found:
                    continue
                last_found[rule] = found
                for node in _places_of(event, found):
                    if (rule, node) in matched:
                        continue
                    is_later = _is_later_use(event, node)
                    guarded = seen.moved(event, chain([node], code.ancestors(node))) if is_later else event
                    is_certain = is_sure and _lines_of(node).start not in accepted_lines
                    if match := self._match(rule, guarded, node, targets, is_certain):
                        matched.add((rule, node))
                        yield match

    def _find_rules(self, action: str, subject: str, reached: Targets, targets: Targets) -> list[Rule]:
        """Those that watch a subject and concern the targets that reach it."""
        pythons = [version for version in reached if version in targets]
        return [
            rule
            for topic in self._watchers.get((action, subject), ())
            for rule in rules_of(topic)
            if (subject or "*") in rule.on.get(action, ())
            # A package's version is asked for later, since it can change between two checks.
            if rule.package or concerns(rule, pythons)
        ]

    def _versions(self, rule: Rule, pythons: Sequence[str]) -> Sequence[str]:
        """The versions that the code runs on: Python's, or for a package's rule the installed one."""
        if not rule.package:
            return pythons
        package = self._packages.package(rule.package) if self._packages and pythons else None
        return [package.version] if package else []

    def _match(
        self, rule: Rule, event: Event, node: ast.AST, targets: Targets, is_sure: bool
    ) -> Match | None:
        pythons = [each for each in event.versions if each in targets]
        verdict = verdict_on(rule, event, self._versions(rule, pythons), self._known, is_sure=is_sure)
        if not verdict or (rule.package and not event.is_as_installed):
            return None
        slug, _, anchor = rule.docs.partition("#")
        finding = Finding(0, 0, _symbol(event), *verdict, rule.fix, slug or None, anchor or None)
        # Pages move between versions, and the history knows where a name is in the docs that are indexed.
        symbol = None if rule.package else self._history.symbol(anchor)
        if place := symbol and symbol.place(pythons[-1]):
            finding = replace(finding, slug=place.slug, anchor=place.anchor, docs_version=place.version)
        is_too_new = finding.severity == "error" and not rule.package and includes(rule.fails, self._known[0])
        working = (each for each in self._known if is_too_new and not includes(rule.fails, each))
        return Match(finding, node, next(working, None))


def _evaluate(rules: list[Rule], code: Code) -> Iterator[tuple[Rule, Sequence[ast.AST], bool]]:
    """Each rule that holds at the event, what its condition found, and whether that is sure."""
    node, suppositions = code.event.node, None
    for rule in rules:
        if rule.mentions and not any(map(code.mentions, rule.mentions)):
            continue
        if rule.when and (found := compile_condition(rule.when)(code, node)):
            yield rule, found, True
        elif rule.may and (found := compile_condition(rule.may)(code, node)):
            yield rule, found, False
        elif rule.when:
            suppositions = _suppositions(code) if suppositions is None else suppositions
            # Whatever supplies a value may be under a guard of its own, so this is never sure.
            if suppositions and any(compile_condition(rule.when)(each, node) for each in suppositions):
                yield rule, [node], False


def _suppositions(code: Code) -> list[Code]:
    """The code as it would be with each value that the event's variables are given."""
    if code.event.action not in ("call", "read", "operator") or code.event.subject == "isinstance":
        return []
    scope = code.event.parents[-1] if code.event.parents else code.tree
    variables = variables_in(code.event.node)
    return [code.supposing(each, value) for each in variables for value in values_given_to(code, each, scope)]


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


def _symbol(event: Event) -> str:
    if isinstance(event.node, Definition):
        return event.node.name
    return event.subject.lstrip(".") or event.action
