"""Weighs a symbol's notes, its entries and the witness, to say when it came and went."""

from collections.abc import Sequence
from dataclasses import replace

from docs_index_builder._notes.scope import body, planned_removal
from docs_index_builder._notes.sightings import Scoped, Sighting
from docs_index_core import CHILD_MARK, Version
from docs_index_core.history import Life, VersionNote, arrival, departure

_DEPRECATIONS = ("deprecated", "soft-deprecated")


def whole_note(sighting: Sighting, *kinds: str) -> VersionNote | None:
    """The earliest note of these kinds about the symbol itself: its own, or else its section's."""
    notes: list[Scoped] = [each for each in sighting.notes if each.whole and each.note.kind in kinds]
    if not notes:
        return None
    own = [each.note for each in notes if not each.inherited]
    return min(own, key=lambda note: Version(note.version)) if own else notes[-1].note


def tombstone(sighting: Sighting) -> str | None:
    """The release that removed the symbol, if its entry only marks the place."""
    if note := whole_note(sighting, "removed"):
        return note.version
    # A plan is worded as done once its release has come, so only an emptied page proves a removal.
    note = whole_note(sighting, "deprecated") if sighting.role == "module" else None
    is_stub = CHILD_MARK not in sighting.entry.text
    return (
        note.removal if note and is_stub and Version(sighting.place.version).includes(note.removal) else None
    )


def without_misplaced(sighting: Sighting, witnessed: Life) -> Sighting:
    """Where a symbol is known to be older, a doubtful "Added" note is about something else."""
    notes: list[Scoped] = []
    for scoped in sighting.notes:
        note = scoped.note
        is_doubtful = note.kind == "added" and (note.position == "middle" or note.follows or body(note))
        if not is_doubtful or all(Version(version).includes(note.version) for version in witnessed.present):
            notes.append(scoped)
        elif not scoped.inherited:
            notes.append(scoped._replace(whole=False))
    return sighting._replace(notes=notes) if sighting.notes else sighting


def live(seen: Sequence[Sighting], witnessed: Life, owner: Life, versions: Sequence[str]) -> Life:
    """The life of a documented symbol. `witnessed` and `owner` are empty where there is no such thing."""
    is_settled = len(witnessed.present) + len(witnessed.absent) == len(versions)
    if is_settled and not any(sighting.notes for sighting in seen):
        return witnessed
    dates = sorted({note.version for each in seen if (note := whole_note(each, "added"))}, key=Version)
    life = _deprecation(seen, witnessed)
    removed = next(filter(None, map(tombstone, seen)), None)
    listed = [each.place.version for each in seen if not tombstone(each)]
    if dates and listed and not Version(listed[0]).includes(dates[0]) and not witnessed.present:
        dates = []  # The name had another meaning before, as a label may.
    present, absent = set(witnessed.present), set(witnessed.absent)
    for version in versions:
        if version in present or version in absent:
            continue
        began = (
            Version(version).includes(dates[0])
            if dates
            else bool(listed) and Version(version).includes(listed[0])
        )
        lasts = (
            not Version(version).includes(removed)
            if removed
            else bool(listed) and Version(listed[-1]).includes(version)
        )
        if version in listed:
            present.add(version)
        elif version in owner.absent or Version(version).includes(removed) or (dates and not began):
            absent.add(version)
        elif lasts and (began or Version(version).includes(life.deprecated)):
            present.add(version)
    life = replace(life, present=frozenset(present), absent=frozenset(absent))
    return _dated(life, dates, removed, owner, versions)


def _dated(life: Life, dates: list[str], removed: str | None, owner: Life, versions: Sequence[str]) -> Life:
    """Takes the docs' dates where the spans allow them, since they know micro and older releases."""
    came, went = arrival(life, versions), departure(life, versions)
    # What came or went with its owner has the owner's date, which may fall between two versions.
    if owner.absent:
        came = owner.added if came in (None, arrival(owner, versions)) else came
        went = owner.removed if went in (None, departure(owner, versions)) else went
    first = next((version for version in versions if version in life.present), None)
    if first:
        lacking = [version for version in life.absent if Version(first).includes(version)]
        fitting = [
            date
            for date in dates
            if Version(first).includes(date) and not any(Version(v).includes(date) for v in lacking)
        ]
    else:
        fitting = dates
    oldest = Version(versions[0])
    return replace(
        life,
        added=fitting[0] if fitting else came,
        removed=went if _is_outlived(removed, life) else removed or went,
        backports=tuple(date for date in dates if any(Version(date).numbers[2:]) and Version(date) > oldest),
        removal=None if _is_outlived(life.removal, life) else life.removal,
    )


def _is_outlived(release: str | None, life: Life) -> bool:
    return any(Version(version).includes(release) for version in life.present)


def _deprecation(seen: Sequence[Sighting], witnessed: Life) -> Life:
    """What the newest entry with a word on it says, and whether a newer entry has dropped that."""
    for position in reversed(range(len(seen))):
        hard, soft = (whole_note(seen[position], kind) for kind in _DEPRECATIONS)
        if not hard and not soft:
            continue
        later = seen[position + 1 :]
        withdrawn = later and not any("deprecat" in each.entry.text.lower() for each in later)
        if withdrawn and not hard:
            break
        # The witness may know of newer docs, which withdraw the deprecation or postpone the removal.
        sequel = witnessed if hard and hard.version == witnessed.deprecated else Life()
        undeprecated = sequel.undeprecated or (later[0].place.version if withdrawn else None)
        plans = (sequel.removal, hard and (hard.removal or planned_removal(hard.text)))
        plan = max(filter(None, plans), key=Version, default=None)
        return Life(
            deprecated=hard and hard.version,
            soft_deprecated=soft and soft.version,
            removal=None if undeprecated else plan,
            undeprecated=undeprecated,
        )
    # The docs know best, unless the deprecation is newer than they are or the symbol has left them.
    newest = seen[-1].place.version
    if (
        not witnessed.undeprecated
        and Version(newest).includes(witnessed.deprecated)
        and "deprecat" not in seen[-1].entry.text.lower()
    ):
        return Life(deprecated=witnessed.deprecated if witnessed.removed else None)
    return Life(
        deprecated=witnessed.deprecated, removal=witnessed.removal, undeprecated=witnessed.undeprecated
    )
