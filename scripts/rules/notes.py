"""Lists what the docs say has changed after the oldest version that the checker knows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from docs_index_core import CHILD_MARK, Entry, Index, Page, Version

FIRST_RELEASE = "3.11"

_MANUAL = ("library/", "builtins/", "reference/", "glossary")
_NEWS_HEADING = re.compile(r"Porting|Removed|Deprecat|Other language changes|Notable changes", re.IGNORECASE)
# C code is never checked, and each What's New repeats the same lists of pending removals.
_OTHER_HEADING = re.compile(r"\bC API|Pending removal", re.IGNORECASE)
_ITEM_START = re.compile(r"\n+(?=- )")


@dataclass(frozen=True, slots=True)
class Note:
    slug: str
    anchor: str
    label: str
    """The release of a version note, or the number of an item in a section of What's New."""
    text: str

    @property
    def key(self) -> str:
        return f"{self.slug}#{self.anchor} {self.label}"


def list_notes(index: Index) -> list[Note]:
    """Each note once, from the newest docs that have it. Older docs supply the notes on what is gone."""
    notes: dict[tuple[str, str, str], Note] = {}
    for version in reversed(index.versions):
        for page in index.export(version).pages:
            if page.slug.startswith(_MANUAL):
                found = _version_notes(page)
            elif version == index.versions[-1] and _is_recent(page.slug.removeprefix("whatsnew/")):
                found = _news_items(page)
            else:
                continue
            for note in found:
                # Pages have moved between folders, and kept their file names.
                notes.setdefault((note.slug.rpartition("/")[2], note.anchor, note.label), note)
    return sorted(notes.values(), key=lambda note: note.slug)


def _is_recent(release: str | None) -> bool:
    return bool(release and release[0].isdigit() and Version(release).includes(FIRST_RELEASE))


def _version_notes(page: Page) -> Iterator[Note]:
    for entry in page.entries:
        texts: dict[str, list[str]] = {}
        for note in entry.notes:
            # A bare "Added in version 3.12." says only what the table of names knows.
            is_bare = note.kind == "added" and ":" not in note.text
            if not is_bare and (_is_recent(note.version) or _is_recent(note.removal)):
                texts.setdefault(note.version, []).append(note.text)
        for release, parts in texts.items():
            yield Note(page.slug, entry.anchor, release, " ".join(parts))


def _news_items(page: Page) -> Iterator[Note]:
    for entry in page.entries:
        titles = _titles(page, entry)
        if any(map(_NEWS_HEADING.search, titles)) and not any(map(_OTHER_HEADING.search, titles)):
            body = entry.text.replace(CHILD_MARK, "").partition("\n")[2].strip()
            parts = _ITEM_START.split(body)
            items = [part for part in parts if part.startswith("- ")] or filter(None, parts)
            for number, item in enumerate(items, 1):
                yield Note(page.slug, entry.anchor, str(number), item)


def _titles(page: Page, entry: Entry) -> list[str]:
    return [] if entry.parent is None else [entry.title, *_titles(page, page.entries[entry.parent])]
