"""The public face of an index."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from docs_index_core._history import History
from docs_index_core._model.docs import Docs, Name, Release
from docs_index_core._reading.locator import Locator
from docs_index_core._reading.reader import Passage, Reader
from docs_index_core._storage.database import Database
from docs_index_core._storage.exporter import export_docs
from docs_index_core._storage.revision import REVISION
from docs_index_core._storage.store import Store
from docs_index_core._storage.symbols import StoredSymbols

# Methods import what only they need: a check opens an index for its links alone, and must start quickly.
if TYPE_CHECKING:
    from docs_index_core._changes.comparison import Comparison
    from docs_index_core._changes.whats_new import WhatsNew
    from docs_index_core._search.records import SearchKind, SearchResult
    from docs_index_core._search.searcher import Searcher


class Index:
    """A read-only index of one or more releases of a project's docs. Threads may share it.

    A `version` is one of `versions`; None stands for the newest.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._store = Store(database)
        self._reader = Reader(self._store)
        self.history = History(StoredSymbols(database))
        """When each name was added, changed and removed."""
        self._locator = Locator(self._store, self.history)
        self.releases: tuple[Release, ...] = tuple(self._store.releases.values())
        """Oldest first."""
        self.versions: tuple[str, ...] = tuple(release.version for release in self.releases)

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, is_one_of_many: bool = False) -> Self:
        """`is_one_of_many` keeps its caches small, for a process that holds dozens open."""
        database = Database(Path(path), is_one_of_many=is_one_of_many)
        try:
            return cls(database)
        except BaseException:
            database.close()
            raise

    @property
    def path(self) -> Path:
        return self._database.path

    @property
    def is_outdated(self) -> bool:
        """Whether an older release derived it. It answers all the same, and a builder can upgrade it."""
        return self._database.revision < REVISION

    @property
    def labels(self) -> dict[str, str]:
        """What its writer noted about it."""
        return self._database.setting("labels", {})

    @property
    def has_attachments(self) -> bool:
        return self._database.format >= 2 and bool(self._database.query("SELECT 1 FROM attachments LIMIT 1"))

    def attachment(self, key: str) -> bytes | None:
        """The data that its writer attached under `key`."""
        sql = "SELECT data FROM attachments WHERE key = ?"
        rows = self._database.query(sql, [key]) if self._database.format >= 2 else []
        return rows[0][0] if rows else None

    def close(self) -> None:
        if "_searcher" in vars(self):
            self._searcher.close()
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def lookup(self, name: str, version: str | None = None) -> tuple[tuple[str, Name], ...]:
        """The page and inventory item of everything with exactly this name, Python objects first."""
        found = self._store.named(name, self._store.release_id(version))
        return tuple((self._store.entry(entry_id).slug, item) for item, entry_id in found)

    def read(
        self,
        slug: str,
        anchor: str | None = None,
        version: str | None = None,
        *,
        max_chars: int = 8000,
        start_index: int = 0,
    ) -> Passage:
        """A page, or one entry of it. `slug` may also be `page.html`, `page#anchor`, a URL or a name."""
        location = self._locator.locate(slug, anchor, self._store.release_id(version))
        return self._reader.read(location, max_chars, start_index)

    def search(
        self,
        query: str,
        version: str | None = None,
        *,
        kind: "SearchKind" = "auto",
        max_results: int = 5,
        all_versions: bool = False,
        on_topic: bool = False,
        room: int | None = None,
        leads: Mapping[str, float] | None = None,
    ) -> "SearchResult":
        """The best entries for any text. With `all_versions`, also those that `version` lacks.

        A query that fits badly gets no hits, unless `on_topic` says that it is surely about these docs.
        `room` is about how many characters the hits may take, in place of the usual. `leads` are bare
        names that may be the answer, each with its chance: guides that speak of them are favoured.
        """
        return self._searcher.search(
            query,
            self._store.release_id(version),
            kind,
            max_results,
            all_versions=all_versions,
            on_topic=on_topic,
            room=room,
            leads=leads or {},
        )

    def affinity(self, stems: Sequence[str]) -> float:
        """How usual a query's `query_stems` are here: higher is more so. Far cheaper than a search."""
        from docs_index_core._search import affinity

        return affinity.affinity(self._database, stems)

    def has_word(self, word: str) -> bool:
        """Whether a name, title or first sentence has this word, in any of its forms."""
        from docs_index_core._search import affinity

        return affinity.has_word(self._database, word)

    def names_ending(self, ending: str) -> list[tuple[str, float]]:
        """The dotted names that end with these parts, each with how well known it is."""
        from docs_index_core._search import affinity

        return affinity.names_ending(self._database, ending)

    def compare(self, symbol: str, v1: str, v2: str) -> "Comparison":
        """What happened to a symbol between two versions of `history`, which may come in either order."""
        from docs_index_core._changes.comparison import compare

        return compare(self.history, symbol, v1, v2, self._store)

    def whats_new(self, release: str, kind: str | None = None, start_index: int = 0) -> "WhatsNew":
        """The sections of a release's What's New page, from its own docs or else from newer ones."""
        from docs_index_core._changes.whats_new import whats_new

        return whats_new(self._store, release, kind, start_index)

    def release_notes(
        self, version: str, since: str | None = None, kind: str | None = None, start_index: int = 0
    ) -> "WhatsNew":
        """For `2.3`, the notes of 2.3.0 and then its patches. With `since`, those of every release after that
        one and up to `version`, breaking changes first."""
        from docs_index_core._changes.release_notes import release_notes

        return release_notes(self._store, version, since, kind, start_index)

    def whats_new_releases(self) -> list[str]:
        """The releases that `whats_new` knows, oldest first."""
        from docs_index_core._changes.whats_new import whats_new_releases

        return whats_new_releases(self._store)

    def export(self, version: str | None = None) -> Docs:
        """Everything that the writer was given for one release."""
        return export_docs(self._store, self._store.release_id(version))

    def counts(self, version: str | None = None) -> dict[str, int]:
        """How many pages, entries and names a release has."""
        return self._store.counts(self._store.release_id(version))

    def verify(self, *, thorough: bool = True) -> list[str]:
        """What is wrong with the index. `thorough` reads the whole file, and not just samples."""
        from docs_index_core._verify import find_problems

        return find_problems(self._store, self._locator, self._reader, thorough)

    def check_file(self) -> None:
        """Raises `IndexDamagedError` if the file fails its checksum. It is far quicker than `verify`."""
        self._database.check_file()

    def validate(self) -> None:
        """Raises `IndexDamagedError` unless an index from elsewhere is whole, and fit to `export`."""
        from docs_index_core._verify import check_docs

        self.check_file()
        check_docs(self._store)

    @cached_property
    def _searcher(self) -> "Searcher":
        from docs_index_core._search.searcher import Searcher

        return Searcher(self._store, self._reader, self._locator, self.history)
