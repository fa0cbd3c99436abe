"""Finds the glossary term or the page that a whole query names."""

from collections.abc import Collection
from functools import cache

from docs_index_core._reading.locator import Location
from docs_index_core._search.words import whole_words
from docs_index_core._storage.store import Store

_MAX_CHARS = 60


class TitleFinder:
    def __init__(self, store: Store, filler_words: Collection[str]) -> None:
        self._store = store
        self._ignored = {"the", "in", *filler_words}
        self._pages = cache(self._pages_by_words)

    def find(self, text: str, release: int) -> list[Location]:
        if len(text) > _MAX_CHARS or not text.isprintable():
            return []
        spellings = dict.fromkeys([text.strip(), text.strip().lower()])
        named = (each for spelling in spellings for each in self._store.named(spelling, release))
        terms = [Location(self._store.entry(id_), name.anchor) for name, id_ in named if name.role == "term"]
        # With dozens of indexes open, a table of titles for each would cost more memory than it is worth.
        pages = () if self._store.database.is_one_of_many else self._pages(release).get(self._key(text), ())
        # Many pages are called "Introduction".
        return terms[:1] + [Location(self._store.entry(page), None) for page in pages if len(pages) == 1]

    def _pages_by_words(self, release: int) -> dict[tuple[str, ...], set[int]]:
        rows = self._store.database.query(
            """SELECT pages.id, slug, title FROM pages JOIN entries USING (id)
               JOIN contents ON contents.id = content WHERE release = ? AND signatures = ''""",
            [release],
        )
        pages: dict[tuple[str, ...], set[int]] = {}
        for page, slug, title in rows:
            for key in filter(None, map(self._key, (slug.removesuffix("index"), title))):
                pages.setdefault(key, set()).add(page)
        return pages

    def _key(self, text: str) -> tuple[str, ...]:
        return tuple(word for word in whole_words(text) if word not in self._ignored)
