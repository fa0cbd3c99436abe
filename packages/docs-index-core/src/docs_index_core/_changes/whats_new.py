"""Reads the sections that tell what a release brought."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from docs_index_core._errors import InvalidArgumentError, NotFoundError
from docs_index_core._model.symbols import WhatsNewKind
from docs_index_core._model.version import Version
from docs_index_core._reading.reader import own_text
from docs_index_core._storage.store import Store
from docs_index_core._storage.whats_new import read_headings, releases_with_headings


@dataclass(frozen=True, slots=True)
class WhatsNewSection:
    title: str
    anchor: str
    kind: WhatsNewKind
    under: str
    """The heading above its own, unless that is the page's."""
    text: str
    """Its own text with its heading, as reading the anchor begins."""


@dataclass(frozen=True, slots=True)
class WhatsNew:
    release: str
    version: str
    """The version whose docs hold the page."""
    slug: str
    total: int
    """How many sections are of the kind that was asked for."""
    kinds: tuple[WhatsNewKind, ...]
    """The kinds that the page has."""
    sections: Iterator[WhatsNewSection]
    """Those from `start_index` on, each read only when it is reached."""
    related: tuple[tuple[str, str], ...] = ()
    """When syntax was asked for, the title and anchor of each other section that names a construct."""


def whats_new(store: Store, release: str, kind: str | None, start_index: int) -> WhatsNew:
    if kind not in (None, *get_args(WhatsNewKind)):
        raise InvalidArgumentError(f"kind must be one of {', '.join(get_args(WhatsNewKind))}.")
    headings = read_headings(store.database, release)
    if not headings:
        known = sorted(releases_with_headings(store.database), key=Version)
        others = f" They cover {known[0]} to {known[-1]}." if known else ""
        raise NotFoundError(f"No indexed docs have a What's New page for {release}.{others}")
    chosen = [heading for heading in headings if kind in (None, heading.kind)]
    if not 0 <= start_index < max(len(chosen), 1):
        raise InvalidArgumentError(
            f"start_index {start_index} is out of range: use 0 to {max(len(chosen) - 1, 0)}."
        )
    version, slug = headings[0].place.version, headings[0].place.slug
    page = store.page_ids(slug)[store.release_id(version)]

    def sections() -> Iterator[WhatsNewSection]:
        for heading in chosen[start_index:]:
            if entry := store.entry_at(page, anchor := heading.place.anchor):
                text = own_text(store.body(entry).text)
                yield WhatsNewSection(heading.title, anchor, heading.kind, heading.under, text)

    kinds: tuple[WhatsNewKind, ...] = tuple(dict.fromkeys(heading.kind for heading in headings))
    related = ()
    if kind == "syntax" and (pattern := store.database.setting("syntax_headings", "")):
        others = (heading for heading in headings if heading.kind in ("new_feature", "other"))
        related = tuple((each.title, each.place.anchor) for each in others if re.search(pattern, each.title))
    return WhatsNew(release, version, slug, len(chosen), kinds, sections(), related)
