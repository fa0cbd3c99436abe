"""Finds each release's What's New page, and the kind of change that each of its sections tells of."""

import re
from collections.abc import Iterator, Sequence

from docs_index_core import CHILD_MARK, Docs, Entry, Page, Version
from docs_index_core.history import Place, WhatsNewHeading, WhatsNewKind

# Matches: whatsnew/1.2
_PAGE = re.compile(r"(?:^|/)(?:whatsnew|whats[-_]new|releases?|changes)/v?(\d+\.\d+)(?:\.0)?$")
# Matches: pending removal in 4.0
_PLANNED = re.compile(r"(?:pending|scheduled for|planned) removals?")
# For headings such as "new deprecations", "removed", "new modules", "optimizations" and "new features".
_KINDS: dict[WhatsNewKind, re.Pattern[str]] = {
    "deprecation": re.compile(r"\bdeprecat"),
    "removal": re.compile(r"\bremov(?:e|ed|als?)\b"),
    "new_module": re.compile(r"\bnew (?:and improved |library )?modules?\b"),
    "performance": re.compile(r"\b(?:optimi[sz]ations?|performance|faster|speed-?ups?)\b"),
    "syntax": re.compile(r"\bsynta(?:x|ctic)\b(?! ?errors?)"),
    "new_feature": re.compile(r"\b(?:new|added) (?:[\w-]+ ){0,2}features?\b|\bfeatures added\b"),
}
# Matches: new, improved and deprecated recipes
_MIXED = re.compile(r"\bnew, improved|\bnew and improved")


def release_of(page: Page) -> str | None:
    found = _PAGE.search(page.slug)
    return found[1] if found else None


def is_planned(title: str) -> bool:
    return bool(_PLANNED.search(title.lower()))


def classified(page: Page) -> Iterator[tuple[Entry, WhatsNewKind]]:
    """Each section, with the kind that its heading or the nearest one above it plainly names."""
    kinds: list[WhatsNewKind] = []
    for entry in page.entries:
        above = "other" if entry.parent is None else kinds[entry.parent]
        is_heading = entry.kind == "section" and entry.parent is not None
        kinds.append((_named_kind(entry.title) if is_heading else None) or above)
        if entry.kind == "section":
            yield entry, kinds[-1]


def _named_kind(title: str) -> WhatsNewKind | None:
    # What is pending removal is so far only deprecated.
    words = _PLANNED.sub("deprecated", title.lower())
    named: list[WhatsNewKind] = [kind for kind, pattern in _KINDS.items() if pattern.search(words)]
    if len(named) > 1 and named[-1] == "new_feature":
        del named[-1]
    return named[0] if len(named) == 1 and not _MIXED.search(words) else None


def whats_new_headings(all_docs: Sequence[Docs]) -> Iterator[WhatsNewHeading]:
    """The sections with text of their own, from the release's docs or else from the next newer."""
    done: set[str] = set()
    for docs in all_docs:
        version = docs.release.version
        for page in docs.pages:
            release = release_of(page)
            if release is None or release in done or not Version(version).includes(release):
                continue
            done.add(release)
            for entry, kind in classified(page):
                if entry.anchor and entry.text.partition("\n")[2].strip(f"\n {CHILD_MARK}"):
                    under = page.entries[entry.parent].title if entry.parent else ""
                    place = Place(version, page.slug, entry.anchor)
                    yield WhatsNewHeading(release, entry.title, kind, place, under)
