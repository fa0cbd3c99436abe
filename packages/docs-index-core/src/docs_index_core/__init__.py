"""Search and read an index of Sphinx documentation, with the standard library alone."""

from typing import TYPE_CHECKING

from docs_index_core._cache import LruCache
from docs_index_core._errors import (
    DocsIndexError,
    FTS5UnavailableError,
    IndexDamagedError,
    IndexFileError,
    IndexFormatError,
    IndexMissingError,
    IndexWriteError,
    InvalidArgumentError,
    NotFoundError,
    RequestError,
    VersionNotIndexedError,
)
from docs_index_core._index import Index
from docs_index_core._lazy import on_first_use
from docs_index_core._model.docs import CHILD_MARK, Docs, Entry, EntryKind, Name, Page, Release
from docs_index_core._model.names import bare_name, package_key
from docs_index_core._model.symbols import Miss
from docs_index_core._model.truncate import Piece, listed, truncate
from docs_index_core._model.version import Version
from docs_index_core._reading.reader import Passage
from docs_index_core._storage.revision import REVISION
from docs_index_core._storage.sqlite import sqlite_version

if TYPE_CHECKING:
    from docs_index_core._changes.comparison import Comparison
    from docs_index_core._changes.whats_new import News, WhatsNew, WhatsNewSection
    from docs_index_core._model.hints import Hints
    from docs_index_core._search.affinity import query_stems
    from docs_index_core._search.languages import query_languages
    from docs_index_core._search.phrasing import is_about_change
    from docs_index_core._search.records import SKIPPED, Hit, SearchKind, SearchResult, check_query
    from docs_index_core._writer import IndexWriter
else:
    __getattr__ = on_first_use(
        {
            "_changes.comparison": ["Comparison"],
            "_changes.whats_new": ["News", "WhatsNew", "WhatsNewSection"],
            "_model.hints": ["Hints"],
            "_search.affinity": ["query_stems"],
            "_search.languages": ["query_languages"],
            "_search.phrasing": ["is_about_change"],
            "_search.records": ["SKIPPED", "Hit", "SearchKind", "SearchResult", "check_query"],
            "_writer": ["IndexWriter"],
        }
    )

__version__ = "0.3.0"

__all__ = [
    "CHILD_MARK",
    "REVISION",
    "SKIPPED",
    "Comparison",
    "Docs",
    "DocsIndexError",
    "Entry",
    "EntryKind",
    "FTS5UnavailableError",
    "Hints",
    "Hit",
    "Index",
    "IndexDamagedError",
    "IndexFileError",
    "IndexFormatError",
    "IndexMissingError",
    "IndexWriteError",
    "IndexWriter",
    "InvalidArgumentError",
    "LruCache",
    "Miss",
    "Name",
    "News",
    "NotFoundError",
    "Page",
    "Passage",
    "Piece",
    "Release",
    "RequestError",
    "SearchKind",
    "SearchResult",
    "Version",
    "VersionNotIndexedError",
    "WhatsNew",
    "WhatsNewSection",
    "bare_name",
    "check_query",
    "is_about_change",
    "listed",
    "package_key",
    "query_languages",
    "query_stems",
    "sqlite_version",
    "truncate",
]
