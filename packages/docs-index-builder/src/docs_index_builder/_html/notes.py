"""Reads the "Added in version" family of notes."""

import re

from lxml import etree

from docs_index_builder._html.dom import Element, classes, plain_text
from docs_index_builder._html.inline import InlineWriter
from docs_index_core import NoteKind, VersionNote

find_notes = etree.XPath(".//div[starts-with(@class, 'version') or starts-with(@class, 'deprecated')]")

# Soft deprecations also carry `versionchanged`, so the order matters.
_KINDS: dict[str, NoteKind] = {
    "soft-deprecated": "soft-deprecated",
    "versionadded": "added",
    "versionchanged": "changed",
    "deprecated": "deprecated",
    "deprecated-removed": "deprecated",
    "versionremoved": "removed",
}
_VERSION = re.compile(r"\d+(?:\.\d+)+[\w.+~-]*\w|\d+\.\d+")


def read_note(note: Element, inline: InlineWriter) -> VersionNote | None:
    """The note that a `div` from `find_notes` holds. It is filed under the entry that contains the `div`."""
    kind = next((kind for style, kind in _KINDS.items() if style in classes(note)), None)
    label = " ".join(plain_text(span) for span in note.iter("span") if "versionmodified" in classes(span))
    versions = _VERSION.findall(label)
    if kind is None or not versions:
        return None
    return VersionNote(kind, versions[0], inline.line(note), versions[1] if len(versions) > 1 else None)
