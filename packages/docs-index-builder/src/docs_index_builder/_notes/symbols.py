"""Joins the docs and the known names into one symbol for each name."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from docs_index_builder._notes import scope
from docs_index_builder._notes.advice import advice_in, newest_advice
from docs_index_builder._notes.announcements import find_announcements
from docs_index_builder._notes.lifespans import derive_lifespan, marked_removed, whole_note, without_misplaced
from docs_index_builder._notes.merging import MergedNote, merged_notes
from docs_index_builder._notes.occurrences import Key, Occurrence, find_occurrences
from docs_index_builder._notes.parameters import Parameters, documented_parameters
from docs_index_builder._notes.removals import apply_announcements
from docs_index_core import Docs, Version
from docs_index_core.history import (
    Change,
    Lifespan,
    NameResolver,
    Relation,
    Replacement,
    Symbol,
    SymbolKind,
    strip_markup,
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
_NO_LIFE = Lifespan()


@dataclass(frozen=True, slots=True)
class KnownNames:
    """What is known of a project's names from somewhere other than its docs, such as the running software."""

    versions: tuple[str, ...] = ()
    symbols: Mapping[str, Symbol] = field(default_factory=dict)
    real_owners: Mapping[str, str] = field(default_factory=dict)
    """The class behind each made-up owner in the docs, such as `frame` in `frame.f_back`."""
    shared_entries: Mapping[str, str] = field(default_factory=dict)
    """For a class whose entry in some docs holds another's members too, that other class."""


def derive_symbols(all_docs: Sequence[Docs], known_names: KnownNames) -> list[Symbol]:
    """A symbol for each known name, and for each name in the docs, which come oldest first."""
    versions = {*known_names.versions, *(docs.release.version for docs in all_docs)}
    merged = _Symbols(known_names, sorted(versions, key=lambda version: (Version(version), version)))
    # Owners sort before their members.
    for key, occurrences in sorted(find_occurrences(all_docs).items()):
        merged.add(key, occurrences)
    merged.link_other_names()
    apply_announcements(merged.symbols, find_announcements(all_docs), merged.versions)
    return list(merged.symbols.values())


class _Symbols:
    def __init__(self, known_names: KnownNames, versions: list[str]) -> None:
        self.versions = versions
        self.symbols: dict[Key, Symbol] = {
            ("py", name): symbol for name, symbol in known_names.symbols.items()
        }
        self._real_owners = known_names.real_owners
        self._shared_entries = known_names.shared_entries
        self._resolver = NameResolver(known_names.symbols.get, versions)
        self._documented_as: dict[str, list[str]] = defaultdict(list)

    def add(self, key: Key, occurrences: list[Occurrence]) -> None:
        domain, name = key
        known = self._known_symbol(name) if domain == "py" else None
        owner, _, member = name.rpartition(".")
        if domain == "py" and owner in self._shared_entries:
            self._documented_as[f"{self._shared_entries[owner]}.{member}"].append(name)
        if known:
            occurrences = [without_misplaced(occurrence, known.life) for occurrence in occurrences]
        kind = _KINDS.get(occurrences[-1].role, "other") if domain == "py" else "other"
        symbol = known or Symbol(name, kind, _NO_LIFE, domain)
        life = derive_lifespan(occurrences, symbol.life, self._owner_life(key), self.versions)
        notes = merged_notes(occurrences)
        parameters, changes = symbol.parameters, ()
        if notes or (kind in _CALLABLE and not known):
            dated = Parameters(
                parameters, documented_parameters(name, occurrences) if kind in _CALLABLE else {}, life
            )
            changes = tuple(_change(each, dated) for each in notes)
            parameters = dated.result()
        self.symbols[key] = replace(
            symbol,
            life=life,
            parameters=parameters,
            changes=changes,
            replacement=newest_advice([*filter(None, map(_advice, occurrences))]) if notes else None,
            places=tuple(occurrence.place for occurrence in occurrences),
        )

    def _known_symbol(self, name: str) -> Symbol | None:
        """What is known of a documented name, wherever it is really defined."""
        owner, _, member = name.rpartition(".")
        # A made-up owner may be a real one too: `traceback.tb_next`, but `traceback.print_exc`.
        real = (
            self._resolver.definition(f"{self._real_owners[owner]}.{member}")
            if owner in self._real_owners
            else None
        )
        if real:
            found = replace(
                real, name=name, aliases=real.aliases or (Relation(real.name, real.life.present),)
            )
        elif (found := self._resolver.definition(name)) is None:
            return None
        for link in found.aliases:
            if link.name.rpartition(".")[2] == member or found.kind == "module":
                self._documented_as[link.name].append(name)
            elif link.versions != found.life.present:
                # A name may lose its entry when it becomes an alias: `re.error`, for `re.PatternError`.
                self._documented_as[name].append(link.name)
        return found

    def _owner_life(self, key: Key) -> Lifespan:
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


def _change(merged: MergedNote, parameters: Parameters) -> Change:
    note, whole, place = merged
    concerned = () if whole else parameters.apply(note, place)
    return Change(note.kind, note.version, strip_markup(scope.body(note)), concerned, whole)


def _advice(occurrence: Occurrence) -> Replacement | None:
    note = whole_note(occurrence, "deprecated", "soft-deprecated", "removed")
    if note is None:
        return None
    texts = [scope.body(note), *(occurrence.entry.text.split("\n\n") if marked_removed(occurrence) else ())]
    return next(filter(None, (advice_in(text, occurrence.place) for text in texts)), None)
