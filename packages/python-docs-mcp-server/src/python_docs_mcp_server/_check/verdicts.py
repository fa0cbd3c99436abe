"""Holds what the analysis saw to the target versions, and words the findings."""

from dataclasses import replace
from textwrap import shorten

from docs_index_core import Version
from docs_index_core.history import Place
from docs_index_core.syntax import Feature

from .analysis import KNOWN_PLATFORM, Availability, Stdlib, Use, VersionSet
from .findings import Finding, Severity, Targets, span

_MAX_QUOTE = 240
_MAX_SUGGESTED_NAMES = 50
"""Looking for near names is slow, and code with this many made-up ones has a bigger problem."""


class Judge:
    """Judges one piece of code. Its findings have no position yet."""

    def __init__(self, library: Stdlib, targets: Targets) -> None:
        self._library = library
        self._targets = library.where(targets.__contains__)
        self._too_old: VersionSet = 0
        self._verdicts: dict[tuple[object, ...], Finding | None] = {}
        self._said_once: set[Finding | None] = set()
        """Warnings with no deadline, which are not worth repeating."""
        self._suggestions_left = _MAX_SUGGESTED_NAMES

    @property
    def min_version(self) -> str | None:
        known, too_old = self._library.versions, self._library.versions_in(self._too_old)
        return known[known.index(too_old[-1]) + 1] if too_old and too_old[-1] != known[-1] else None

    def syntax(self, feature: Feature, reach: VersionSet) -> Finding | None:
        lacking = reach & self._library.before(feature.added)
        self._too_old |= lacking
        if not lacking & self._targets:
            return None
        message = f"Syntax new in {feature.added}: {feature.name}{self._fails_on(lacking)}"
        finding = Finding(0, 0, feature.name, "error", message, feature.replacement)
        docs = self._library.history.indexed
        if not docs or not Version(docs[-1]).includes(feature.added):
            return finding
        return replace(finding, slug=feature.slug, anchor=feature.anchor, docs_version=docs[-1])

    def use(self, use: Use) -> Finding | None:
        key = use.name, use.keyword, use.reach, use.warned, use.excuse
        if key not in self._verdicts:
            self._verdicts[key] = self._known(use, use.fact) if use.fact else self._made_up(use)
        elif self._verdicts[key] in self._said_once:
            return None
        return self._verdicts[key]

    def _made_up(self, use: Use) -> Finding | None:
        if not (use.reach & self._targets and use.reach & KNOWN_PLATFORM):
            return None
        self._suggestions_left -= 1
        near = self._library.history.near(use.name) if self._suggestions_left >= 0 else ()
        nearest = self._library.fact(near[0] if near else use.name.rpartition(".")[0])
        place = nearest and nearest.symbol.place(self._library.versions_in(use.reach & self._targets)[-1])
        message = f"{use.name} does not exist in any version from {self._all_versions}."
        suggestion = f"Did you mean {' or '.join(near)}?" if near else None
        return _failure(use, message, suggestion, place)

    def _known(self, use: Use, fact: Availability) -> Finding | None:
        reach = use.reach & self._targets
        having = self._library.versions_in(
            ~fact.absent & self._library.where(lambda v: fact.symbol.exists(v) is not False)
        )
        if having:
            self._too_old |= use.reach & fact.absent & self._library.before(having[0])
        if reach & fact.absent:
            return self._absent(use, fact, having)
        if warned := reach & fact.deprecated & ~use.warned:
            return self._deprecated(use, fact, self._library.versions_in(warned)[-1])
        if not reach:
            return None
        place = fact.symbol.place(self._library.versions_in(reach)[-1])
        if reach & fact.backported:
            releases = map(fact.life.backport, self._library.versions_in(reach & fact.backported))
            message = f"{_subject(use)} came in a micro release: {', '.join(filter(None, releases))}."
            return _finding(use, "warning", message, None, place)
        for change in reversed(fact.changes):
            before = self._library.before(change.version)
            if reach & before and reach & ~before:
                message = f"{_subject(use)} changed in {change.version}: {_quoted(change.text)}"
                self._said_once.add(finding := _finding(use, "warning", message, None, place))
                return finding
        return None

    def _deprecated(self, use: Use, fact: Availability, version: str) -> Finding:
        life = fact.life
        end = life.removed or life.removal
        plan = f" and {'removed' if life.removed else 'due to be removed'} in {end}" if end else ""
        replacement, source = _replacement(use, fact, version)
        message = f"{_subject(use)} is deprecated since {life.deprecated}{plan}.{_unless(replacement)}"
        finding = _finding(use, "warning", message, replacement, fact.symbol.place(version) or source)
        if not end and Version(self._library.versions[0]).includes(life.deprecated):
            self._said_once.add(finding)
        return finding

    def _absent(self, use: Use, fact: Availability, having: list[str]) -> Finding:
        symbol, life, failing = fact.symbol, fact.life, use.reach & fact.absent & self._targets
        version = self._first_target(failing)
        parameter = symbol.parameter(use.keyword) if use.keyword else None
        later = next((each for each in having if not Version(version).includes(each)), None)
        replacement, place = None, symbol.place(later or version)
        if parameter and version in parameter.positional_only:
            until = f" before {later}" if later else ""
            history = f"cannot be given as a keyword{until}"
            replacement = "Pass it by position."
        elif later:
            is_dated = life.added and not Version(version).includes(life.added)
            history = f"was added in {life.added if is_dated else later}"
        elif use.keyword and not life.present and not life.removed:
            keywords = [each.name for each in symbol.parameters if symbol.accepts(each.name, version)]
            where = "." if failing == use.reach & self._targets else self._fails_on(failing)
            message = f"{symbol.name}() takes no keyword argument {use.keyword}{where}"
            hint = _quoted(f"Its keywords are {', '.join(keywords)}.") if keywords else None
            return _failure(use, message, hint, place)
        else:
            replacement, source = _replacement(use, fact, version)
            history = f"was removed in {life.removed}" if life.removed else "is no longer there"
            message = f"{_subject(use)} {history}{self._fails_on(failing)}{_unless(replacement)}"
            return _failure(use, message, replacement, source or place)
        return _failure(use, f"{_subject(use)} {history}{self._fails_on(failing)}", replacement, place)

    def _fails_on(self, reach: VersionSet) -> str:
        return f"; fails on {span(self._library.versions_in(reach & self._targets), self._library.versions)}."

    def _first_target(self, reach: VersionSet) -> str:
        return self._library.versions_in(reach & self._targets)[0]

    @property
    def _all_versions(self) -> str:
        return f"{self._library.versions[0]} to {self._library.versions[-1]}"


def _subject(use: Use) -> str:
    return f"{use.name}({use.keyword}=)" if use.keyword else use.name.replace(".__class_getitem__", "[...]")


def _replacement(use: Use, fact: Availability, version: str) -> tuple[str | None, Place | None]:
    described = fact.symbol.parameter(use.keyword) if use.keyword else fact.symbol
    advice = described and described.replacement
    return (_quoted(advice.text), advice.cited_for(version).source) if advice else (None, None)


def _unless(replacement: str | None) -> str:
    return "" if replacement else " The indexed docs name no replacement."


def _quoted(text: str) -> str:
    return shorten(text, _MAX_QUOTE, placeholder=" …")


def _failure(use: Use, message: str, replacement: str | None, place: Place | None) -> Finding:
    if use.excuse:
        return _finding(use, "warning", f"{message} {use.excuse}", replacement, place)
    return _finding(use, "error", message, replacement, place)


def _finding(
    use: Use, severity: Severity, message: str, replacement: str | None, place: Place | None
) -> Finding:
    finding = Finding(0, 0, _subject(use), severity, message, replacement)
    if place is None:
        return finding
    return replace(finding, slug=place.slug, anchor=place.anchor, docs_version=place.version)
