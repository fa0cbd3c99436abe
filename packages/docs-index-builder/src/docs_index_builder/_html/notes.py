"""Reads the "Added in version" family of notes, and where each one stands."""

import re
from itertools import islice

from lxml import etree

from docs_index_builder._html.blocks import is_description
from docs_index_builder._html.dom import Element, classes, plain_text
from docs_index_builder._html.footnotes import is_section
from docs_index_builder._html.inline import InlineWriter
from docs_index_builder._html.split import Splitter
from docs_index_core.history import NoteKind, NotePosition, VersionNote

_FIND_NOTES = etree.XPath(
    ".//div[starts-with(@class, 'version') or starts-with(@class, 'deprecated')"
    " or starts-with(@class, 'soft-deprecated')]"
)

# Soft deprecations also carry `versionchanged`, so the order matters.
_KINDS: dict[str, NoteKind] = {
    "soft-deprecated": "soft-deprecated",
    "versionadded": "added",
    "versionchanged": "changed",
    "deprecated": "deprecated",
    "deprecated-removed": "deprecated",
    "versionremoved": "removed",
}
# Matches: Deprecated since version 1.2, removed in version 4
_VERSION = re.compile(r"(?<=ersion )\d+\b(?!\.\d)|\d+\.\d(?:[\w.+~-]{0,40}\w)?")
_MAX_NEIGHBOURS = 40
"""Looking no further from each note keeps the time linear."""


def file_notes(main: Element, splitter: Splitter, inline: InlineWriter) -> None:
    """Gives each note to the entry that contains it."""
    for element in _FIND_NOTES(main):
        style = classes(element)
        kind = _KINDS.get(next((name for name in _KINDS if name in style), ""))
        spans = (span for span in element.iter("span") if "versionmodified" in classes(span))
        versions = _VERSION.findall(" ".join(map(plain_text, spans)))
        if kind is None or not versions:
            continue
        entry = splitter.entries[splitter.owner(element)]
        removal = versions[1] if "deprecated-removed" in style and versions[1:] else None
        position = _position(element, splitter)
        follows = _definitions_before(element, splitter) if entry.kind == "section" else ()
        entry.notes += (VersionNote(kind, versions[0], inline.line(element), removal, position, follows),)


def _neighbours(note: Element, *, preceding: bool) -> list[Element]:
    return list(islice(note.itersiblings(preceding=preceding), _MAX_NEIGHBOURS))


def _is_definition(element: Element) -> bool:
    return element.tag == "dl" and is_description(element)


def _is_prose(element: Element) -> bool:
    return element.tag == "p" and "availability" not in classes(element)


def _position(note: Element, splitter: Splitter) -> NotePosition:
    parent = note.getparent()
    if parent is None or not splitter.starts_entry(parent):
        return "inside"
    before = _neighbours(note, preceding=True)
    # A module's page opens with a link to its source and a sentence or two.
    if not any(map(_is_definition, before)) and sum(map(_is_prose, before)) <= (
        2 if is_section(parent) else 0
    ):
        return "start"
    return "middle" if any(map(_is_prose, _neighbours(note, preceding=False))) else "end"


def _definitions_before(note: Element, splitter: Splitter) -> tuple[str, ...]:
    anchors: list[str] = []
    for sibling in _neighbours(note, preceding=True):
        if _is_definition(sibling) and splitter.starts_entry(sibling):
            anchors.append(splitter.entries[splitter.owner(sibling)].anchor)
        elif sibling.tag != "span" and (anchors or sibling.tag != "div"):
            break
    return tuple(reversed(anchors))
