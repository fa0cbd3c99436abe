"""Writes an index to a temporary file, and puts it in place only once it is whole."""

import dataclasses
import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from typing import Self

from docs_index_core._docs import CHILD_MARK, Docs, Entry, Page, VersionNote
from docs_index_core._errors import IndexWriteError, InvalidArgumentError
from docs_index_core._hints import Hints
from docs_index_core._history.records import NewsItem, Symbol, release_key
from docs_index_core._history.tables import HISTORY_TABLES, write_news, write_symbols
from docs_index_core._index import Index
from docs_index_core._schema import APPLICATION_ID, DOCS_TABLES, FORMAT, MAX_RELEASES, deflate
from docs_index_core._search.indexer import SearchIndexer
from docs_index_core._sqlite import driver

_REPLACE_SECONDS = 30
_note_fields = attrgetter(*(field.name for field in dataclasses.fields(VersionNote)))
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class IndexWriter:
    """A context manager that replaces the index at `path` if its block succeeds, and else leaves it alone."""

    def __init__(self, path: str | os.PathLike[str], hints: Hints | None = None) -> None:
        self.path = Path(path)
        self._hints = hints or Hints()
        self._draft = self.path.with_name(f"{self.path.name}.{os.urandom(4).hex()}.tmp")
        self._versions: list[str] = []
        self._content_ids: dict[tuple[object, ...], int] = {}
        self._next_entry = 1
        self._symbols: list[Symbol] = []
        self._subject = "these docs"

    @staticmethod
    def clear_leftovers(path: str | os.PathLike[str]) -> None:
        """Deletes what killed writers left beside `path`. Call it only while no writer is at work."""
        index = Path(path)
        for file in index.parent.glob("*.????????.tmp"):
            if file.name[:-13] == index.name:
                file.unlink(missing_ok=True)

    def __enter__(self) -> Self:
        with self._writing():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = driver().connect(self._draft, isolation_level=None)
        try:
            with self._writing():
                # The draft is thrown away on any failure, so it needs no journal.
                self._connection.executescript(
                    "PRAGMA page_size = 8192; PRAGMA cache_size = -80000;"
                    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                    f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
                    f"{DOCS_TABLES}{HISTORY_TABLES}"
                )
                self._search = SearchIndexer(self._connection, self._hints)
                self._connection.execute("BEGIN")
        except BaseException:
            self._discard()
            raise
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        try:
            if error_type is None:
                self._finish()
        finally:
            self._discard()

    def add_docs(self, docs: Docs) -> None:
        version = docs.release.version
        if version in self._versions or len(self._versions) == MAX_RELEASES:
            raise InvalidArgumentError(
                f"Cannot add version {version}: an index holds each version once, and at most {MAX_RELEASES}."
            )
        release = len(self._versions)
        self._versions.append(version)
        with self._writing():
            self._connection.execute(
                "INSERT INTO releases VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (release, *dataclasses.astuple(docs.release)),
            )
            for page in docs.pages:
                self._add_page(page, release)
            self._search.end_release()

    def add_symbols(self, symbols: Iterable[Symbol], subject: str | None = None) -> None:
        """Adds to the account of names. `subject` completes "X is not in …" for a name outside it."""
        self._symbols += symbols
        self._subject = subject or self._subject

    def add_news(self, items: Iterable[NewsItem]) -> None:
        """Lists, once and in reading order, the sections that `Index.whats_new` serves."""
        with self._writing():
            write_news(self._connection, items)

    def _write_history(self) -> dict[str, object]:
        spans = {span for symbol in self._symbols for span in (symbol.life.present, symbol.life.absent)}
        versions = sorted(
            set(self._versions).union(*spans), key=lambda version: (release_key(version), version)
        )
        write_symbols(self._connection, self._symbols, versions)
        return {"history": {"versions": versions, "indexed": self._versions, "subject": self._subject}}

    def _add_page(self, page: Page, release: int) -> None:
        first = self._next_entry
        self._next_entry += len(page.entries)
        numbered = list(enumerate(page.entries, first))
        sizes, lasts = _extents(page.entries)
        insert = self._connection.executemany
        insert("INSERT INTO pages VALUES (?, ?, ?)", [(first, release, page.slug)])
        insert(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (
                    id_,
                    first,
                    None if entry.parent is None else first + entry.parent,
                    first + last,
                    entry.anchor,
                    entry.fragment,
                    size,
                    entry.inbound_links,
                    self._content_id(entry),
                )
                for (id_, entry), size, last in zip(numbered, sizes, lasts, strict=True)
            ],
        )
        anchors = {anchor: id_ for id_, entry in numbered for anchor in entry.other_anchors}
        insert(
            "INSERT INTO other_anchors VALUES (?, ?, ?)", [(first, *item) for item in sorted(anchors.items())]
        )
        insert(
            "INSERT OR IGNORE INTO names VALUES (?1, ?2, ?3, ?4, ?5, nullif(?6, ?1))",
            [
                (name.name, release, name.domain, name.role, id_, name.anchor)
                for id_, entry in numbered
                for name in entry.names
            ],
        )
        self._search.add_page(page, release, first)

    def _content_id(self, entry: Entry) -> int:
        head = (entry.kind, entry.title, "\n".join(entry.signatures), entry.summary)
        key = (*head, entry.text, entry.context, entry.index_terms, entry.notes)
        if (content_id := self._content_ids.get(key)) is None:
            content_id = self._content_ids[key] = len(self._content_ids)
            body = _to_json(
                [entry.text, entry.context, entry.index_terms, list(map(_note_fields, entry.notes))]
            )
            self._connection.execute(
                "INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?)", (content_id, *head, deflate(body))
            )
        return content_id

    def _finish(self) -> None:
        if not self._versions:
            raise InvalidArgumentError("An index needs the docs of at least one release: call add_docs.")
        with self._writing():
            settings = {"moved_pages": dict(self._hints.moved_pages), **self._search.finish()}
            settings |= self._write_history()
            self._connection.executemany(
                "INSERT INTO settings VALUES (?, ?)",
                [(key, _to_json(value)) for key, value in settings.items()],
            )
            self._connection.execute("COMMIT")
            self._connection.close()
            with Index.open(self._draft) as index:
                if problems := index.verify(thorough=False):
                    raise IndexWriteError(f"The new index failed its check: {problems[0]}")
            with self._draft.open("rb+") as file:
                os.fsync(file.fileno())
            self._replace()

    def _replace(self) -> None:
        """Windows cannot replace a file that is open. Servers there close it between calls."""
        deadline = time.monotonic() + _REPLACE_SECONDS
        while True:
            try:
                self._draft.replace(self.path)
            except PermissionError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.005)
            else:
                return

    def _discard(self) -> None:
        self._connection.close()
        self._draft.unlink(missing_ok=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, driver().OperationalError) as error:
            raise IndexWriteError(
                f"Cannot write the index {self.path}: {getattr(error, 'strerror', None) or error}. "
                "Check that its folder is writable and that the disk has room."
            ) from error


def _extents(entries: tuple[Entry, ...]) -> tuple[list[int], list[int]]:
    """For each entry, its size with its descendants, and the position of the last of those."""
    sizes = [len(entry.text) - entry.text.count(CHILD_MARK) for entry in entries]
    lasts = list(range(len(entries)))
    for position in reversed(range(len(entries))):
        if (parent := entries[position].parent) is not None and entries[position].kind != "row":
            sizes[parent] += sizes[position]
            lasts[parent] = max(lasts[parent], lasts[position])
    # Rows come after the whole tree, and count only as the root's descendants.
    lasts[0] = len(entries) - 1
    return sizes, lasts
