"""The search tables, and how their arrays are packed."""

import re
import sys
import zlib
from array import array
from collections.abc import Callable, Iterable

from docs_index_core._search.words import TOKENIZER

SEARCH_TABLES = f"""
-- A topic is one name or section, through all releases. This says where each release has it.
CREATE TABLE placements (
    topic INTEGER NOT NULL,
    release INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    anchor TEXT,                    -- NULL where it is the entry's own
    body INTEGER NOT NULL,
    PRIMARY KEY (topic, release)
) WITHOUT ROWID;

CREATE TABLE topics (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    phrase_weights BLOB NOT NULL    -- a byte a phrase: the summed rarity of its words
);

-- One array for each trait, indexed by topic, so that thousands of matches are filtered without a join.
CREATE TABLE traits (name TEXT PRIMARY KEY, items BLOB NOT NULL);

-- The words of each topic's labels (name, title, phrases, ...), with their BM25F scores worked out.
-- A stem that is marked as one side of a conversion has counts for scores.
CREATE TABLE terms (
    stem TEXT PRIMARY KEY,
    rarity REAL NOT NULL,
    body_count INTEGER NOT NULL,
    postings INTEGER
) WITHOUT ROWID;
CREATE TABLE postings (
    id INTEGER PRIMARY KEY,
    topics BLOB NOT NULL,
    scores BLOB NOT NULL,           -- a byte a topic
    phrases BLOB NOT NULL           -- topic * 256 + the phrase's number
);

-- Words as they are spelt, for mending typos.
CREATE TABLE words (word TEXT PRIMARY KEY, uses INTEGER NOT NULL) WITHOUT ROWID;

-- Each dotted ending of each name, as `ending_key` spells it.
CREATE TABLE endings (
    ending TEXT NOT NULL,
    topic INTEGER NOT NULL,
    PRIMARY KEY (ending, topic)
) WITHOUT ROWID;

CREATE VIRTUAL TABLE body_text USING fts5(text, content='', tokenize='{TOKENIZER}');
CREATE TABLE bodies (id INTEGER PRIMARY KEY, topic INTEGER NOT NULL, releases INTEGER NOT NULL);

-- Pages that are searched only on request.
CREATE VIRTUAL TABLE requested_text USING fts5(
    text, content='', detail=none, columnsize=0, tokenize='{TOKENIZER}'
);
CREATE TABLE requested (
    id INTEGER NOT NULL,
    release INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    PRIMARY KEY (id, release)
) WITHOUT ROWID;

-- The pieces that prose is cut into, in reading order. Only an index of guides has any.
CREATE TABLE excerpts (
    id INTEGER PRIMARY KEY,
    topic INTEGER NOT NULL,
    start INTEGER NOT NULL,         -- in the entry's own text
    stop INTEGER NOT NULL,
    size INTEGER NOT NULL,          -- as a reply shows it
    has_code INTEGER NOT NULL,
    changed_in TEXT,                -- as in Hints.changes; NULL if it tells of no change
    age INTEGER NOT NULL,           -- how many feature releases have come since
    entry_start INTEGER NOT NULL,   -- the ranges of ids of its entry's excerpts, and of its page's
    entry_stop INTEGER NOT NULL,
    page_start INTEGER NOT NULL,
    page_stop INTEGER NOT NULL,
    releases INTEGER NOT NULL
);
CREATE INDEX excerpts_by_topic ON excerpts (topic);
CREATE TABLE excerpt_postings (stem TEXT PRIMARY KEY, excerpts BLOB NOT NULL, scores BLOB NOT NULL);
"""

SYMBOL, SECTION, HAS_CODE, EXCEPTION = 1, 2, 4, 8
"""Bits of the `kinds` trait."""
TRAITS = {"releases": "Q", "kinds": "B", "priors": "f"}
"""Each trait's array type."""

MAX_PHRASES = 256
MAX_SCORE = 255

_INNER_UNDERSCORE = re.compile(r"(?<=[^\W_])_(?=[^\W_])")


def pack(typecode: str, items: Iterable[float]) -> bytes:
    return _little_endian(array(typecode, items)).tobytes()


def unpack(typecode: str, blob: bytes) -> array:
    return _little_endian(array(typecode, blob))


def arrays_checksum(query: Callable[[str], list[tuple[bytes, ...]]]) -> int:
    """SQLite does not notice damage inside a value."""
    rows = query("SELECT topics, scores, phrases FROM postings") + query("SELECT items FROM traits")
    return zlib.crc32(b"".join(blob if isinstance(blob, bytes) else b"" for row in rows for blob in row))


def ending_key(name: str) -> str:
    """Case and the underscores between words are easily misremembered."""
    return _INNER_UNDERSCORE.sub("", name.lower())


def _little_endian(items: array) -> array:
    if sys.byteorder == "big":
        items.byteswap()
    return items
