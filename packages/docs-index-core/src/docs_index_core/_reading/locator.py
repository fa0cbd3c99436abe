"""Finds the entry that a slug, address or name means, or says what is nearest."""

import difflib
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from docs_index_core._errors import NotFoundError
from docs_index_core._history import History
from docs_index_core._model.names import bare_name
from docs_index_core._storage.store import Store, StoredEntry

_MAX_SHOWN = 120
_HOST = re.compile(r"(?:https?://|(?=[\w-]+\.[\w.-]+/.*\.html))(?:www\.)?([^/]+)")
_SITE_ROOT = re.compile(r"https?://[^/]+(?:/[\w-]{2,5}(?=/\d))?(?:/[\d.]+)?/?")


class Location(NamedTuple):
    entry: StoredEntry
    anchor: str | None
    """None for a whole page."""


class Locator:
    def __init__(self, store: Store, history: History) -> None:
        self._store = store
        self._history = history
        moved: dict[str, str] = store.database.setting("moved_pages")
        self._other_slugs = moved | {new: old for old, new in moved.items()}

    def locate(self, address: str, anchor: str | None, release: int) -> Location:
        path, _, fragment = address.strip().partition("#")
        anchor = (anchor or "").strip().removeprefix("#") or unquote(fragment)
        self._check_site(path, release)
        page = self._page(path, release)
        if page is None:
            named = self.by_name(path or anchor, release) or self.by_name(path.removesuffix(".html"), release)
            if named is None:
                raise self._no_page(path or anchor, release)
            if not anchor:
                return named
            page = named.entry.page
        if not anchor:
            return Location(self._store.entry(page), None)
        if entry := self._store.entry_at(page, anchor):
            return Location(entry, anchor)
        # A full name may have moved to another page. A bare one (`open`) would be another thing there.
        if "." in anchor and (found := self._by_python_name(anchor, release)):
            return found
        raise self._no_anchor(page, anchor, release)

    def counterpart(self, entry: StoredEntry, anchor: str, release: int) -> StoredEntry | None:
        """The entry at the same page and anchor in another release."""
        page = self._page(entry.slug, release)
        return None if page is None else self._store.entry_at(page, anchor)

    def by_name(self, name: str, release: int) -> Location | None:
        name = bare_name(name)
        return self._by_python_name(name, release) or self._exactly(name, release)

    def _by_python_name(self, name: str, release: int) -> Location | None:
        if found := self._exactly(name, release, "py"):
            return found
        symbols = self._history.candidates(name)
        if len(symbols) != 1 or symbols[0].exists(self._store.releases[release].version) is False:
            return None
        others = (self._exactly(other, release, "py") for other in symbols[0].documented_as)
        return next(filter(None, others), None)

    def _exactly(self, name: str, release: int, domain: str | None = None) -> Location | None:
        for item, entry_id in self._store.named(name, release):
            if domain in (None, item.domain):
                return Location(self._store.entry(entry_id), item.anchor or None)
        return None

    def _check_site(self, path: str, release: int) -> None:
        ours, given = (_HOST.match(url) for url in (self._store.releases[release].base_url, path))
        if ours and given and ours[1].lower() != given[1].lower():
            raise NotFoundError(
                f"{_quoted(path)} is on another site. This index holds the docs of {ours[1]}."
            )

    def _page(self, path: str, release: int) -> int | None:
        return next((ids[release] for ids in self._pages_at(path) if release in ids), None)

    def _pages_at(self, path: str) -> Iterator[dict[int, int]]:
        """For each slug that a path may mean, the likeliest first, its pages by release."""
        parts = [part for part in unquote(path.partition("?")[0]).split("/") if part not in ("", ".", "..")]
        # A URL starts with a host, and perhaps a language and a version.
        is_url = "://" in path or path.startswith("/") or (len(parts) > 1 and "." in parts[0])
        for skipped in range(min(len(parts), 6) if is_url else 1):
            slug = "/".join(parts[skipped:]).removesuffix(".html")
            for spelling in filter(None, (slug, self._other_slugs.get(slug), f"{slug}/index")):
                yield self._store.page_ids(spelling)
        if is_url and _SITE_ROOT.fullmatch(path):
            yield self._store.page_ids("index")

    def _no_page(self, path: str, release: int) -> NotFoundError:
        label = self._label(release)
        if elsewhere := next(filter(None, self._pages_at(path)), None):
            versions = ", ".join(
                each.version for id_, each in self._store.releases.items() if id_ in elsewhere
            )
            return NotFoundError(
                f"{label} has no page {_quoted(path)}. Indexed versions that have it: {versions}."
            )
        if len(symbols := self._history.candidates(path)) > 1:
            return NotFoundError(
                f"{_quoted(path)} needs its module or class.", [each.name for each in symbols[:8]]
            )
        miss = self._history.explain(path, self._store.releases[release].version)
        if miss and miss.kind != "foreign":
            return NotFoundError(f"{label} has no page or entry {_quoted(path)}. {miss.message}")
        slugs = self._store.pages(release)
        wanted = "/".join(path.removesuffix(".html").split("/")[-2:])
        return NotFoundError(f"{label} has no page or name {_quoted(path)}.", _nearest(wanted, slugs, "/"))

    def _no_anchor(self, page: int, anchor: str, release: int) -> NotFoundError:
        message = f"{self._store.entry(page).slug} has no anchor {_quoted(anchor)} in {self._label(release)}."
        miss = self._history.explain(anchor, self._store.releases[release].version)
        if miss and miss.kind in ("added-later", "removed"):
            return NotFoundError(f"{message} {miss.message}")
        return NotFoundError(message, _nearest(anchor, self._store.anchors(page), "."))

    def _label(self, release: int) -> str:
        found = self._store.releases[release]
        return f"{found.project} {found.version}"


def _nearest(wanted: str, choices: Iterable[str], separator: str) -> list[str]:
    """Those that end as `wanted` does, then those spelt like it."""
    wanted = wanted[:_MAX_SHOWN].lower()
    by_lowercase = {choice.lower(): choice for choice in choices}
    ending = separator + wanted.rpartition(separator)[2]
    near = [choice for choice in by_lowercase if choice.endswith(ending)][:3]
    near += difflib.get_close_matches(wanted, by_lowercase, 3, 0.7) or difflib.get_close_matches(
        wanted, by_lowercase, 3, 0
    )
    return [by_lowercase[choice] for choice in dict.fromkeys(near)]


def _quoted(text: str) -> str:
    return repr(text if len(text) <= _MAX_SHOWN else f"{text[:_MAX_SHOWN]}…")
