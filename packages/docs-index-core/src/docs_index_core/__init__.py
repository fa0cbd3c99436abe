"""Search and read an index of Sphinx documentation, with the standard library alone."""

from docs_index_core._docs import (
    CHILD_MARK,
    Docs,
    Entry,
    EntryKind,
    Name,
    NoteKind,
    NotePosition,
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
from docs_index_core._history import History
from docs_index_core._history.comparison import Comparison
from docs_index_core._history.lineage import Lineage, arrival, departure
from docs_index_core._history.markup import sentences, strip_markup
from docs_index_core._history.news import News, NewsSection
from docs_index_core._history.records import (
    Change,
    Life,
    Link,
    Miss,
    NewsItem,
    NewsKind,
    Parameter,
    Place,
    Replacement,
    Symbol,
    SymbolKind,
    reached,
    release_key,
)
from docs_index_core._history.signatures import SignatureDelta, parameter_names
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
    "Comparison",
    "Docs",
    "DocsIndexError",
    "Entry",
    "EntryKind",
    "FTS5UnavailableError",
    "Hints",
    "History",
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
    "Lineage",
    "Link",
    "Miss",
    "Name",
    "News",
    "NewsItem",
    "NewsKind",
    "NewsSection",
    "NotFoundError",
    "NoteKind",
    "NotePosition",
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
    "SignatureDelta",
    "Symbol",
    "SymbolKind",
    "VersionNotIndexedError",
    "VersionNote",
    "arrival",
    "departure",
    "parameter_names",
    "reached",
    "release_key",
    "sentences",
    "sqlite_version",
    "strip_markup",
    "truncate",
]
