"""What the tools know of any docs, wherever their files come from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from docs_index_core import Index, Passage, bare_name

if TYPE_CHECKING:
    from docs_index_builder import Distribution


class Request(NamedTuple):
    """A place to read, and how much of it."""

    slug: str
    anchor: str | None
    max_chars: int
    start_index: int

    def read(self, index: Index, version: str) -> Passage:
        return index.read(
            self.slug, self.anchor, version, max_chars=self.max_chars, start_index=self.start_index
        )

    def tidied(self) -> "Request":
        """With the anchor apart from the slug, and without what people write around a name."""
        slug, _, fragment = self.slug.strip().partition("#")
        anchor = (self.anchor or "").strip().removeprefix("#") or fragment
        if not (slug := bare_name(slug)):
            return self._replace(slug=anchor, anchor=None)
        return self._replace(slug=slug, anchor=anchor or None)


class Reading(NamedTuple):
    passage: Passage
    package: str | None = None
    """None for Python's docs."""
    origin: str | None = None
    """Where a package's text is from, in a few words."""
    note: str | None = None
    distribution: "Distribution | None" = None
    """Set if the text is from that distribution's own files."""


@dataclass(frozen=True)
class DocsIndex:
    """One version in an open index. It is good until the call ends."""

    package: str
    version: str
    index: Index
    slug_prefix: str = ""
    """What a reply puts before the index's slugs, so that `get_docs` finds them again."""
    note: str | None = None
    """What a reply that uses it must say."""

    @property
    def source(self) -> str:
        return next(each.source for each in self.index.releases if each.version == self.version)
