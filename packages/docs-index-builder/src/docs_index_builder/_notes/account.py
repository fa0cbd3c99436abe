"""Joins the docs and the witness into one symbol for each name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from docs_index_builder._notes import scope
from docs_index_builder._notes.advice import advice_in, gathered
from docs_index_builder._notes.departures import apply_notices
from docs_index_builder._notes.life import live, tombstone, whole_note, without_misplaced
from docs_index_builder._notes.notes import Merged, merged_notes
from docs_index_builder._notes.notices import notices
from docs_index_builder._notes.parameters import Parameters, documented_parameters
from docs_index_builder._notes.sightings import Key, Sighting, sightings
from docs_index_builder._notes.witness import Witness
from docs_index_core import Docs, Version
from docs_index_core.history import Change, Life, Lineage, Link, Replacement, Symbol, SymbolKind, strip_markup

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
    ledger = _Ledger(witness, sorted(versions, key=lambda version: (Version(version), version)))
    # Owners sort before their members.
    for key, seen in sorted(sightings(all_docs).items()):
        ledger.add(key, seen)
    ledger.link_other_names()
    apply_notices(ledger.symbols, notices(all_docs), ledger.versions)
    return list(ledger.symbols.values())


class _Ledger:
    def __init__(self, witness: Witness, versions: list[str]) -> None:
        self.versions = versions
        self.symbols: dict[Key, Symbol] = {("py", name): symbol for name, symbol in witness.symbols.items()}
        self._stand_ins = witness.stand_ins
        self._twins = witness.twins
        self._lineage = Lineage(witness.symbols.get, versions)
        self._documented_as: dict[str, list[str]] = defaultdict(list)

    def add(self, key: Key, seen: list[Sighting]) -> None:
        domain, name = key
        witnessed = self._witnessed(name) if domain == "py" else None
        owner, _, member = name.rpartition(".")
        if domain == "py" and owner in self._twins:
            self._documented_as[f"{self._twins[owner]}.{member}"].append(name)
        if witnessed:
            seen = [without_misplaced(sighting, witnessed.life) for sighting in seen]
        kind = _KINDS.get(seen[-1].role, "other") if domain == "py" else "other"
        symbol = witnessed or Symbol(name, kind, _NO_LIFE, domain)
        life = live(seen, symbol.life, self._owner_life(key), self.versions)
        notes = merged_notes(seen)
        parameters, changes = symbol.parameters, ()
        if notes or (kind in _CALLABLE and not witnessed):
            dated = Parameters(
                parameters, documented_parameters(name, seen) if kind in _CALLABLE else {}, life
            )
            changes = tuple(_change(each, dated) for each in notes)
            parameters = dated.result()
        self.symbols[key] = replace(
            symbol,
            life=life,
            parameters=parameters,
            changes=changes,
            replacement=gathered([*filter(None, map(_advice, seen))]) if notes else None,
            places=tuple(sighting.place for sighting in seen),
        )

    def _witnessed(self, name: str) -> Symbol | None:
        """What the witness knows of a documented name, wherever it is really defined."""
        owner, _, member = name.rpartition(".")
        # A made-up owner may be a real one too: `traceback.tb_next`, but `traceback.print_exc`.
        real = (
            self._lineage.definition(f"{self._stand_ins[owner]}.{member}")
            if owner in self._stand_ins
            else None
        )
        if real:
            found = replace(real, name=name, aliases=real.aliases or (Link(real.name, real.life.present),))
        elif (found := self._lineage.definition(name)) is None:
            return None
        for link in found.aliases:
            if link.name.rpartition(".")[2] == member or found.kind == "module":
                self._documented_as[link.name].append(name)
            elif link.versions != found.life.present:
                # A name may lose its entry when it becomes an alias: `re.error`, for `re.PatternError`.
                self._documented_as[name].append(link.name)
        return found

    def _owner_life(self, key: Key) -> Life:
        domain, name = key
        while domain in ("py", "c") and (name := name.rpartition(".")[0]):
            if owner := self.symbols.get((domain, name)):
                return owner.life
        return _NO_LIFE

    def link_other_names(self) -> None:
        """Points each definition at the other names that describe it in docs that lack its own."""
        for name, others in self._documented_as.items():
            if symbol := self.symbols.get(("py", name)):
                listed = {place.version for place in symbol.places}
                filling = [
                    other
                    for other in others
                    if (entry := self.symbols.get(("py", other)))
                    and any(place.version not in listed for place in entry.places)
                ]
                self.symbols["py", name] = replace(symbol, documented_as=tuple(filling))


def _change(merged: Merged, parameters: Parameters) -> Change:
    note, whole, place = merged
    concerned = () if whole else parameters.apply(note, place)
    return Change(note.kind, note.version, strip_markup(scope.body(note)), concerned, whole)


def _advice(sighting: Sighting) -> Replacement | None:
    note = whole_note(sighting, "deprecated", "soft-deprecated", "removed")
    if note is None:
        return None
    texts = [scope.body(note), *(sighting.entry.text.split("\n\n") if tombstone(sighting) else ())]
    return next(filter(None, (advice_in(text, sighting.place) for text in texts)), None)
