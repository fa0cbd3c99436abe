"""The records of a symbol's life, for tools that check code and for builders that write the account."""

from docs_index_core._history import History
from docs_index_core._history.lineage import Lineage, arrival, departure
from docs_index_core._history.signatures import SignatureDelta, parameter_names
from docs_index_core._model.docs import NoteKind, NotePosition, VersionNote
from docs_index_core._model.markdown import sentences, strip_markup
from docs_index_core._model.symbols import (
    Change,
    Life,
    Link,
    NewsItem,
    NewsKind,
    Parameter,
    Place,
    Replacement,
    Symbol,
    SymbolKind,
)

__all__ = [
    "Change",
    "History",
    "Life",
    "Lineage",
    "Link",
    "NewsItem",
    "NewsKind",
    "NoteKind",
    "NotePosition",
    "Parameter",
    "Place",
    "Replacement",
    "SignatureDelta",
    "Symbol",
    "SymbolKind",
    "VersionNote",
    "arrival",
    "departure",
    "parameter_names",
    "sentences",
    "strip_markup",
]
