"""What is known of each name in each version, for tools that check code and for builders."""

from typing import TYPE_CHECKING

from docs_index_core._history import History
from docs_index_core._history.calls import enforced_signature
from docs_index_core._history.resolver import NameResolver, added_in, removed_in
from docs_index_core._history.signatures import SignatureDelta, parameter_names
from docs_index_core._history.source import SymbolSource
from docs_index_core._history.spelling import spelt_like
from docs_index_core._lazy import on_first_use
from docs_index_core._model.docs import NoteKind, NotePosition, VersionNote
from docs_index_core._model.markdown import sentences, strip_links, strip_markup
from docs_index_core._model.symbols import (
    Change,
    HistorySettings,
    Lifespan,
    Member,
    Parameter,
    Place,
    Relation,
    Replacement,
    Symbol,
    SymbolKind,
    WhatsNewHeading,
    WhatsNewKind,
)

if TYPE_CHECKING:
    from docs_index_core._changes.comparison import compare
    from docs_index_core._changes.release_notes import kind_of_change
else:
    __getattr__ = on_first_use(
        {
            "_changes.comparison": ["compare"],
            "_changes.release_notes": ["kind_of_change"],
        }
    )

__all__ = [
    "Change",
    "History",
    "HistorySettings",
    "Lifespan",
    "Member",
    "NameResolver",
    "NoteKind",
    "NotePosition",
    "Parameter",
    "Place",
    "Relation",
    "Replacement",
    "SignatureDelta",
    "Symbol",
    "SymbolKind",
    "SymbolSource",
    "VersionNote",
    "WhatsNewHeading",
    "WhatsNewKind",
    "added_in",
    "compare",
    "enforced_signature",
    "kind_of_change",
    "parameter_names",
    "removed_in",
    "sentences",
    "spelt_like",
    "strip_links",
    "strip_markup",
]
