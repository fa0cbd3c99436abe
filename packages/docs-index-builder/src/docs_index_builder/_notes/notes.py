"""Merges the notes that several versions' docs have on one symbol."""

from collections.abc import Sequence
from typing import NamedTuple

from docs_index_builder._notes import scope
from docs_index_builder._notes.sightings import Sighting
from docs_index_core import Version
from docs_index_core.history import Place, VersionNote


class Merged(NamedTuple):
    note: VersionNote
    whole: bool
    place: Place


def merged_notes(seen: Sequence[Sighting]) -> list[Merged]:
    """Each note once, oldest first, in the newest docs' words. A backported one has its earliest date."""
    merged: list[Merged] = []
    events: set[tuple[str, bool]] = set()
    by_words: dict[tuple[str, bool, str], int] = {}
    for sighting in reversed(seen):
        own = {each.note.kind for each in sighting.notes if each.whole and not each.inherited}
        start = len(merged)
        for note, whole, inherited in sighting.notes:
            if _event(note) in events or (inherited and note.kind in own):
                continue
            item = Merged(note, whole, sighting.place)
            if (twin := by_words.get(_words(item))) is None:
                merged.append(item)
            elif _date(item) < _date(merged[twin]):
                merged[twin] = item
        for position, item in enumerate(merged[start:], start):
            events.add(_event(item.note))
            if item.whole or scope.body(item.note):
                by_words[_words(item)] = position
    return sorted(merged, key=_date)


def _date(item: Merged) -> Version:
    return Version(item.note.version)


def _event(note: VersionNote) -> tuple[str, bool]:
    """What stays when a note is reworded. Docs often turn "Added" into "Changed"."""
    return note.version, "deprecated" in note.kind


def _words(item: Merged) -> tuple[str, bool, str]:
    """What stays when a change is backported."""
    return item.note.kind, item.whole, scope.body(item.note)
