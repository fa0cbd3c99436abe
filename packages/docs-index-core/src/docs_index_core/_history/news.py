"""Reads the sections that tell what a release brought."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from docs_index_core._errors import InvalidArgumentError, NotFoundError
from docs_index_core._model.symbols import NewsKind
from docs_index_core._model.version import Version
from docs_index_core._reading.reader import own_text
from docs_index_core._storage.store import Store

_CONSTRUCT = re.compile(
    r"string literals|f-strings|(?<!regular )expressions|comprehensions|except\*|pattern matching"
    r"|\w operators?\b|parenthesized|-only (?:parameters|arguments)|lazy imports|statement|variadic",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class NewsSection:
    title: str
    anchor: str
    kind: NewsKind
    under: str
    """The heading above its own, unless that is the page's."""
    text: str
    """Its own text with its heading, as reading the anchor begins."""


@dataclass(frozen=True, slots=True)
class News:
    release: str
    version: str
    """The version whose docs hold the page."""
    slug: str
    total: int
    """How many sections are of the kind that was asked for."""
    kinds: tuple[NewsKind, ...]
    """The kinds that the page has."""
    sections: Iterator[NewsSection]
    """Those from `start_index` on, each read only when it is reached."""
    related: tuple[tuple[str, str], ...] = ()
    """When syntax was asked for, the title and anchor of each other section that names a construct."""


def whats_new(store: Store, release: str, kind: str | None, start_index: int) -> News:
    if kind not in (None, *get_args(NewsKind)):
        raise InvalidArgumentError(f"kind must be one of {', '.join(get_args(NewsKind))}.")
    rows = store.database.query(
        "SELECT title, anchor, kind, under, version, slug FROM news WHERE release = ? ORDER BY position",
        [release],
    )
    if not rows:
        known = sorted(
            (each for (each,) in store.database.query("SELECT DISTINCT release FROM news")), key=Version
        )
        others = f" They cover {known[0]} to {known[-1]}." if known else ""
        raise NotFoundError(f"No indexed docs have a What's New page for {release}.{others}")
    chosen = [row for row in rows if kind in (None, row[2])]
    if not 0 <= start_index < max(len(chosen), 1):
        raise InvalidArgumentError(
            f"start_index {start_index} is out of range: use 0 to {max(len(chosen) - 1, 0)}."
        )
    version, slug = rows[0][4:]
    page = store.page_ids(slug)[store.release_id(version)]

    def sections() -> Iterator[NewsSection]:
        for title, anchor, its_kind, under, *_ in chosen[start_index:]:
            if entry := store.entry_at(page, anchor):
                yield NewsSection(title, anchor, its_kind, under, own_text(store.body(entry).text))

    kinds = tuple(dict.fromkeys(row[2] for row in rows))
    others = [row for row in rows if row[2] in ("new_feature", "other")] if kind == "syntax" else []
    related = tuple((title, anchor) for title, anchor, *_ in others if _CONSTRUCT.search(title))
    return News(release, version, slug, len(chosen), kinds, sections(), related)
