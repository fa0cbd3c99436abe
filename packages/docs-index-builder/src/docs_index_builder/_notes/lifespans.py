"""Weighs a symbol's notes, its entries and what else is known, to say when it was added and removed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from docs_index_builder._notes.occurrences import Occurrence, ScopedNote
from docs_index_builder._notes.scope import body, planned_removal
from docs_index_core import CHILD_MARK, Version
from docs_index_core.history import Lifespan, VersionNote, added_in, removed_in

_DEPRECATIONS = ("deprecated", "soft-deprecated")


def whole_note(occurrence: Occurrence, *kinds: str) -> VersionNote | None:
    """The earliest note of these kinds about the symbol itself: its own, or else its section's."""
    notes: list[ScopedNote] = [each for each in occurrence.notes if each.whole and each.note.kind in kinds]
    if not notes:
        return None
    own = [each.note for each in notes if not each.inherited]
    return min(own, key=lambda note: Version(note.version)) if own else notes[-1].note


def marked_removed(occurrence: Occurrence) -> str | None:
    """The release that removed the symbol, if its entry only marks the place."""
    if note := whole_note(occurrence, "removed"):
        return note.version
    # A plan is worded as done once its release has come, so only an emptied page proves a removal.
    note = whole_note(occurrence, "deprecated") if occurrence.role == "module" else None
    is_stub = CHILD_MARK not in occurrence.entry.text
    is_due = note and Version(occurrence.place.version).includes(note.removal)
    return note.removal if note and is_stub and is_due else None


def without_misplaced(occurrence: Occurrence, known: Lifespan) -> Occurrence:
    """Where a symbol is known to be older, a doubtful "Added" note is about something else."""
    notes: list[ScopedNote] = []
    for scoped in occurrence.notes:
        note = scoped.note
        is_doubtful = note.kind == "added" and (note.position == "middle" or note.follows or body(note))
        if not is_doubtful or all(Version(version).includes(note.version) for version in known.present):
            notes.append(scoped)
        elif not scoped.inherited:
            notes.append(scoped._replace(whole=False))
    return occurrence._replace(notes=notes) if occurrence.notes else occurrence


def derive_lifespan(
    occurrences: Sequence[Occurrence], known: Lifespan, owner: Lifespan, versions: Sequence[str]
) -> Lifespan:
    """The lifespan of a documented symbol. `known` and `owner` are empty where there is no such thing."""
    is_settled = len(known.present) + len(known.absent) == len(versions)
    if is_settled and not any(occurrence.notes for occurrence in occurrences):
        return known
    notes = (whole_note(each, "added") for each in occurrences)
    dates = sorted(dict.fromkeys(note.version for note in notes if note), key=Version)
    life = _deprecation(occurrences, known)
    removed = next(filter(None, map(marked_removed, occurrences)), None)
    listed = [each.place.version for each in occurrences if not marked_removed(each)]
    if dates and listed and not Version(listed[0]).includes(dates[0]) and not known.present:
        dates = []  # The name had another meaning before, as a label may.
    present, absent = set(known.present), set(known.absent)
    beginning = next(iter(dates or listed), None)
    for version in versions:
        if version in present or version in absent:
            continue
        began = Version(version).includes(beginning)
        lasts = removed or (listed and Version(listed[-1]).includes(version))
        if version in listed:
            present.add(version)
        elif version in owner.absent or Version(version).includes(removed) or (dates and not began):
            absent.add(version)
        elif lasts and (began or Version(version).includes(life.deprecated)):
            present.add(version)
    life = replace(life, present=frozenset(present), absent=frozenset(absent))
    return _dated(life, dates, removed, owner, versions)


def _dated(
    life: Lifespan, dates: list[str], removed: str | None, owner: Lifespan, versions: Sequence[str]
) -> Lifespan:
    """Takes the docs' dates where the spans allow them, since they know micro and older releases."""
    first_in, gone_in = added_in(life, versions), removed_in(life, versions)
    # What first_in or gone_in with its owner has the owner's date, which may fall between two versions.
    if owner.absent:
        first_in = owner.added if first_in in (None, added_in(owner, versions)) else first_in
        gone_in = owner.removed if gone_in in (None, removed_in(owner, versions)) else gone_in
    first = next((version for version in versions if version in life.present), None)
    fitting = dates
    if first:
        lacking = [version for version in life.absent if Version(first).includes(version)]
        fitting = [date for date in dates if Version(first).includes(date) and not reaches(lacking, date)]
    oldest = Version(versions[0])
    return replace(
        life,
        added=fitting[0] if fitting else first_in,
        removed=gone_in if reaches(life.present, removed) else removed or gone_in,
        backports=tuple(date for date in dates if any(Version(date).numbers[2:]) and Version(date) > oldest),
        removal=None if reaches(life.present, life.removal) else life.removal,
    )


def reaches(versions: Iterable[str], release: str | None) -> bool:
    """Whether any of the versions is of that release's series, or newer."""
    return any(Version(version).includes(release) for version in versions)


def _deprecation(occurrences: Sequence[Occurrence], known: Lifespan) -> Lifespan:
    """What the newest entry with a word on it says, and whether a newer entry has dropped that."""
    for position in reversed(range(len(occurrences))):
        hard, soft = (whole_note(occurrences[position], kind) for kind in _DEPRECATIONS)
        if not hard and not soft:
            continue
        later = occurrences[position + 1 :]
        withdrawn = later and not any("deprecat" in each.entry.text.lower() for each in later)
        if withdrawn and not hard:
            break
        # The known dates may be from newer docs, which withdraw the deprecation or postpone the removal.
        sequel = known if hard and hard.version == known.deprecated else Lifespan()
        undeprecated = sequel.undeprecated or (later[0].place.version if withdrawn else None)
        plans = (sequel.removal, hard and (hard.removal or planned_removal(hard.text)))
        plan = max(filter(None, plans), key=Version, default=None)
        return Lifespan(
            deprecated=hard and hard.version,
            soft_deprecated=soft and soft.version,
            removal=None if undeprecated else plan,
            undeprecated=undeprecated,
        )
    # The docs know best, unless the deprecation is newer than they are or the symbol has left them.
    newest = occurrences[-1].place.version
    if (
        not known.undeprecated
        and Version(newest).includes(known.deprecated)
        and "deprecat" not in occurrences[-1].entry.text.lower()
    ):
        return Lifespan(deprecated=known.deprecated if known.removed else None)
    return Lifespan(deprecated=known.deprecated, removal=known.removal, undeprecated=known.undeprecated)
