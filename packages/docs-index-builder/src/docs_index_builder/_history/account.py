"""Joins the docs and the witness into one symbol for each name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from docs_index_builder._history import scope
from docs_index_builder._history.advice import advice_in
from docs_index_builder._history.departures import apply_notices
from docs_index_builder._history.life import live, tombstone, whole_note
from docs_index_builder._history.notices import notices
from docs_index_builder._history.parameters import Parameters, documented_parameters
from docs_index_builder._history.sightings import Key, Scoped, Sighting, sightings
from docs_index_builder._history.witness import Witness
from docs_index_core import (
    Change,
    Docs,
    Life,
    Lineage,
    Link,
    Place,
    Replacement,
    Symbol,
    SymbolKind,
    release_key,
)

_KINDS: dict[str, SymbolKind] = {
    "module": "module",
    "class": "class",
    "exception": "class",
    "function": "function",
    "method": "method",
    "attribute": "attribute",
    "property": "attribute",
    "data": "data",
}
_CALLABLE = ("class", "function", "method")
_NO_LIFE = Life()


def account(all_docs: Sequence[Docs], witness: Witness | None = None) -> list[Symbol]:
    """A symbol for each name in the docs, which come oldest first, and for each that the witness knows."""
    witness = witness or Witness()
    versions = {*witness.versions, *(docs.release.version for docs in all_docs)}
    ledger = _Ledger(witness, sorted(versions, key=lambda version: (release_key(version), version)))
    # Owners sort before their members.
    for key, seen in sorted(sightings(all_docs).items()):
        ledger.add(key, seen)
    ledger.link_other_names()
    apply_notices(ledger.symbols, notices(all_docs[-1]), ledger.versions)
    return list(ledger.symbols.values())


class _Ledger:
    def __init__(self, witness: Witness, versions: list[str]) -> None:
        self.versions = versions
        self.symbols: dict[Key, Symbol] = {("py", name): symbol for name, symbol in witness.symbols.items()}
        self._stand_ins = witness.stand_ins
        self._lineage = Lineage(witness.symbols.get, versions)
        self._documented_as: dict[str, list[str]] = defaultdict(list)

    def add(self, key: Key, seen: list[Sighting]) -> None:
        domain, name = key
        witnessed = self._witnessed(name) if domain == "py" else None
        kind = _KINDS.get(seen[-1].role, "other") if domain == "py" else "other"
        symbol = witnessed or Symbol(name, kind, _NO_LIFE, domain)
        life = live(seen, symbol.life, self._owner_life(key), self.versions)
        notes = _notes(seen)
        parameters, changes = symbol.parameters, ()
        if notes or (kind in _CALLABLE and not witnessed):
            documented = documented_parameters(name, seen) if kind in _CALLABLE else {}
            dated = Parameters(parameters, documented, life)
            changes = tuple(
                Change(
                    note.kind,
                    note.version,
                    scope.plain(note),
                    () if whole else dated.apply(note, place),
                    whole,
                )
                for (note, whole, _), place in notes
            )
            parameters = dated.result()
        self.symbols[key] = replace(
            symbol,
            life=life,
            parameters=parameters,
            changes=changes,
            replacement=_replacement(seen) if notes else None,
            places=tuple(sighting.place for sighting in seen),
        )

    def _witnessed(self, name: str) -> Symbol | None:
        """What the witness knows of a documented name, wherever it is really defined."""
        owner, _, member = name.rpartition(".")
        found = self._lineage.definition(name)
        if found is None and owner in self._stand_ins:
            real = self._lineage.definition(f"{self._stand_ins[owner]}.{member}")
            found = real and replace(
                real, name=name, aliases=real.aliases or (Link(real.name, real.life.present),)
            )
        for link in found.aliases if found else ():
            if link.name.rpartition(".")[2] == member or found and found.kind == "module":
                self._documented_as[link.name].append(name)
        return found

    def _owner_life(self, key: Key) -> Life:
        domain, name = key
        while domain in ("py", "c") and (name := name.rpartition(".")[0]):
            if owner := self.symbols.get((domain, name)):
                return owner.life
        return _NO_LIFE

    def link_other_names(self) -> None:
        """Points each undocumented definition at the documented names that lead to it."""
        for name, others in self._documented_as.items():
            if not (symbol := self.symbols["py", name]).places:
                self.symbols["py", name] = replace(symbol, documented_as=tuple(others))


def _notes(seen: list[Sighting]) -> list[tuple[Scoped, Place]]:
    """Each note once, oldest first: the newest docs' wording, and the earliest date of a backport."""
    found: dict[object, tuple[Scoped, Place]] = {}
    newer: set[object] = set()
    for sighting in reversed(seen):
        own = {each.note.kind for each in sighting.notes if each.whole and not each.inherited}
        dates = set()
        for scoped in sighting.notes:
            note = scoped.note
            if scoped.inherited and (note.kind in own or note.kind == "added"):
                continue
            text = scope.body(note)
            key = (note.kind, text, scoped.whole, note.version if not text and not scoped.whole else None)
            if key in found:
                if (
                    release_key(note.version) < release_key(found[key][0].note.version)
                    or sighting.place == found[key][1]
                ):
                    found[key if sighting.place != found[key][1] else (key, note.version)] = (
                        scoped,
                        sighting.place,
                    )
            elif (
                note.version not in newer
                or (scoped.whole, note.kind, note.version) not in newer
                and note.kind == "deprecated"
            ):
                found[key] = (scoped, sighting.place)
            dates |= {note.version, (scoped.whole, note.kind, note.version)}
        newer |= dates
    return sorted(found.values(), key=lambda item: release_key(item[0].note.version))


def _replacement(seen: list[Sighting]) -> Replacement | None:
    return next(filter(None, _advice(seen)), None)


def _advice(seen: list[Sighting]) -> Iterator[Replacement | None]:
    for sighting in reversed(seen):
        if note := whole_note(sighting, "deprecated", "soft-deprecated", "removed"):
            yield advice_in(scope.body(note), sighting.place)
            if tombstone(sighting):
                yield from (advice_in(block, sighting.place) for block in sighting.entry.text.split("\n\n"))
