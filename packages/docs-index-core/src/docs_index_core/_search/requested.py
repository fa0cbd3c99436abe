"""Searches the pages that stay out of an ordinary search, such as a changelog."""

from collections.abc import Callable

from docs_index_core._search import tuning
from docs_index_core._search.passages import Keyword, SplitText
from docs_index_core._search.selection import Choice
from docs_index_core._search.words import fts_phrase
from docs_index_core._storage.store import Store, StoredEntry

_MAX_ENTRIES = 30
"""Each must be unpacked to be scored. In a changelog the first are the newest."""


def requested_choices(
    store: Store,
    split: Callable[[StoredEntry], SplitText],
    words: list[str],
    wanted: list[Keyword],
    release: int,
) -> list[Choice]:
    """Of the first entries that hold every word, those that hold most in one block come first."""
    rows = store.database.query(
        """SELECT entry FROM requested_text CROSS JOIN requested ON id = requested_text.rowid AND release = ?
           WHERE requested_text MATCH ? ORDER BY entry LIMIT ?""",
        [release, " ".join(map(fts_phrase, words)), _MAX_ENTRIES],
    )
    choices = [
        Choice(entry, entry.anchor, tuning.REQUESTED_SCORE * split(entry).best_coverage(wanted))
        for entry in (store.entry(id_) for (id_,) in rows)
    ]
    return sorted(choices, key=lambda choice: -choice.score)
