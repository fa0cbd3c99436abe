"""Reads a package's guides: a page by its slug, or what they say about one of its objects."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import chain

from docs_index_builder import PackageEntry
from docs_index_core import SKIPPED, NotFoundError

from ..docset import DocsIndex, Reading, Request

_LINK_TO_PAGE = re.compile(r"\]\([\w./-]+[#)]")
_MAX_JOINED_CHARS = 4000
_MAX_NAMESAKES = 5
_MIN_NEW_WORDS = 5


def read_guides(guides: DocsIndex, request: Request) -> Reading:
    slug, prefix = request.slug, guides.slug_prefix
    if "://" not in slug and ("/" in slug or "." not in slug):
        slug = slug.partition("/")[2] or "index"
    elif (setting := _setting_in(slug)) and not guides.index.lookup(slug, guides.version):
        slug = setting
    try:
        passage = request._replace(slug=slug).read(guides.index, guides.version)
    except NotFoundError as error:
        near = [prefix + each if "/" in each else each for each in error.near]
        raise NotFoundError(str(error).partition(" Nearest: ")[0], near) from error
    links = _LINK_TO_PAGE.search(passage.content) and f"To follow a link, put {prefix} before it."
    note = " ".join(filter(None, [guides.note, links]))
    # Without the address where the guides are published, it only names an HTML file that may never have been.
    passage = replace(passage, slug=prefix + passage.slug, url=passage.url if "://" in passage.url else "")
    return Reading(passage, guides.package, f"guides, from {guides.source}", note)


def joined_with_guides(
    entry: PackageEntry, guides: DocsIndex, is_same: Callable[[str], bool]
) -> PackageEntry:
    """With what the guides say under its name, or under another for which `is_same` holds."""
    if entry.kind == "module":
        return entry
    ending = ".".join(
        entry.name.split(".")[-2 if entry.kind in ("method", "property", "attribute") else -1 :]
    )
    namesakes = [name for name, _ in guides.index.names_ending(ending)[:_MAX_NAMESAKES] if name != entry.name]
    names = chain([entry.name, _setting_in(entry.name)], filter(is_same, namesakes))
    places = (each for name in names if name for each in guides.index.lookup(name, guides.version))
    if not (place := next(places, None)):
        return entry
    slug, anchor = place[0], place[1].anchor
    passage = guides.index.read(slug, anchor, guides.version, max_chars=_MAX_JOINED_CHARS)
    # Guides that were built with autodoc only repeat the docstring.
    words, known = (set(re.findall(r"\w{4,}", text)) for text in (passage.content, entry.text))
    if len(words - known) < _MIN_NEW_WORDS:
        return entry
    version = f" for {guides.version}" if guides.note else ""
    heading = f"From the guides{version} ({guides.slug_prefix}{slug}#{anchor}):"
    blocks = [entry.text, heading, passage.content.strip(), *([SKIPPED] if passage.truncated else [])]
    return replace(entry, text="\n\n".join(blocks))


def _setting_in(name: str) -> str | None:
    """Guides name a setting without its module: `DEBUG` for `django.conf.settings.DEBUG`."""
    module, _, last = name.rpartition(".")
    return last if last.isupper() and ("settings" in module or "." not in module) else None
