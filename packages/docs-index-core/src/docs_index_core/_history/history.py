"""Answers questions about names from what is known of them in each version."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from docs_index_core._history import wording
from docs_index_core._history.resolver import MAX_NAME, NameResolver
from docs_index_core._history.source import SymbolSource
from docs_index_core._history.spelling import MAX_NEAR, meant_by, spelt_like
from docs_index_core._model.symbols import PYTHON, Miss, Symbol

_OTHER_DOMAINS = ("c", "envvar", "cmdoption", "opcode", "term", "label")
_DOTTED_NAME = re.compile(r"\w+(?:\.\w+)+")
_MAX_LISTED = 16
_SHARED_PREFIX = 5
"""There are too many C names to hold a misspelt one against all but those that begin as it does."""
_CACHED = 2048


class History:
    """When each name was added, changed and removed. Threads may share it."""

    def __init__(self, source: SymbolSource, links: "History | None" = None) -> None:
        """`links` supplies the places in the docs, for a source that has none."""
        self._source, self._links = source, links
        self._settings = settings = source.settings
        self.versions: tuple[str, ...] = tuple(settings.versions)
        """Every version that it covers, indexed or not, oldest first."""
        self.indexed: tuple[str, ...] = (
            links.indexed if links else tuple(v for v in self.versions if v in settings.indexed)
        )
        """Those that have docs, oldest first."""
        self._stored = lru_cache(_CACHED)(source.symbol)
        self._resolver = NameResolver(self._stored, self.versions, settings.top_level_module)
        self._linked = lru_cache(_CACHED)(self._with_links)
        self._members = lru_cache(256)(self._find_members)
        self._near = lru_cache(256)(self._find_near)

    def symbol(self, name: str, domain: str = PYTHON) -> Symbol | None:
        """The symbol with this full name, through aliases and base classes; `None` if none is known."""
        if len(name) > MAX_NAME:
            return None
        if domain != PYTHON:
            return self._stored(name, domain)
        return self._linked(name) if self._links else self._resolver.symbol(name)

    def candidates(self, name: str) -> tuple[Symbol, ...]:
        """What a name may mean, best first: in any domain, or without its module, as in `PosixPath.walk`."""
        if len(name) > MAX_NAME:
            return ()
        for domain in (PYTHON, *_OTHER_DOMAINS):
            if found := self.symbol(name, domain):
                # A bare `reduce` or `Queue` far likelier means today's than the one that is long gone.
                is_long_gone = "." not in name and not found.life.present and found.life.removed
                return (is_long_gone and self._without_module(name)) or (found,)
        return self._without_module(name)

    def _without_module(self, name: str) -> tuple[Symbol, ...]:
        head, dot, rest = name.partition(".")
        # `json.parse` is a mistake about the module json, and not about some class that is called json.
        top = self.symbol(head) if dot else None
        owners = [] if top and top.life.present else self._ending_in(head)
        distinct: dict[str, Symbol] = {}
        for found in filter(None, (self.symbol(f"{owner}{dot}{rest}") for owner in owners)):
            distinct.setdefault(
                (*found.documented_as, *(link.name for link in found.aliases), found.name)[0], found
            )
        documented = [found for found in distinct.values() if found.documented_as]
        return tuple(documented or distinct.values())

    def meanings(self, name: str) -> tuple[Symbol, ...]:
        """The `candidates`, also for what code says after `from datetime import datetime`: `datetime.now`."""
        return self.candidates(name) or self.candidates(f"{name.partition('.')[0]}.{name}")

    def status(self, name: str, domain: str = PYTHON) -> str | None:
        """One line, if the symbol is not plainly available in all of `versions`."""
        symbol = self.symbol(name, domain)
        return wording.status(symbol, self.versions) if symbol else None

    def members_gained(self, name: str, without: str, having: str) -> tuple[str, ...]:
        """The documented members that one version lacks and another has."""
        documented = (member for member in self._source.members(name) if member.is_documented)
        return tuple(each.name for each in documented if without in each.absent and having in each.present)

    def never_existed(self, name: str) -> bool:
        """Whether it is certain that no version has it."""
        owner_name, _, member = name.rpartition(".")
        if not owner_name or member.startswith("_") or len(name) > MAX_NAME or self.symbol(name):
            return False
        owner = self.symbol(owner_name)
        return owner is not None and owner.closed

    def near(self, name: str, version: str | None = None) -> tuple[str, ...]:
        """Real names that a wrong one may stand for, best first, without those that `version` lacks."""
        found = self._near(name) if len(name) <= MAX_NAME else ()
        if version:
            found = [each for each in found if not self._lacks(each, version)]
        return tuple(found[:MAX_NEAR])

    def explain(self, name: str, version: str) -> Miss | None:
        """Why the docs of `version` have no entry for a name; `None` if they have one."""
        found = self.candidates(name)
        if any(self._is_documented(symbol, version) for symbol in found):
            return None
        if not found:
            return self._unknown(name, version)
        symbol = found[0]
        if symbol.exists(version) is False:
            is_later, message = wording.why_absent(symbol, version, self.versions)
            return Miss("added-later" if is_later else "removed", name, message, symbol=symbol)
        if symbol.exists(version):
            message = f"{symbol.name} exists in {version}, but has no entry in its docs."
        else:
            message = f"{symbol.name} has no entry in the docs of {version}, which may or may not have it."
        if place := symbol.place(version):
            message += f" See {place.slug}#{place.anchor} in {place.version}."
        elif status := wording.status(symbol, self.versions):
            message += f" Status: {status}."
        return Miss("undocumented", name, message, symbol=symbol)

    def _with_links(self, name: str) -> Symbol | None:
        symbol, links = self._resolver.symbol(name), self._links
        if not symbol or not links or not (documented := links.symbol(name)):
            return symbol
        advice = symbol.replacement
        if advice and documented.replacement and documented.replacement.source:
            advice = replace(documented.replacement, text=advice.text, is_quoted=False)
        elif advice and not documented.places:
            # The docs say nothing of the old name, so the entry to read is the new one's.
            advised = filter(None, map(links.symbol, _DOTTED_NAME.findall(advice.text)))
            advice = replace(advice, source=next((each.places[-1] for each in advised if each.places), None))
        return replace(symbol, places=documented.places, replacement=advice)

    def _is_documented(self, symbol: Symbol, version: str) -> bool:
        if symbol.exists(version) is False:
            return False
        return any(place.version == version or version not in self.indexed for place in symbol.places)

    def _lacks(self, name: str, version: str) -> bool:
        symbol = self.symbol(name)
        return symbol is not None and symbol.exists(version) is False

    def _unknown(self, name: str, version: str) -> Miss:
        if len(name) > MAX_NAME:
            return Miss("foreign", name, f"{name[:MAX_NAME]}… is not in {self._settings.subject}.")
        near = self.near(name, version)
        hint = f" Near names: {', '.join(near)}." if near else ""
        owner_name, _, member = name.rpartition(".")
        if found := self._owner(owner_name):
            owner = found.name
            if self.never_existed(f"{owner}.{member}"):
                lack = f"has no {member} in any version from {self.versions[0]} to {self.versions[-1]}"
            else:
                lack = f"documents no {member}"
            listed = [each for each, documented in self._members(owner).items() if documented]
            if not near and 0 < len(listed) <= _MAX_LISTED:
                hint = f" It has: {', '.join(listed)}."
            return Miss("misspelt", name, f"{owner} {lack}.{hint}", near)
        # Packages often extend the name of a module that they improve on: httpx, urllib3.
        is_ours = any(not name.startswith(other) for other in near) or self.symbol(name.partition(".")[0])
        return Miss(
            "misspelt" if is_ours else "foreign",
            name,
            f"{name} is not in {self._settings.subject}.{hint}",
            near,
        )

    def _owner(self, name: str) -> Symbol | None:
        """What stands before a dot. Unless it names a class, `conn` is the user's own variable."""
        owners = (each for each in self.candidates(name) if each.kind == "class")
        return (self.symbol(name) or next(owners, None)) if name else None

    def _ending_in(self, member: str) -> list[str]:
        rows = self._source.ending_in(member)
        rows.sort(key=lambda row: (not row[1], "._" in f".{row[0]}", row[0].count("."), row[0]))
        return [name for name, _ in rows]

    def _find_members(self, name: str) -> dict[str, bool]:
        """Each public member, and whether it is documented."""
        if name in ("", self._settings.top_level_module):
            owners = [""]
        else:
            owners = [name, *(each.name for each in self._resolver.namespaces(name))]
        members = (member for owner in dict.fromkeys(owners) for member in self._source.members(owner))
        return dict(
            sorted((each.name, each.is_documented) for each in members if not each.name.startswith("_"))
        )

    def _find_near(self, name: str) -> tuple[str, ...]:
        owner, _, member = name.rpartition(".")
        if not owner:
            others = (
                [] if name.islower() else self._source.starting_with(name[:_SHARED_PREFIX], ("c", "envvar"))
            )
            return _distinct([*spelt_like(name, self._members(""), 0.8), *spelt_like(name, others, 0.85)])
        if found := self._owner(owner):
            return _distinct(self._near_members(found, member))
        return _distinct(mended for other in self._near(owner) if self.symbol(mended := f"{other}.{member}"))

    def _near_members(self, owner: Symbol, member: str) -> list[str]:
        package = owner.name.partition(".")[0]
        namesakes = self._ending_in(member)
        # A name that has moved is usually still in its package: collections.abc.Mapping. From a class,
        # it can only have been looked for one level too deep: datetime.datetime.UTC.
        prefix = f"{package}." if owner.kind == "module" else f"{package}.{member}"
        moved = [other for other in namesakes if other.startswith(prefix)]
        moved.sort(key=lambda other: other != f"{package}.{package}.{member}")
        members = self._members(owner.name)
        documented = [each for each in members if members[each]]
        alike = [*meant_by(member, documented, self._settings.name_synonyms)] or spelt_like(
            member, members, 0.8
        )
        if not alike and not moved:
            moved = self._elsewhere(member, namesakes) if owner.kind == "module" else []
            alike = spelt_like(member, documented, 0.7)
        return [*moved[:2], *(f"{owner.name}.{each}" for each in alike)]

    def _elsewhere(self, member: str, namesakes: list[str]) -> list[str]:
        """A built-in, or the namesakes in top-level modules unless they are too many to point anywhere."""
        if (builtin := self._stored(member)) and builtin.kind == "function":
            return [member]
        owners = {
            other: self._stored(other.partition(".")[0]) for other in namesakes if other.count(".") == 1
        }
        found = [other for other, owner in owners.items() if owner and owner.kind == "module"]
        return found if len(found) <= 2 else []


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
