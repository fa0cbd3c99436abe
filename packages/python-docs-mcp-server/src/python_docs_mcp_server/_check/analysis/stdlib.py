"""The history of the standard library, in the form that the analysis asks for it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from docs_index_core import Version
from docs_index_core.history import Change, History, Life, Symbol

VersionSet = int
"""The interpreters on which some code runs: one bit for each known version, and `KNOWN_PLATFORM`."""
ALL_VERSIONS: VersionSet = -1
NO_VERSIONS: VersionSet = 0
KNOWN_PLATFORM: VersionSet = 1
"""Cleared under a test of the platform or implementation, which may have names that we never saw."""

_ALTERATION = re.compile(
    r"\b(previously|no longer|instead of|now (raises|returns)|^raises an? \w+Error)\b", re.IGNORECASE
)
_SIDE_ISSUE = re.compile(
    r"\b(Windows|macOS|Speed|internal|(environment|global) variable|special cases|undocumented"
    r"|can now|now correctly|[Nn]o longer (limited|incorrectly|attempts))\b"
)


@dataclass(frozen=True, slots=True)
class Availability:
    """Where a name, or one keyword of a call, gives trouble."""

    symbol: Symbol
    life: Life
    absent: VersionSet
    deprecated: VersionSet = NO_VERSIONS
    backported: VersionSet = NO_VERSIONS
    """The versions whose first micro releases lack it."""
    changes: tuple[Change, ...] = ()
    """The notes by which an unchanged call behaves differently."""

    @property
    def is_notable(self) -> bool:
        return bool(self.absent or self.deprecated or self.backported or self.changes)


class Stdlib:
    def __init__(self, history: History) -> None:
        self.history = history
        self.versions = history.versions
        self._facts: dict[tuple[str, str | None], Availability | None] = {}

    def where(self, holds: Callable[[str], object]) -> VersionSet:
        return sum(2 << place for place, version in enumerate(self.versions) if holds(version))

    def before(self, release: str) -> VersionSet:
        return self.where(lambda version: not Version(version).includes(release))

    def versions_in(self, reach: VersionSet) -> list[str]:
        return [version for place, version in enumerate(self.versions) if reach & 2 << place]

    def fact(self, name: str, keyword: str | None = None) -> Availability | None:
        key = name, keyword
        if key not in self._facts:
            symbol = self.history.symbol(name)
            self._facts[key] = symbol and self._read(symbol, keyword)
        return self._facts[key]

    def _read(self, symbol: Symbol, keyword: str | None) -> Availability:
        if keyword is None:
            life, concerned = symbol.life, ()
            absent = self.where(lambda version: symbol.exists(version) is False)
        else:
            parameter = symbol.parameter(keyword)
            life, concerned = parameter.life if parameter else Life(), (keyword,)
            absent = self.where(lambda version: symbol.accepts(keyword, version) is False)
        changes = tuple(
            change
            for change in symbol.changes
            if (change.kind, change.parameters) == ("changed", concerned)
            and not Version(self.versions[0]).includes(change.version)
            and _alters_calls(symbol, change)
        )
        deprecated = (
            self.where(life.is_deprecated) if life.deprecated and not life.undeprecated else NO_VERSIONS
        )
        backported = self.where(life.backport) if life.backports else NO_VERSIONS
        return Availability(symbol, life, absent, deprecated & ~absent, backported & ~absent, changes)


def _alters_calls(symbol: Symbol, change: Change) -> bool:
    """Most "Changed in" notes add something, mend a bug, or concern one platform or one rare argument."""
    if symbol.kind not in ("function", "method") or _SIDE_ISSUE.search(change.text):
        return False
    words = set(re.findall(r"\w+", change.text))
    is_about_others = not change.parameters and any(each.name in words for each in symbol.parameters)
    return not is_about_others and bool(_ALTERATION.search(change.text))
