"""Follows aliases and base classes, version by version, to the symbols that stand behind a name.

A name's *suppliers* are the symbols that give it to its owner: its own, or a base class's member. A
supplier's *targets* are what it is an alias of, or else itself. Both may differ from version to version.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from docs_index_core._model.symbols import Lifespan, Parameter, Relation, Symbol, Versions
from docs_index_core._model.version import Version

MAX_NAME = 200
"""A longer name is nobody's."""
_MAX_HOPS = 4
_CACHED = 2048


class Origin(NamedTuple):
    """A supplier or a target, with the versions in which it stands behind the name."""

    symbol: Symbol
    versions: Versions


def added_in(life: Lifespan, versions: Sequence[str]) -> str | None:
    """The first version that has it, if the one before is known to lack it."""
    first = next((position for position, version in enumerate(versions) if version in life.present), 0)
    return versions[first] if first and versions[first - 1] in life.absent else None


def removed_in(life: Lifespan, versions: Sequence[str]) -> str | None:
    """The version after the last one that has it, if that is known to lack it."""
    after = [newer for older, newer in pairwise(versions) if older in life.present]
    return after[-1] if after and after[-1] in life.absent else None


def with_versions(life: Lifespan, present: Versions, absent: Versions, versions: Sequence[str]) -> Lifespan:
    """`life` with other spans. Its dates stay where they agree with those."""
    if (present, absent) == (life.present, life.absent):
        return life
    spans = Lifespan(present, absent)
    added, removed = added_in(spans, versions), removed_in(spans, versions)
    if added == added_in(life, versions):
        added = life.added
    return replace(life, present=present, absent=absent, added=added, removed=removed)


class NameResolver:
    """Resolves Python names among the symbols that `fetch` gives by their exact name."""

    def __init__(
        self, fetch: Callable[[str], Symbol | None], versions: Sequence[str], top_level_module: str = ""
    ) -> None:
        self._fetch = fetch
        self._top_level = f"{top_level_module}."
        self._versions = versions
        self._all = frozenset(versions)
        self.symbol = lru_cache(_CACHED)(self._symbol)
        """What a name is, what the docs say of it, and what it shares with its owner."""
        self.namespaces = lru_cache(_CACHED)(self._namespaces)
        """Where a name's members are looked up, in order."""
        self._suppliers = lru_cache(_CACHED)(self._find_suppliers)

    def definition(self, name: str) -> Symbol | None:
        """What a name is, with nothing from its owner. Its `aliases` name the symbols that supply it."""
        suppliers = self._suppliers(name)
        if not suppliers:
            return None
        own = suppliers[0].symbol
        if len(suppliers) == 1 and own.name == name and not own.aliases:
            return own
        targets = [target for supplier in suppliers for target in self._targets(*supplier)]
        merged = self._merged(targets)
        # How it behaves is its targets' affair, but when and where it exists is its own.
        return replace(
            merged,
            name=name,
            life=self._lifespan(name, suppliers),
            platforms=own.platforms,
            aliases=tuple(Relation(each.name, versions) for each, versions in targets if each.name != name),
            bases=own.bases,
            replacement=own.replacement or merged.replacement,
            fallback=own.fallback or merged.fallback,
        )

    def _lifespan(self, name: str, suppliers: Sequence[Origin]) -> Lifespan:
        """A name is absent only from the versions in which nothing could supply it."""
        first = suppliers[0].symbol
        present = _union(versions & each.life.present for each, versions in suppliers)
        possible = _union(each.versions for each in suppliers)
        is_inherited = first.name != name
        if is_inherited and (owners := self._suppliers(name.rpartition(".")[0])):
            possible |= self._members_hidden_in(*owners[0])
        return with_versions(first.life, present, self._all - possible, self._versions)

    def _members_hidden_in(self, owner: Symbol, versions: Versions) -> Versions:
        """Where its members cannot be seen, as when a class was still a factory function."""
        seen = [part & base.versions for cls, part in self._targets(owner, versions) for base in cls.bases]
        return versions.difference(*seen) if seen else versions - owner.life.present

    def _merged(self, targets: list[Origin]) -> Symbol:
        """The newest target, with the signature that the targets have in each version."""
        newest = max(targets, key=lambda target: _latest(target.versions)).symbol
        keywords_known = _union(versions & each.keywords_known for each, versions in targets)
        return replace(
            newest,
            parameters=newest.parameters if len(targets) == 1 else self._parameters(targets, keywords_known),
            keywords_known=keywords_known,
            closed=all(target.symbol.closed for target in targets),
            signatures=tuple(
                Relation(signature.name, versions & signature.versions)
                for each, versions in targets
                for signature in each.signatures
            ),
            unhashable=_union(versions & each.unhashable for each, versions in targets),
        )

    def _symbol(self, name: str) -> Symbol | None:
        if len(name) > MAX_NAME:
            return None
        if name.startswith(self._top_level):
            bare = self.symbol(name.removeprefix(self._top_level))
            return bare if bare and bare.kind != "module" else None
        own = self._fetch(name)
        found = own if own and name in own.documented_as else self._with_docs(self.definition(name))
        # The docs' names may pass through one that is made up: `aifc.aifc.close`.
        while found and (name := name.rpartition(".")[0]):
            if owner := self.symbol(name):
                return _as_member(found, owner)
        return found

    def _with_docs(self, symbol: Symbol | None) -> Symbol | None:
        """Adds what the docs say of it under another name, or where they describe what it overrides."""
        if symbol is None:
            return None
        suppliers = [Relation(each.name, versions) for each, versions in self._suppliers(symbol.name)]
        others = [*suppliers, *symbol.aliases]
        # A name that outlives the documented one (`_imp.acquire_lock`) does not share its fate.
        same = [
            each
            for each in self._documented([other.name for other in others])
            if symbol.life.removed or not each.life.removed
        ]
        # Nor does one that has since become a thing of its own (`pathlib.Path.as_uri`).
        last = _latest(symbol.life.present).text
        parted = {other.name for other in others} - {other.name for other in others if last in other.versions}
        if current := [each for each in same if each.name not in parted]:
            symbol = self._described_by(symbol, max(current, key=lambda each: _latest(each.life.present)))
        owner, _, member = symbol.name.rpartition(".")
        above = (
            self._documented([f"{relation.name}.{member}" for relation in self.namespaces(owner)])
            if owner
            else []
        )
        places = {place.version: place for each in reversed(same + above) for place in each.places}
        return replace(
            symbol,
            places=tuple(places[version] for version in self._versions if version in places),
            documented_as=tuple(dict.fromkeys(each.name for each in same + above)),
        )

    def _described_by(self, symbol: Symbol, documented: Symbol) -> Symbol:
        life = with_versions(documented.life, symbol.life.present, symbol.life.absent, self._versions)
        has_own_advice = symbol.replacement and not symbol.replacement.is_quoted
        return replace(
            symbol,
            life=life,
            parameters=documented.parameters
            if documented.life.present >= life.present
            else symbol.parameters,
            changes=documented.changes,
            replacement=symbol.replacement if has_own_advice else documented.replacement,
            fallback=symbol.fallback or documented.fallback,
        )

    def _documented(self, names: list[str]) -> list[Symbol]:
        stored = (symbol for name in dict.fromkeys(names) if (symbol := self._fetch(name)))
        entries = (self._fetch(name) for symbol in stored for name in symbol.documented_as)
        return [entry for entry in entries if entry and entry.name in entry.documented_as]

    def _find_suppliers(self, name: str) -> tuple[Origin, ...]:
        own = self._fetch(name)
        suppliers = [Origin(own, self._all - own.life.absent)] if own else []
        missing = own.life.absent if own else self._all
        owner, _, member = name.rpartition(".")
        for relation in self.namespaces(owner) if owner and missing else ():
            found = self._fetch(f"{relation.name}.{member}".removeprefix(self._top_level))
            sought = missing & relation.versions
            if not found or not (versions := sought - found.life.absent):
                continue
            # The docs describe special methods as if `object` had them all.
            if found.verified or not member.startswith("__"):
                suppliers.append(Origin(found, versions))
                missing -= versions
        return tuple(suppliers)

    def _namespaces(self, name: str) -> tuple[Relation, ...]:
        relations: list[Relation] = []
        for supplier in self._suppliers(name):
            for symbol, versions in (supplier, *self._targets(*supplier)):
                held = symbol.returns if symbol.kind in ("data", "attribute") else None
                relations.append(Relation(symbol.name, versions))
                if held and (cls := self._fetch(held)):
                    symbol = cls
                    relations.append(Relation(held, versions))
                relations += [Relation(base.name, versions & base.versions) for base in symbol.bases]
        return tuple(dict.fromkeys(relations))

    def _targets(self, symbol: Symbol, versions: Versions, hops: int = _MAX_HOPS) -> Iterator[Origin]:
        """The symbol itself, or what it is an alias of."""
        rest = versions
        for relation in symbol.aliases if hops else ():
            if (shared := rest & relation.versions) and (target := self._fetch(relation.name)):
                rest -= shared
                yield from self._targets(target, shared, hops - 1)
        if rest or not versions:
            yield Origin(symbol, rest)

    def _parameters(self, targets: list[Origin], keywords_known: Versions) -> tuple[Parameter, ...]:
        merged: list[Parameter] = []
        for name in dict.fromkeys(parameter.name for target, _ in targets for parameter in target.parameters):
            found = [(each, versions) for target, versions in targets if (each := target.parameter(name))]
            present = _union(versions & each.life.present for each, versions in found)
            absent = _union(versions & each.life.absent for each, versions in found)
            absent |= keywords_known - present
            positional = _union(versions & each.positional_only for each, versions in found)
            life = with_versions(found[0][0].life, present, absent, self._versions)
            merged.append(replace(found[0][0], life=life, positional_only=positional))
        return tuple(merged)


def _latest(versions: Versions) -> Version:
    return max(map(Version, versions), default=Version(""))


def _union(sets: Iterable[Versions]) -> Versions:
    return frozenset().union(*sets)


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
    cls = owner.name if owner.kind == "class" else owner.returns
    shared = {
        "life": life,
        "replacement": symbol.replacement or (owner.replacement if life.removed == above.removed else None),
        "fallback": symbol.fallback or (owner.fallback if life.added == above.added else None),
        "platforms": symbol.platforms or owner.platforms,
        "returns": cls if symbol.returns == "Self" else symbol.returns,
        "yields": cls if symbol.yields == "Self" else symbol.yields,
    }
    is_same = all(getattr(symbol, field) == value for field, value in shared.items())
    return symbol if is_same else replace(symbol, **shared)
