"""The public face of writing an index."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from docs_index_core._errors import InvalidArgumentError
from docs_index_core._model.docs import Docs
from docs_index_core._model.hints import Hints
from docs_index_core._model.symbols import NewsItem, Symbol
from docs_index_core._model.version import Version
from docs_index_core._search.indexer import SearchIndexer
from docs_index_core._search.tables import SEARCH_TABLES
from docs_index_core._storage.draft import Draft
from docs_index_core._storage.importer import DocsImporter
from docs_index_core._storage.schema import DOCS_TABLES, MAX_RELEASES, to_json
from docs_index_core._storage.symbols import HISTORY_TABLES, write_news, write_symbols


class IndexWriter:
    """A context manager that replaces the index at `path` if its block succeeds, and else leaves it alone."""

    def __init__(self, path: str | os.PathLike[str], hints: Hints | None = None) -> None:
        self.path = Path(path)
        self._hints = hints or Hints()
        self._versions: list[str] = []
        self._symbols: list[Symbol] = []
        self._subject = "these docs"

    @staticmethod
    def clear_leftovers(path: str | os.PathLike[str]) -> None:
        """Deletes what killed writers left beside `path`. Call it only while no writer is at work."""
        Draft.clear_leftovers(Path(path))

    def __enter__(self) -> Self:
        self._draft = Draft(self.path)
        self._connection = self._draft.connection
        with ExitStack() as on_failure, self._draft.writing():
            on_failure.callback(self._draft.discard)
            self._draft.start(DOCS_TABLES + SEARCH_TABLES + HISTORY_TABLES)
            self._docs = DocsImporter(self._connection)
            self._search = SearchIndexer(self._connection, self._hints)
            on_failure.pop_all()
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        try:
            if error_type is None:
                self._finish()
        finally:
            self._draft.discard()

    def add_docs(self, docs: Docs) -> None:
        version = docs.release.version
        if version in self._versions or len(self._versions) == MAX_RELEASES:
            raise InvalidArgumentError(
                f"Cannot add version {version}: an index holds each version once, and at most {MAX_RELEASES}."
            )
        release = len(self._versions)
        self._versions.append(version)
        with self._draft.writing():
            self._docs.add_release(docs.release, release)
            for page in docs.pages:
                self._search.add_page(page, release, self._docs.add_page(page, release))
            self._search.end_release()

    def add_symbols(self, symbols: Iterable[Symbol], subject: str | None = None) -> None:
        """Adds to the account of names. `subject` completes "X is not in …" for a name outside it."""
        self._symbols += symbols
        self._subject = subject or self._subject

    def add_news(self, items: Iterable[NewsItem]) -> None:
        """Lists, once and in reading order, the sections that `Index.whats_new` serves."""
        with self._draft.writing():
            write_news(self._connection, items)

    def _write_history(self) -> dict[str, object]:
        spans = {span for symbol in self._symbols for span in (symbol.life.present, symbol.life.absent)}
        versions = sorted(set(self._versions).union(*spans), key=lambda version: (Version(version), version))
        write_symbols(self._connection, self._symbols, versions)
        return {"history": {"versions": versions, "indexed": self._versions, "subject": self._subject}}

    def _finish(self) -> None:
        if not self._versions:
            raise InvalidArgumentError("An index needs the docs of at least one release: call add_docs.")
        with self._draft.writing():
            settings = {"moved_pages": dict(self._hints.moved_pages), **self._search.finish()}
            settings |= self._write_history()
            self._connection.executemany(
                "INSERT INTO settings VALUES (?, ?)",
                [(key, to_json(value)) for key, value in settings.items()],
            )
            self._draft.publish()
