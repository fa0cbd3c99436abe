"""One release's documentation, as a builder hands it to the writer and as the index gives it back."""

from dataclasses import dataclass
from typing import Literal

CHILD_MARK = "\f"
"""Stands in an entry's text, as a block of its own, where its next child comes on the page."""

EntryKind = Literal["section", "definition", "term", "row"]
NoteKind = Literal["added", "changed", "deprecated", "soft-deprecated", "removed"]
NotePosition = Literal["start", "middle", "end", "inside"]


@dataclass(frozen=True, slots=True)
class Release:
    """One build of a project's docs."""

    version: str
    """The feature release, such as `3.13`."""
    release: str
    """The exact release, such as `3.13.2`."""
    project: str
    language: str = "en"
    source: str = ""
    """Where the docs came from, in words."""
    built_at: str = ""
    base_url: str = ""
    """Where the pages are published, with a closing slash; empty if unknown."""

    @property
    def label(self) -> str:
        return f"{self.project} {self.release}".strip()


@dataclass(frozen=True, slots=True)
class Name:
    """An inventory item. Its identity is its domain, role and exact name: pages move."""

    name: str
    domain: str
    role: str
    anchor: str


@dataclass(frozen=True, slots=True)
class VersionNote:
    """An "Added in", "Changed in", "Deprecated since" or "Removed in" note."""

    kind: NoteKind
    version: str
    text: str
    removal: str | None = None
    """The release for which a deprecation announces removal."""
    position: NotePosition = "end"
    """`inside` a list, table or box of its entry; else where it stands in the entry's prose."""
    follows: tuple[str, ...] = ()
    """The anchors of the definitions that stand right before it in a section."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A section, definition, glossary term or anchored table row. All text is Markdown."""

    anchor: str
    kind: EntryKind
    title: str
    text: str
    """Its own text, from its heading or signatures on, with a `CHILD_MARK` for each child but rows."""
    parent: int | None = None
    """The position of its parent among the page's entries."""
    signatures: tuple[str, ...] = ()
    summary: str = ""
    """Its first sentence."""
    context: str = ""
    """Text that another entry of the page owns and that this one needs, such as the prose after it."""
    fragment: str = ""
    """Its id in the HTML, where that is a counter that shifts between releases and so not `anchor`."""
    other_anchors: tuple[str, ...] = ()
    names: tuple[Name, ...] = ()
    notes: tuple[VersionNote, ...] = ()
    index_terms: tuple[str, ...] = ()
    """What the docs' general index files it under."""
    inbound_links: int = 0
    """How many pages link to it."""

    def texts(self) -> list[str]:
        """Every text in it, for checking one that came from elsewhere."""
        texts = [self.anchor, self.title, self.text, self.summary, self.context, self.fragment]
        texts += [*self.signatures, *self.other_anchors, *self.index_terms]
        for name in self.names:
            texts += name.name, name.domain, name.role, name.anchor
        for note in self.notes:
            texts += note.kind, note.version, note.text, note.removal or "", *note.follows
        return texts


@dataclass(frozen=True, slots=True)
class Page:
    """A tree of entries in reading order. The first is the root."""

    slug: str
    entries: tuple[Entry, ...]


@dataclass(frozen=True, slots=True)
class Docs:
    release: Release
    pages: tuple[Page, ...]


def own_text(text: str) -> str:
    """An entry's text without the marks for its children."""
    return text.replace(f"\n\n{CHILD_MARK}", "").replace(CHILD_MARK, "").strip("\n")
