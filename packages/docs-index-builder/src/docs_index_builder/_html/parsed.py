"""Entries while they are still being filled in."""

from dataclasses import dataclass, field

from docs_index_core import Entry, EntryKind, Name
from docs_index_core.history import VersionNote


@dataclass
class ParsedEntry:
    """An `Entry` that the page's reader starts and the inventory and general index complete."""

    kind: EntryKind
    parent: int | None
    anchor: str = ""
    title: str = ""
    text: str = ""
    signatures: tuple[str, ...] = ()
    summary: str = ""
    context: str = ""
    fragment: str = ""
    other_anchors: tuple[str, ...] = ()
    names: tuple[Name, ...] = ()
    notes: tuple[VersionNote, ...] = ()
    index_terms: tuple[str, ...] = ()
    inbound_links: int = 0

    def finish(self) -> Entry:
        return Entry(**vars(self))


@dataclass
class ParsedPage:
    slug: str
    entries: list[ParsedEntry]
    positions: dict[str, int] = field(default_factory=dict)
    """The position of the entry that holds each id, counters included."""
    links: set[tuple[str, str]] = field(default_factory=set)
    """The slug and anchor of each place on another page that this one links to."""

    def entry_at(self, anchor: str) -> ParsedEntry:
        return self.entries[self.positions.get(anchor, 0)]
