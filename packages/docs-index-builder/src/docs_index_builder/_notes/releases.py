"""Finds a project's release notes among its pages: which release each section is about, and its kind."""

import re
from collections.abc import Iterator

from docs_index_core import CHILD_MARK, Docs, Page, Version
from docs_index_core.history import Place, WhatsNewHeading, WhatsNewKind, kind_of_change

_CHANGELOG = re.compile(
    r"(?<![a-z])(?:change[-_ ]?(?:s|logs?)|(?:version)?history|news"
    r"|release[-_ ]?(?:s|notes?)?|what.?s[-_ ]?new)(?![a-z])",
    re.IGNORECASE,
)
_STAGE = r"[-.]?(?:a|b|rc|alpha|beta|post|dev)\.?\d*\b"
_VERSION = rf"(?<![\w.])(?:v\.?)?(\d+(?:\.\d+)+(?:{_STAGE})?|(?<=[Vv]ersion )\d+\b)"
# Matches: What's new in Kitchen 1.2
_PAGE_TITLE = re.compile(_VERSION)
# Matches: Version 1.2.0 (2020-01-01)
_HEADING = re.compile(rf"\W*(?:(?i:version|release) )?{_VERSION}(?![\w.]* [a-z]{{3}})")
# Matches: Changes in Kitchen 1.2.0
_WORDY_HEADING = re.compile(
    rf"\W*(?:(?!Python )[\w'\u2019-]+:? ){{1,4}}{_VERSION}(?![\w.]* (?!rel)[a-z]{{3}})"
)


def is_changelog(slug: str) -> bool:
    """Whether a page's slug or title says that it tells of releases."""
    return bool(_CHANGELOG.search(slug))


def release_notes(docs: Docs) -> Iterator[WhatsNewHeading]:
    """Each section with text of its own about a release that is out, in reading order."""
    newest = Version(docs.release.release or docs.release.version)
    for page in docs.pages:
        for position, release, kind in _dated_sections(page):
            entry = page.entries[position]
            has_text = entry.text.partition("\n")[2].strip(f"\n {CHILD_MARK}")
            if entry.anchor and has_text and (not newest.numbers or newest.includes(release)):
                above = page.entries[entry.parent].title if entry.parent else ""
                place = Place(docs.release.version, page.slug, entry.anchor)
                yield WhatsNewHeading(release, entry.title, kind, place, "" if release in above else above)


def _dated_sections(page: Page) -> Iterator[tuple[int, str, WhatsNewKind]]:
    """A section has the release and the kind that its heading, or the nearest one above it, names."""
    states: list[tuple[bool, str, WhatsNewKind]] = []
    for position, entry in enumerate(page.entries):
        if entry.parent is None:
            is_log, release, kind = is_changelog(page.slug), "", "other"
            found = _PAGE_TITLE.search(entry.title) or _PAGE_TITLE.search(page.slug.replace("_", " "))
        else:
            is_log, release, kind = states[entry.parent]
            found = _HEADING.match(entry.title) or _WORDY_HEADING.match(entry.title)
        # Under a release, a number among words is a patch of it, or else a dependency's.
        is_doubtful = release and found and found.re is _WORDY_HEADING
        if is_log and found and not (is_doubtful and not found[1].startswith(f"{release}.")):
            release = found[1]
        elif release:
            named = kind_of_change(entry.title)
            # "Deprecations" overrules the heading above it. A heading that tells of one change does not.
            kind = named if kind == "other" or (named != "other" and len(entry.title.split()) <= 2) else kind
        # A README may hold the changelog as one of its sections.
        states.append((is_log or (len(entry.title) < 30 and is_changelog(entry.title)), release, kind))
        if release:
            yield position, release, kind
