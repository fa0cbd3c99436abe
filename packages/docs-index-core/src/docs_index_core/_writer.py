"""The public face of writing an index."""

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Self

from docs_index_core._errors import InvalidArgumentError
from docs_index_core._index import Index
from docs_index_core._model.docs import Docs
from docs_index_core._model.hints import Hints
from docs_index_core._model.symbols import HistorySettings, Symbol, WhatsNewHeading
from docs_index_core._model.version import Version
from docs_index_core._search.indexer import SearchIndexer
from docs_index_core._search.tables import SEARCH_TABLES
from docs_index_core._storage.importer import DocsImporter
from docs_index_core._storage.new_file import NewIndexFile
from docs_index_core._storage.revision import REVISION
from docs_index_core._storage.schema import DOCS_TABLES, FORMAT, MAX_RELEASES, to_json
from docs_index_core._storage.symbols import SYMBOL_TABLES, write_symbols
from docs_index_core._storage.whats_new import WHATS_NEW_TABLE, write_headings


class IndexWriter:
    """A context manager that replaces the index at `path` if its block succeeds, and else leaves it alone."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        hints: Hints | None = None,
        *,
        labels: Mapping[str, str] | None = None,
    ) -> None:
        self.path = Path(path)
        self._hints = hints or Hints()
        self._labels = dict(labels or {})
        self._versions: list[str] = []
        self._symbols: list[Symbol] = []

    @staticmethod
    def clear_leftovers(path: str | os.PathLike[str]) -> None:
        """Deletes what killed writers left beside `path`. Call it only while no writer is at work."""
        NewIndexFile.clear_leftovers(Path(path))

    def __enter__(self) -> Self:
        self._file = NewIndexFile(self.path)
        self._connection = self._file.connection
        with ExitStack() as on_failure, self._file.writing():
            on_failure.callback(self._file.discard)
            self._file.start(DOCS_TABLES + SEARCH_TABLES + SYMBOL_TABLES + WHATS_NEW_TABLE)
            self._docs = DocsImporter(self._connection)
            self._search = SearchIndexer(self._connection, self._hints)
            on_failure.pop_all()
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        try:
            if error_type is None:
                self._finish()
        finally:
            self._file.discard()

    def add_docs(self, docs: Docs) -> None:
        version = docs.release.version
        if version in self._versions or len(self._versions) == MAX_RELEASES:
            raise InvalidArgumentError(
                f"Cannot add version {version}: an index holds each version once, and at most {MAX_RELEASES}."
            )
        release = len(self._versions)
        self._versions.append(version)
        with self._file.writing():
            self._docs.add_release(docs.release, release)
            for page in docs.pages:
                self._search.add_page(page, release, self._docs.add_page(page, release))
            self._search.end_release()

    def add_symbols(self, symbols: Iterable[Symbol]) -> None:
        """Adds the symbols that `Index.history` answers from."""
        self._symbols += symbols

    def add_whats_new(self, headings: Iterable[WhatsNewHeading]) -> None:
        """Lists, once and in reading order, the sections that `Index.whats_new` serves."""
        with self._file.writing():
            write_headings(self._connection, headings)

    def attach(self, key: str, data: bytes) -> None:
        """Stores data that `Index.attachment` gives back."""
        with self._file.writing():
            self._connection.execute("INSERT OR REPLACE INTO attachments VALUES (?, ?)", (key, data))

    def _write_history(self) -> dict[str, object]:
        spans = {span for symbol in self._symbols for span in (symbol.life.present, symbol.life.absent)}
        versions = sorted(set(self._versions).union(*spans), key=lambda version: (Version(version), version))
        write_symbols(self._connection, self._symbols, versions)
        hints = self._hints
        history = HistorySettings(
            versions, self._versions, hints.subject, hints.top_level_module, dict(hints.name_synonyms)
        )
        return {"history": asdict(history), "syntax_headings": hints.syntax_headings}

    def _finish(self) -> None:
        if not self._versions:
            raise InvalidArgumentError("An index needs the docs of at least one release: call add_docs.")
        with self._file.writing():
            settings = {"moved_pages": dict(self._hints.moved_pages), **self._search.finish()}
            settings |= self._write_history()
            settings |= {"format": FORMAT, "revision": REVISION, "labels": self._labels}
            self._connection.executemany(
                "INSERT INTO settings VALUES (?, ?)",
                [(key, to_json(value)) for key, value in settings.items()],
            )
            self._file.publish(_sample_problems)


def _sample_problems(path: Path) -> list[str]:
    with Index.open(path) as index:
        return index.verify(thorough=False)
