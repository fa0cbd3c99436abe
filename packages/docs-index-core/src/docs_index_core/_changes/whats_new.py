"""Reads the sections that tell what a release brought."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar, get_args

from docs_index_core._errors import InvalidArgumentError, NotFoundError
from docs_index_core._model.docs import own_text
from docs_index_core._model.symbols import WhatsNewHeading, WhatsNewKind
from docs_index_core._model.version import Version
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
    slug: str
    release: str
    is_part: bool = False
    """Whether it has only the section's items of its kind."""


@dataclass(frozen=True, slots=True)
class WhatsNew:
    release: str
    version: str
    """The version whose docs hold the page."""
    slug: str
    """The page. Where several tell of the release, the first."""
    total: int
    """How many sections are of the kind that was asked for."""
    kinds: tuple[WhatsNewKind, ...]
    """The kinds that the page has."""
    sections: Iterator[WhatsNewSection]
    """Those from `start_index` on, each read only when it is reached."""
    related: tuple[tuple[str, str], ...] = ()
    """When syntax was asked for, the title and anchor of each other section that names a construct."""


News = WhatsNew
"""The name under which the first release documented it."""


_Section = TypeVar("_Section", WhatsNewHeading, WhatsNewSection)


def whats_new_releases(store: Store) -> list[str]:
    """Of `2.0` and `2.0.0`, which are one release, the longer."""
    spellings = {Version(release): release for release in sorted(releases_with_headings(store.database))}
    return [spellings[release] for release in sorted(spellings)]


def of_kind(sections: Sequence[_Section], kind: str | None, start_index: int) -> list[_Section]:
    if kind not in (None, *get_args(WhatsNewKind)):
        raise InvalidArgumentError(f"kind must be one of {', '.join(get_args(WhatsNewKind))}.")
    chosen = [section for section in sections if kind in (None, section.kind)]
    if not 0 <= start_index < max(len(chosen), 1):
        raise InvalidArgumentError(
            f"start_index {start_index} is out of range: use 0 to {max(len(chosen) - 1, 0)}."
        )
    return chosen


def whats_new(store: Store, release: str, kind: str | None, start_index: int) -> WhatsNew:
    spellings = (each for each in releases_with_headings(store.database) if Version(each) == Version(release))
    headings = [heading for each in spellings for heading in read_headings(store.database, each)]
    if not headings:
        known = whats_new_releases(store)
        others = f" They cover {known[0]} to {known[-1]}." if known else ""
        raise NotFoundError(f"No indexed docs have a What's New page for {release}.{others}")
    chosen = of_kind(headings, kind, start_index)
    version, slug = headings[0].place.version, headings[0].place.slug

    def sections() -> Iterator[WhatsNewSection]:
        for heading in chosen[start_index:]:
            page = store.page_ids(heading.place.slug)[store.release_id(heading.place.version)]
            if entry := store.entry_at(page, anchor := heading.place.anchor):
                text = own_text(store.body(entry).text)
                yield WhatsNewSection(
                    heading.title,
                    anchor,
                    heading.kind,
                    heading.under,
                    text,
                    heading.place.slug,
                    heading.release,
                )

    kinds: tuple[WhatsNewKind, ...] = tuple(dict.fromkeys(heading.kind for heading in headings))
    related = ()
    if kind == "syntax" and (pattern := store.database.setting("syntax_headings", "")):
        others = (heading for heading in headings if heading.kind in ("new_feature", "other"))
        related = tuple((each.title, each.place.anchor) for each in others if re.search(pattern, each.title))
    return WhatsNew(release, version, slug, len(chosen), kinds, sections(), related)
