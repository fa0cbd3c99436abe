"""Cheap looks at an index's words and names, for choosing among many indexes without searching each."""

import json
from collections.abc import Sequence
from functools import cache

from docs_index_core._search.tables import TRAITS, ending_key, unpack
from docs_index_core._search.translation import translate
from docs_index_core._search.words import STOP_WORDS, Stemmer, whole_words
from docs_index_core._storage.database import Database

_MAX_WORDS = 20
_UNKNOWN_WORD = 12.0
"""The rarity that a word has in docs that lack it."""

_stemmer = cache(Stemmer)


def query_stems(query: str) -> list[str]:
    """The stems of a query's first words, in English and without the stop words."""
    found = dict.fromkeys(word for word in whole_words(translate(query).text) if word not in STOP_WORDS)
    return list(_stemmer().stems(list(found)[:_MAX_WORDS]).values())


def affinity(database: Database, stems: Sequence[str]) -> float:
    """The logarithm of the chance that an entry has these words, if each came by itself."""
    known, rarity = database.row(
        "SELECT count(*), total(rarity) FROM terms WHERE stem IN (SELECT value FROM json_each(?))",
        [json.dumps(list(stems))],
    )
    return -rarity - _UNKNOWN_WORD * (len(set(stems)) - known)


def has_word(database: Database, word: str) -> bool:
    """Whether a name, title, first sentence or phrase has this word."""
    stem = _stemmer().stems([word])[word]
    return bool(database.query("SELECT 1 FROM terms WHERE stem = ? AND postings IS NOT NULL", [stem]))


def names_ending(database: Database, ending: str) -> list[tuple[str, float]]:
    rows = database.query(
        "SELECT name, topic FROM endings JOIN topics ON id = topic WHERE ending = ?", [ending_key(ending)]
    )
    if not (rows := [(name, topic) for name, topic in rows if f".{name}".endswith(f".{ending}")]):
        return []
    priors = unpack(TRAITS["priors"], *database.row("SELECT items FROM traits WHERE name = 'priors'"))
    return [(name, priors[topic]) for name, topic in rows]
