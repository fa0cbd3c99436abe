"""The one normaliser, for indexing and for querying: text to words and literals, and words to stems."""

import re
import threading
from collections.abc import Iterable

from docs_index_core._storage.sqlite import driver

TOKENIZER = "porter unicode61 remove_diacritics 2"

STOP_WORDS = frozenset(
    """
    a about actually am an and any anyone are as at be been being bunch but by can could did do does doing
    easiest etc explain for from had has have he here how i if in into is it its just let like may me
    might must my need needs of on onto or our please possible really shall she should simplest so some
    somebody someone something such supposed tell than thanks that the their them then there these they this
    those to us use used using versus very via vs want wants was way ways we were what whats when where
    whether which who whose why will with would you your
    """.split()  # noqa: SIM905
)

VAGUE_WORDS = frozenset(
    """
    able also another anything best better certain correct correctly easily easy efficient efficiently elegant
    equivalent example fastest following given good help inside know look looks off out over particular
    problem proper properly put question quickly several simple specific specified take thing things
    through try trying up within work working works
    """.split()  # noqa: SIM905
)
"""They say little in a question, though some of the docs' titles and phrases turn on them."""

# Scripts without spaces say nothing to English docs, and must not stick to a name beside them.
_WORD = re.compile(
    r"[A-Za-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u052f]+|[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+"
)
_CONTRACTION = re.compile(r"(?:(?:\bcan|\bwon|n)['’]t|(?<=\w)['’](?:s|re|ll|ve|d|m))\b(?!['’])")
_CASE_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_MIXED_CASE = re.compile(r"(?<![A-Za-z])[A-Za-z][a-z]*[A-Z][A-Za-z]*")
_LITERAL = re.compile(
    r"""
      \(\?[A-Z]?[^\w\s.)]{1,2}                                 # (?>  (?P<
    | %:?[A-Za-z](?![a-z]{2}) | (?<!\w)\\[A-Za-z]\b | ![rsa]\b # %z  \b  !r
    | (?<![\w-])--?[A-Za-z][A-Za-z0-9-]{0,40}                  # -X  --help
    | \b[a-z]-(?=[a-z]{3})                                     # the t- of t-string
    | (?<![\w.])\d\.\d{1,2}(?!\d)                              # 3.12
    | __[a-z][a-z_]{0,30}__
    | \b[a-z]{2,12}\*(?![\w*])                                 # except*
    | (?<![\w.])\.\.\.(?![\w.)])
    | (?<![-+*/%@&|^~<>=!:?])(?!://)[-+*/%@&|^~<>=!:?]{2,3}(?![-+*/%@&|^~<>=!:?])
    | (?<![^\s`'"(])(?:[-+*/%@&|^~<>=!:;\#$_\\](?![^\s`'")]) | [*@](?=[a-z]))
    """,
    re.VERBOSE,
)
_MAY_HAVE_LITERAL = re.compile(r"[-+*/%@&|^~<>=!:;#$_\\?]|\.[\d.]")
"""Much quicker, and most labels are plain words."""
LITERAL_MARK = "\x01"
"""Starts a literal's stem, to keep it apart from the words."""


def whole_words(text: str) -> list[str]:
    lower = text.lower()
    return _WORD.findall(_CONTRACTION.sub(" ", lower) if "'" in lower or "’" in lower else lower)


def case_parts(word: str) -> list[str]:
    """The parts of a `CamelCase` word, in lower case; none for any other word."""
    parts = [] if word[1:].islower() else _CASE_PART.findall(word)
    return [part.lower() for part in parts if len(part) > 1] if len(parts) > 1 else []


def words(text: str) -> list[str]:
    """The lower-case words, and then the parts of those in `CamelCase`."""
    mixed = () if text.islower() else _MIXED_CASE.findall(text)
    return whole_words(text) + [part for word in mixed for part in case_parts(word)]


def literals(text: str) -> list[str]:
    """The operators, options and format codes, which a word tokenizer throws away. Their case counts."""
    found = _LITERAL.findall(text) if _MAY_HAVE_LITERAL.search(text) else ()
    return [LITERAL_MARK + literal for literal in found]


def fts_phrase(word: str) -> str:
    """A word as FTS5 query text. It holds only letters and digits, so within quotes it cannot be syntax."""
    return f'"{word}"'


class Stemmer:
    """Borrows FTS5's stemmer, so that every table of the index agrees on a word's stem."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._connection = driver().connect(":memory:", check_same_thread=False)
        self._connection.executescript(
            f"""CREATE VIRTUAL TABLE words USING fts5(word, content='', columnsize=0, tokenize='{TOKENIZER}');
                CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance);"""
        )

    def stems(self, words: Iterable[str]) -> dict[str, str]:
        """Each word's stem. A literal is its own."""
        stems = {word: word for word in words}
        plain = [word for word in stems if not word.startswith(LITERAL_MARK)]
        with self._lock:
            try:
                self._connection.executemany(
                    "INSERT INTO words (rowid, word) VALUES (?, ?)", enumerate(plain)
                )
                rows = self._connection.execute("SELECT doc, term FROM stems").fetchall()
            finally:
                self._connection.rollback()
        return stems | {plain[number]: stem for number, stem in rows}

    def close(self) -> None:
        self._connection.close()
