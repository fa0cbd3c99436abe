"""Finds each name in each version's docs, with the notes that bear on it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from docs_index_builder._history import scope
from docs_index_core import Docs, Entry, Name, Page, Place, VersionNote

Key = tuple[str, str]
"""A symbol's domain and name."""

_NOT_SYMBOLS = {"doc", "token", "functionParam", "templateParam"}


class Scoped(NamedTuple):
    note: VersionNote
    whole: bool
    """Whether it adds, deprecates or removes the symbol itself."""
    inherited: bool = False
    """Whether it opens a section around the symbol, so that the symbol's own notes overrule it."""


class Sighting(NamedTuple):
    place: Place
    role: str
    entry: Entry
    is_titular: bool
    """Whether the entry defines this name, and is not just where its label falls."""
    notes: Sequence[Scoped]


def sightings(all_docs: Sequence[Docs]) -> dict[Key, list[Sighting]]:
    """Each symbol's entries, in the order of `all_docs`."""
    found: dict[Key, list[Sighting]] = defaultdict(list)
    for docs in all_docs:
        version = docs.release.version
        for page in docs.pages:
            notes = _PageNotes(page).by_name
            for entry in page.entries:
                for name in entry.names:
                    if name.role in _NOT_SYMBOLS:
                        continue
                    seen = found[name.role if name.domain == "std" else name.domain, name.name]
                    if not seen or seen[-1].place.version != version:
                        place = Place(version, page.slug, name.anchor or entry.anchor)
                        titular = _is_titular(name, entry)
                        seen.append(Sighting(place, name.role, entry, titular, notes.get(name.name, ())))
    return found


def _is_titular(name: Name, entry: Entry) -> bool:
    if entry.kind == "section":
        return name.role in ("module", "label")
    # `functools.lru_cache.cache_info` is an anchor inside the entry of `functools.lru_cache`.
    return name.role != "label" and not (name.domain == "py" and name.name.startswith(f"{entry.anchor}."))


class _PageNotes:
    """Deals each note of a page out to the names that it is about."""

    def __init__(self, page: Page) -> None:
        self._entries = page.entries
        self.by_name: dict[str, list[Scoped]] = defaultdict(list)
        for position, entry in enumerate(page.entries):
            for note in filter(scope.is_upstream, entry.notes):
                for name, scoped in self._deal(position, note):
                    self.by_name[name].append(scoped)

    def _deal(self, position: int, note: VersionNote) -> Iterator[tuple[str, Scoped]]:
        entry = self._entries[position]
        own = _names(entry)
        named: list[str] = []
        if note.kind != "changed" and scope.body(note):
            named = scope.named_in(note, own) or scope.named_in(note, self._below(position))
            yield from ((name, Scoped(note, whole=True)) for name in named)
        if any(name in own for name in named):
            return
        whole = not named and scope.is_whole(note)
        if whole and entry.kind == "section":
            if note.position == "start":
                yield from (
                    (name, Scoped(note, whole=True, inherited=True)) for name in self._below(position)
                )
            elif note.follows and not scope.body(note):
                siblings = (each for each in self._entries[position:] if each.anchor in note.follows)
                yield from (
                    (name, Scoped(note, whole=True, inherited=True))
                    for each in siblings
                    for name in _names(each)
                )
            # Further down, a note is about the text above it, unless that is all there is.
            is_short = note.position == "end" and note.kind == "added" and not note.follows
            whole = note.position == "start" or is_short
        yield from ((name, Scoped(note, whole)) for name in own)

    def _below(self, position: int) -> list[str]:
        names: list[str] = []
        for entry in self._entries[position + 1 :]:
            if entry.parent is None or entry.parent < position:
                break
            if entry.kind != "section":
                names += _names(entry)
        return names


def _names(entry: Entry) -> list[str]:
    return [name.name for name in entry.names if name.role not in _NOT_SYMBOLS and _is_titular(name, entry)]
