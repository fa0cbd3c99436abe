"""Merges the notes that several versions' docs have on one symbol."""

from collections.abc import Sequence
from typing import NamedTuple

from docs_index_builder._notes import scope
from docs_index_builder._notes.occurrences import Occurrence
from docs_index_core import Version
from docs_index_core.history import Place, VersionNote


class MergedNote(NamedTuple):
    note: VersionNote
    whole: bool
    place: Place


def merged_notes(occurrences: Sequence[Occurrence]) -> list[MergedNote]:
    """Each note once, oldest first, in the newest docs' words. A backported one has its earliest date."""
    merged: list[MergedNote] = []
    events: set[tuple[str, bool]] = set()
    by_words: dict[tuple[str, bool, str], int] = {}
    for occurrence in reversed(occurrences):
        own = {each.note.kind for each in occurrence.notes if each.whole and not each.inherited}
        start = len(merged)
        for note, whole, inherited in occurrence.notes:
            if _event(note) in events or (inherited and note.kind in own):
                continue
            item = MergedNote(note, whole, occurrence.place)
            if (twin := by_words.get(_words(item))) is None:
                merged.append(item)
            elif _date(item) < _date(merged[twin]):
                merged[twin] = item
        for position, item in enumerate(merged[start:], start):
            events.add(_event(item.note))
            if item.whole or scope.body(item.note):
                by_words[_words(item)] = position
    return sorted(merged, key=_date)


def _date(item: MergedNote) -> Version:
    return Version(item.note.version)


def _event(note: VersionNote) -> tuple[str, bool]:
    """What stays when a note is reworded. Docs often turn "Added" into "Changed"."""
    return note.version, "deprecated" in note.kind


def _words(item: MergedNote) -> tuple[str, bool, str]:
    """What stays when a change is backported."""
    return item.note.kind, item.whole, scope.body(item.note)
