"""Search and read an index of Sphinx documentation, with the standard library alone."""

from docs_index_core._docs import (
    CHILD_MARK,
    Docs,
    Entry,
    EntryKind,
    Name,
    NoteKind,
    Page,
    Release,
    VersionNote,
)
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
from docs_index_core._hints import Hints
from docs_index_core._history.records import (
    Change,
    Life,
    Link,
    Miss,
    Parameter,
    Place,
    Replacement,
    Symbol,
    reached,
    release_key,
)
from docs_index_core._index import Index
from docs_index_core._reading import Passage
from docs_index_core._search.records import Hit, SearchKind, SearchResult
from docs_index_core._sqlite import sqlite_version
from docs_index_core._truncate import Piece, truncate
from docs_index_core._writer import IndexWriter

__version__ = "0.1.0"

__all__ = [
    "CHILD_MARK",
    "Change",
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
    "Life",
    "Link",
    "Miss",
    "Name",
    "NotFoundError",
    "NoteKind",
    "Page",
    "Parameter",
    "Passage",
    "Piece",
    "Place",
    "Release",
    "Replacement",
    "RequestError",
    "SearchKind",
    "SearchResult",
    "Symbol",
    "VersionNotIndexedError",
    "VersionNote",
    "reached",
    "release_key",
    "sqlite_version",
    "truncate",
]
