"""Reads the sections that tell what a release brought."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast, get_args

from docs_index_core._errors import InvalidArgumentError, NotFoundError
from docs_index_core._model.symbols import WhatsNewKind
from docs_index_core._model.version import Version
from docs_index_core._reading.reader import own_text
from docs_index_core._storage.store import Store
from docs_index_core._storage.whats_new import read_headings, releases_with_headings

_CODE = re.compile(r"`[^`]*`|\]\([^()]*\)")
# Each group is named for a kind.
_KIND = re.compile(
    r"""\b(?:
      (?P<deprecation> deprecat | (?:pending|future|planned)\ removal | will\ be\ removed )
    | (?P<removal> remov(?:e[ds]?|als?)\b | breaking | incompatib | expired | drop(?:ped|s)?\ support
        | no\ longer\ (?:support|accept|available) | compatibility\ notes | (?:api|behavio\w+)\ changes )
    | (?P<fix> (?:bug)?fix | bugs?\b | regression | security )
    | (?P<performance> performance | efficiency | speed.?up | faster )
    | (?P<new_feature> (?:new|features?)\b(?!\ (?:deprecat|remov)) | add(?:s|ed|itions)?\b
        | enhancement | improvement | usecase | highlights )
    )""",
    re.VERBOSE | re.IGNORECASE,
)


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


def kind_of_change(text: str) -> WhatsNewKind:
    """What a heading or an item of a changelog tells of, by the first of its words that says."""
    found = _KIND.search(_CODE.sub("", text[:400]))
    return cast("WhatsNewKind", found.lastgroup) if found else "other"


def whats_new_releases(store: Store) -> list[str]:
    """Of `2.0` and `2.0.0`, which are one release, the longer."""
    spellings = {Version(release): release for release in sorted(releases_with_headings(store.database))}
    return [spellings[release] for release in sorted(spellings)]


def whats_new(store: Store, release: str, kind: str | None, start_index: int) -> WhatsNew:
    if kind not in (None, *get_args(WhatsNewKind)):
        raise InvalidArgumentError(f"kind must be one of {', '.join(get_args(WhatsNewKind))}.")
    spellings = (each for each in releases_with_headings(store.database) if Version(each) == Version(release))
    headings = [heading for each in spellings for heading in read_headings(store.database, each)]
    if not headings:
        known = whats_new_releases(store)
        others = f" They cover {known[0]} to {known[-1]}." if known else ""
        raise NotFoundError(f"No indexed docs have a What's New page for {release}.{others}")
    chosen = [heading for heading in headings if kind in (None, heading.kind)]
    if not 0 <= start_index < max(len(chosen), 1):
        raise InvalidArgumentError(
            f"start_index {start_index} is out of range: use 0 to {max(len(chosen) - 1, 0)}."
        )
    version, slug = headings[0].place.version, headings[0].place.slug

    def sections() -> Iterator[WhatsNewSection]:
        for heading in chosen[start_index:]:
            page = store.page_ids(heading.place.slug)[store.release_id(heading.place.version)]
            if entry := store.entry_at(page, anchor := heading.place.anchor):
                text = own_text(store.body(entry).text)
                yield WhatsNewSection(
                    heading.title, anchor, heading.kind, heading.under, text, heading.place.slug
                )

    kinds: tuple[WhatsNewKind, ...] = tuple(dict.fromkeys(heading.kind for heading in headings))
    related = ()
    if kind == "syntax" and (pattern := store.database.setting("syntax_headings", "")):
        others = (heading for heading in headings if heading.kind in ("new_feature", "other"))
        related = tuple((each.title, each.place.anchor) for each in others if re.search(pattern, each.title))
    return WhatsNew(release, version, slug, len(chosen), kinds, sections(), related)
