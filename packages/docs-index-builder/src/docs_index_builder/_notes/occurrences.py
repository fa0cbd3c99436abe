"""Finds each name in each version's docs, with the notes that bear on it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from docs_index_builder._notes import scope
from docs_index_builder._notes.advice import advice_start
from docs_index_core import Docs, Entry, Name, Page
from docs_index_core.history import Place, VersionNote

Key = tuple[str, str]
"""A symbol's domain and name."""

_NOT_SYMBOLS = {"doc", "token", "functionParam", "templateParam"}


class ScopedNote(NamedTuple):
    note: VersionNote
    whole: bool
    """Whether it adds, deprecates or removes the symbol itself."""
    inherited: bool = False
    """Whether it opens a section around the symbol, so that the symbol's own notes overrule it."""


class Occurrence(NamedTuple):
    """A name's entry in one version's docs."""

    place: Place
    role: str
    entry: Entry
    notes: Sequence[ScopedNote]


def find_occurrences(all_docs: Sequence[Docs]) -> dict[Key, list[Occurrence]]:
    """Each symbol's entries, in the order of `all_docs`."""
    found: dict[Key, list[Occurrence]] = defaultdict(list)
    for docs in all_docs:
        version = docs.release.version
        for page in docs.pages:
            notes = _PageNotes(page).by_name
            for entry in page.entries:
                for name in entry.names:
                    if name.role in _NOT_SYMBOLS:
                        continue
                    occurrences = found[name.role if name.domain == "std" else name.domain, name.name]
                    if not occurrences or occurrences[-1].place.version != version:
                        place = Place(version, page.slug, name.anchor or entry.anchor)
                        occurrences.append(Occurrence(place, name.role, entry, notes.get(name.name, ())))
    return found


def _defines(name: Name, entry: Entry) -> bool:
    if entry.kind == "section":
        return name.role in ("module", "label")
    # `functools.lru_cache.cache_info` is an anchor inside the entry of `functools.lru_cache`.
    return name.role != "label" and not (name.domain == "py" and name.name.startswith(f"{entry.anchor}."))


class _PageNotes:
    """Assigns each note of a page to the names that it is about."""

    def __init__(self, page: Page) -> None:
        self._entries = page.entries
        self._named_below: dict[int, dict[str, list[str]]] = {}
        self.by_name: dict[str, list[ScopedNote]] = defaultdict(list)
        for position, entry in enumerate(page.entries):
            for note in filter(scope.is_upstream, entry.notes):
                for name, scoped in self._assign(position, note):
                    self.by_name[name].append(scoped)

    def _assign(self, position: int, note: VersionNote) -> Iterator[tuple[str, ScopedNote]]:
        entry = self._entries[position]
        own = _names(entry)
        subjects = scope.subjects(note)
        if named := [name for name in own if any(scope.is_called(name, each) for each in subjects)]:
            yield from ((name, ScopedNote(note, whole=True)) for name in named)
            return
        named = [name for subject in subjects for name in self._called(position, subject)]
        yield from ((name, ScopedNote(note, whole=True)) for name in named)
        whole = not named and scope.is_whole(note)
        if whole and entry.kind == "section":
            yield from (
                (name, ScopedNote(note, True, inherited=True))
                for name in self._dated_by_section(position, note)
            )
            # Further down, a note is about the text above it, unless that is all there is.
            is_last_word = note.position == "end" and note.kind == "added" and not note.follows
            whole = note.position == "start" or is_last_word
        yield from ((name, ScopedNote(note, whole)) for name in own)

    def _dated_by_section(self, position: int, note: VersionNote) -> list[str]:
        """The definitions that a section's note dates. A module's members follow the module instead."""
        text = scope.body(note)
        if note.position != "start":
            return (
                [] if text else [name for anchor in note.follows for name in self._anchored.get(anchor, ())]
            )
        is_module = any(name.role == "module" for name in self._entries[position].names)
        is_general = note.kind == "added" or not text or advice_start(text) == 0
        return list(self._below(position)) if is_general and not is_module else []

    @cached_property
    def _anchored(self) -> dict[str, list[str]]:
        return {entry.anchor: _names(entry) for entry in self._entries}

    def _called(self, position: int, mention: str) -> list[str]:
        """The definitions inside an entry that a mention may mean."""
        if position not in self._named_below:
            self._named_below[position] = defaultdict(list)
            for name in self._below(position):
                self._named_below[position][name.rpartition(".")[2]].append(name)
        namesakes = self._named_below[position].get(mention.rpartition(".")[2], ())
        return [name for name in namesakes if scope.is_called(name, mention)]

    def _below(self, position: int) -> Iterator[str]:
        for below in range(position + 1, len(self._entries)):
            entry = self._entries[below]
            if entry.parent is None or entry.parent < position:
                return
            yield from () if entry.kind == "section" else _names(entry)


def _names(entry: Entry) -> list[str]:
    return [name.name for name in entry.names if name.role not in _NOT_SYMBOLS and _defines(name, entry)]
