"""Searches the pages that stay out of an ordinary search, such as a changelog."""

from collections.abc import Iterable

from docs_index_core._search.words import LITERAL_MARK, fts_phrase
from docs_index_core._storage.database import Database

_MAX_WORDS = 12


def requested_entries(database: Database, words: Iterable[str], release: int, limit: int) -> list[int]:
    """The entries that hold every word, in page order."""
    phrases = [fts_phrase(word) for word in words if not word.startswith(LITERAL_MARK) and word.isascii()]
    if not phrases:
        return []
    rows = database.query(
        """SELECT entry FROM requested_text CROSS JOIN requested ON id = requested_text.rowid AND release = ?
           WHERE requested_text MATCH ? ORDER BY entry LIMIT ?""",
        [release, " ".join(phrases[:_MAX_WORDS]), limit],
    )
    return [entry for (entry,) in rows]
