"""Lists what a package's release notes say was deprecated, removed or changed, from reST or Markdown."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from releases import Package

from docs_index_core import Version

_RELEASE = re.compile(r"(\d+\.\d+(?:\.\d+)?|\d+(?=\.md))")
_RELEASE_HEADING = re.compile(r"(?i)\W*(?:[\w']+ ){0,4}\W*v?(\d+\.\d+(?:\.\d+)?)")
_UNDERLINE = re.compile(r"([-=~^*+#\"'`.])\1{2,}")
_ITEM = re.compile(r"[-*+] |\s{0,4}\.\. change::")
_CHANGES = re.compile(
    r"(?i)deprecat|remov|breaking|backward|compatib|migrat|expired|api change|behaviou?r|notable"
    r"|(?<!'s )changed"
)
"""In a heading, it brings all the notes below. GitHub heads a whole release with "What's Changed"."""
_CHANGE = re.compile(
    r"(?i)deprecat|removed|\bremove |renamed|breaking|no longer (accept|support|allow)|\|API\|"
)
_NOT_CODE = re.compile(
    r"(?i)\bC[ -]API|contributors|authors|pull requests|issues closed|performance|^bug ?fixes$"
)


def list_notes(package: Package, folder: Path) -> dict[str, str]:
    """Each by its key: its release, and a digest of its words. `folder` holds the source."""
    notes: dict[str, str] = {}
    patterns = [*package.notes, *package.guides]
    for path in sorted({path for pattern in patterns for path in folder.glob(pattern)}):
        name = path.relative_to(folder).as_posix()
        named = package.guides.get(name) or next(iter(_RELEASE.findall(name)), None)
        for headings, text in _notes_of(path.read_text(encoding="utf-8"), path.suffix == ".md"):
            in_headings = (found[1] for found in map(_RELEASE_HEADING.match, headings) if found)
            release = named or next(in_headings, "0")
            is_under_changes = any(_CHANGES.search(each) or each in package.headings for each in headings)
            is_change = is_under_changes or _CHANGE.search(text)
            is_about_code = not any(map(_NOT_CODE.search, headings))
            if is_change and is_about_code and Version(release).includes(package.since):
                notes[f"{release} {hashlib.sha256(text.encode()).hexdigest()[:6]}"] = text
    return notes


def _notes_of(text: str, is_markdown: bool) -> Iterator[tuple[list[str], str]]:
    """Each item of a list, and each section's prose, with the headings above it."""
    for headings, lines in _sections(text.splitlines(), is_markdown):
        prose: list[str] = []
        items: list[list[str]] = []
        current = prose
        for previous, line in zip(["", *lines], lines, strict=False):
            if _ITEM.match(line):
                items.append(current := [])
            elif line[:1].strip() and not previous.strip():
                current = prose
            if not line.startswith(".. _"):
                current.append(line)
        for note in ([f"{headings[-1]}:", *prose] if "".join(prose).strip() and headings else [], *items):
            if note:
                yield headings, " ".join(" ".join(note).split())


def _sections(lines: list[str], is_markdown: bool) -> Iterator[tuple[list[str], list[str]]]:
    """A heading's level is the place of its style among those of the headings above it."""
    above: dict[str, str] = {}
    body: list[str] = []
    is_code = False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        is_code ^= is_markdown and line.startswith("```")
        marks, _, title = line.partition(" ")
        if is_markdown and not is_code and marks and not marks.strip("#"):
            style = marks
        elif not is_markdown and line.strip() and _UNDERLINE.fullmatch(following.rstrip()):
            style, title = following[0], line.strip()
        else:
            body += [] if _UNDERLINE.fullmatch(line.rstrip()) else [line]
            continue
        yield list(above.values()), body
        while style in above:
            above.popitem()
        above[style], body = title, []
    yield list(above.values()), body
