"""Follows aliases and base classes, version by version, to the symbols that stand behind a name."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from docs_index_core._model.symbols import Life, Link, Parameter, Symbol, Versions
from docs_index_core._model.version import Version

MAX_NAME = 200
"""A longer name is nobody's."""
_MAX_HOPS = 4
_CACHED = 2048
_BUILTINS = "builtins."

Source = tuple[Symbol, Versions]
"""A symbol, and the versions in which it supplies some name."""


def arrival(life: Life, versions: Sequence[str]) -> str | None:
    """The first version that has it, if the one before is known to lack it."""
    first = next((position for position, version in enumerate(versions) if version in life.present), 0)
    return versions[first] if first and versions[first - 1] in life.absent else None


def departure(life: Life, versions: Sequence[str]) -> str | None:
    """The version after the last one that has it, if that is known to lack it."""
    after = [newer for older, newer in pairwise(versions) if older in life.present]
    return after[-1] if after and after[-1] in life.absent else None


def within(life: Life, present: Versions, absent: Versions, versions: Sequence[str]) -> Life:
    """`life` with other spans. Its dates stay where they agree with those."""
    if (present, absent) == (life.present, life.absent):
        return life
    spans = Life(present, absent)
    added, removed = arrival(spans, versions), departure(spans, versions)
    if added == arrival(life, versions):
        added = life.added
    return replace(life, present=present, absent=absent, added=added, removed=removed)


class Lineage:
    """Resolves Python names among the symbols that `fetch` gives by their exact name."""

    def __init__(self, fetch: Callable[[str], Symbol | None], versions: Sequence[str]) -> None:
        self._fetch = fetch
        self._versions = versions
        self._all = frozenset(versions)
        self.symbol = lru_cache(_CACHED)(self._symbol)
        """What a name is, what the docs say of it, and what it shares with its owner."""
        self.namespaces = lru_cache(_CACHED)(self._namespaces)
        """Where a name's members are looked up, in order."""
        self._sources = lru_cache(_CACHED)(self._find_sources)

    def definition(self, name: str) -> Symbol | None:
        """What a name is, with nothing from its owner. Its `aliases` name the symbols that supply it."""
        sources = self._sources(name)
        if not sources:
            return None
        own = sources[0][0]
        if len(sources) == 1 and own.name == name and not own.aliases:
            return own
        present = frozenset().union(*(versions & source.life.present for source, versions in sources))
        unknown = frozenset().union(*(versions for _, versions in sources)) - present
        if own.name != name and (owner := self._sources(name.rpartition(".")[0])):
            unknown |= self._opaque(*owner[0]) - present
        targets = [target for source in sources for target in self._behind(*source)]
        newest = max(targets, key=lambda target: max(map(Version, target[1]), default=Version("")))[0]
        parameters, keywords_known = self._signature(targets)
        return replace(
            newest,
            name=name,
            life=within(own.life, present, self._all - present - unknown, self._versions),
            parameters=parameters,
            keywords_known=keywords_known,
            platforms=own.platforms,
            closed=all(target.closed for target, _ in targets),
            aliases=tuple(Link(target.name, versions) for target, versions in targets if target.name != name),
            bases=own.bases,
        )

    def _opaque(self, owner: Symbol, versions: Versions) -> Versions:
        """Where its members cannot be seen, as when a class was still a factory function."""
        seen = [part & base.versions for cls, part in self._behind(owner, versions) for base in cls.bases]
        return versions.difference(*seen) if seen else versions - owner.life.present

    def _symbol(self, name: str) -> Symbol | None:
        if len(name) > MAX_NAME:
            return None
        if name.startswith(_BUILTINS):
            builtin = self.symbol(name.removeprefix(_BUILTINS))
            return builtin if builtin and builtin.kind != "module" else None
        own = self._fetch(name)
        found = own if own and own.places else self._with_docs(self.definition(name))
        # The docs' names may pass through one that is made up: `aifc.aifc.close`.
        while found and (name := name.rpartition(".")[0]):
            if owner := self.symbol(name):
                return _as_member(found, owner)
        return found

    def _with_docs(self, symbol: Symbol | None) -> Symbol | None:
        """Adds what the docs say of it under another name, or where they describe what it overrides."""
        if symbol is None:
            return None
        names = [
            *(source.name for source, _ in self._sources(symbol.name)),
            *(a.name for a in symbol.aliases),
        ]
        # A name that outlives the documented one (`_imp.acquire_lock`) does not share its fate.
        same = [each for each in self._documented(names) if symbol.life.removed or not each.life.removed]
        if same:
            told = max(same, key=lambda each: Version(each.places[-1].version))
            life = within(told.life, symbol.life.present, symbol.life.absent, self._versions)
            parameters = told.parameters if told.life.present >= life.present else symbol.parameters
            symbol = replace(
                symbol, life=life, parameters=parameters, changes=told.changes, replacement=told.replacement
            )
        owner, _, member = symbol.name.rpartition(".")
        above = (
            self._documented([f"{link.name}.{member}" for link in self.namespaces(owner)]) if owner else []
        )
        places = {place.version: place for each in reversed(same + above) for place in each.places}
        return replace(
            symbol,
            places=tuple(places[version] for version in self._versions if version in places),
            documented_as=tuple(dict.fromkeys(each.name for each in same + above)),
        )

    def _documented(self, names: list[str]) -> list[Symbol]:
        stored = (symbol for name in dict.fromkeys(names) if (symbol := self._fetch(name)))
        entries = (self._fetch(name) for symbol in stored for name in symbol.documented_as)
        return [entry for entry in entries if entry and entry.places]

    def _find_sources(self, name: str) -> tuple[Source, ...]:
        own = self._fetch(name)
        sources = [(own, self._all - own.life.absent)] if own else []
        missing = own.life.absent if own else self._all
        owner, _, member = name.rpartition(".")
        for link in self.namespaces(owner) if owner and missing else ():
            found = self._fetch(f"{link.name}.{member}".removeprefix(_BUILTINS))
            if not found or not (versions := (missing & link.versions) - found.life.absent):
                continue
            # The docs describe special methods as if `object` had them all.
            if found.witnessed or not member.startswith("__"):
                sources.append((found, versions))
                missing -= versions
        return tuple(sources)

    def _namespaces(self, name: str) -> tuple[Link, ...]:
        links: list[Link] = []
        for source in self._sources(name):
            for symbol, versions in (source, *self._behind(*source)):
                held = symbol.returns if symbol.kind in ("data", "attribute") else None
                links.append(Link(symbol.name, versions))
                if held and (cls := self._fetch(held)):
                    symbol = cls
                    links.append(Link(held, versions))
                links += [Link(base.name, versions & base.versions) for base in symbol.bases]
        return tuple(dict.fromkeys(links))

    def _behind(self, symbol: Symbol, versions: Versions, hops: int = _MAX_HOPS) -> Iterator[Source]:
        """The symbol itself, or what it is an alias of."""
        rest = versions
        for link in symbol.aliases if hops else ():
            if (shared := rest & link.versions) and (target := self._fetch(link.name)):
                rest -= shared
                yield from self._behind(target, shared, hops - 1)
        if rest or not versions:
            yield symbol, rest

    def _signature(self, targets: list[Source]) -> tuple[tuple[Parameter, ...], Versions]:
        known = frozenset().union(*(versions & target.keywords_known for target, versions in targets))
        if len(targets) == 1:
            return targets[0][0].parameters, known
        merged: list[Parameter] = []
        for name in dict.fromkeys(parameter.name for target, _ in targets for parameter in target.parameters):
            found = [(each, versions) for target, versions in targets if (each := target.parameter(name))]
            present = frozenset().union(*(versions & each.life.present for each, versions in found))
            absent = frozenset().union(
                known - present, *(versions & each.life.absent for each, versions in found)
            )
            positional = frozenset().union(*(versions & each.positional_only for each, versions in found))
            life = within(found[0][0].life, present, absent, self._versions)
            merged.append(replace(found[0][0], life=life, positional_only=positional))
        return tuple(merged), known


def _as_member(symbol: Symbol, owner: Symbol) -> Symbol:
    """A member is no older than its owner, and is deprecated, removed and replaced with it."""
    life, above = symbol.life, owner.life
    if above.added and life.added is None and life.present and (life.removed or life.absent <= above.absent):
        life = replace(life, added=above.added, backports=life.backports or above.backports)
    outlives = life.removed is not None and not Version(life.removed).includes(
        above.deprecated or above.soft_deprecated
    )
    if (above.deprecated or above.soft_deprecated) and not (
        life.deprecated or life.soft_deprecated or outlives
    ):
        life = replace(
            life,
            deprecated=above.deprecated,
            soft_deprecated=above.soft_deprecated,
            removal=above.removal,
            undeprecated=above.undeprecated,
        )
    replacement = symbol.replacement or (owner.replacement if life.removed == above.removed else None)
    platforms = symbol.platforms or owner.platforms
    returns = symbol.returns
    if returns == "Self":
        returns = owner.name if owner.kind == "class" else owner.returns
    if (life, replacement, platforms, returns) == (
        symbol.life,
        symbol.replacement,
        symbol.platforms,
        symbol.returns,
    ):
        return symbol
    return replace(symbol, life=life, replacement=replacement, platforms=platforms, returns=returns)
