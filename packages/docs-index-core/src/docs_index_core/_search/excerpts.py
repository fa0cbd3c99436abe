"""Cuts prose into excerpts, and works out at build time how strongly each word points to each.

A guide's section may run for pages, so a question is matched against its excerpts and not the whole.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from sqlite3 import Connection

from docs_index_core._model.docs import Entry, Page, own_text
from docs_index_core._model.truncate import Piece, truncate
from docs_index_core._model.version import Version
from docs_index_core._search.blocks import split_blocks
from docs_index_core._search.equivalents import Equivalents
from docs_index_core._search.tables import MAX_SCORE, ending_key, pack
from docs_index_core._search.words import STOP_WORDS, Stemmer, words

_USUAL_CHARS, _WITH_EXAMPLE_CHARS = 500, 1250
"""Blocks are joined up to the first size, and code joins the text before it up to the second."""
_MAX_CHARS = 1400
"""A longer one, which is a single block, is cut."""
_USUAL_WORDS, _SATURATION, _LENGTH_SHARE = 45, 1.2, 0.75
"""BM25's parameters."""
_TITLE_WEIGHT, _SURROUNDINGS_WEIGHT = 2.0, 0.7
_LINK = re.compile(r"\[([^\[\]\n]{1,300})\]\([^\s()#/]*[#/][^\s()]*\)")
_SNAKE_CASE = re.compile(r"\b[^\W_]++(?:_[^\W_]++)++\b")
# A line that only lists a page or a name.
_POINTER = re.compile(r" *- \[[^\n]*\]\([^\s()]*\)|API: \S+")


def without_links(text: str) -> str:
    """With the words of each link, except in code."""
    parts = text.split("```")
    parts[::2] = (_LINK.sub(r"\1", prose) for prose in parts[::2])
    return "```".join(parts)


def shown_text(excerpt: str) -> Piece:
    return truncate(without_links(excerpt), _MAX_CHARS)


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each excerpt after the heading starts and ends."""
    start = end = 0
    ends_in_code = False
    for block in split_blocks(text):
        if text.startswith("#", block.start) or _POINTER.fullmatch(text, block.start, block.end):
            continue
        limit = _WITH_EXAMPLE_CHARS if block.is_code and not ends_in_code else _USUAL_CHARS
        if end and block.end - start > limit:
            yield start, end
            end = 0
        start, end, ends_in_code = start if end else block.start, block.end, block.is_code
    if end:
        yield start, end


class ExcerptIndex:
    """Gathers the rows of `excerpts` and `excerpt_postings`."""

    def __init__(self, changes: Mapping[str, str], equivalents: Equivalents) -> None:
        self._changes = changes
        self._equivalents = equivalents
        series = {Version(release).numbers[:2] for release in changes.values() if release}
        self._ages = {each: age for age, each in enumerate(sorted(series, reverse=True))}
        self._rows: list[tuple[tuple[int, str], tuple[object, ...]]] = []
        self._words: list[tuple[list[str], dict[str, float]]] = []
        self._releases: dict[tuple[int, str], int] = {}
        """For each topic's text, a bit for each release that has it."""

    def add_page(self, page: Page, topics: Mapping[int, int], release: int) -> None:
        """`topics` are by the entry's position. Releases that agree on a text share its excerpts."""
        added = []
        for position, topic in topics.items():
            key = topic, page.entries[position].text
            if key not in self._releases:
                added += ((key, columns) for columns in self._add_entry(page, page.entries[position]))
            self._releases[key] = self._releases.get(key, 0) | 1 << release
        on_page = len(self._rows), len(self._rows) + len(added)
        self._rows += ((key, (*columns, *on_page)) for key, columns in added)

    def _add_entry(self, page: Page, entry: Entry) -> Iterator[tuple[object, ...]]:
        text, first = own_text(entry.text), len(self._words)
        spans = list(_spans(text))
        parent = page.entries[entry.parent or 0]
        around = self._content(f"{parent.title} {page.entries[0].title} {page.slug}")
        headings = dict.fromkeys(around, _SURROUNDINGS_WEIGHT)
        headings |= dict.fromkeys(self._content(entry.title), _TITLE_WEIGHT)
        release = self._changes.get(f"{page.slug}#{entry.anchor}")
        age = self._ages.get(Version(release or "").numbers[:2], 0)
        for start, end in spans:
            shown = shown_text(text[start:end]).text
            self._words.append((self._content(shown), headings))
            # Line breaks and quotes are escaped in a reply's JSON.
            size = len(shown) + shown.count("\n") + shown.count('"')
            yield start, end, size, "```" in shown, release, age, first, first + len(spans)

    def write(self, connection: Connection) -> dict[str, int]:
        """Returns how many excerpts hold each stem."""
        vocabulary = {word for text, headings in self._words for word in (*text, *headings)}
        with closing(Stemmer()) as stemmer:
            same = self._equivalents.stems
            stems = {word: same.get(stem, stem) for word, stem in stemmer.stems(vocabulary).items()}
        ids: dict[str, list[int]] = defaultdict(list)
        scores: dict[str, bytearray] = defaultdict(bytearray)
        for id_, (text, headings) in enumerate(self._words):
            length = 1 - _LENGTH_SHARE + _LENGTH_SHARE * len(text) / _USUAL_WORDS
            counts = {stem: count / length for stem, count in Counter(map(stems.__getitem__, text)).items()}
            for word, weight in headings.items():
                counts[stems[word]] = counts.get(stems[word], 0) + weight
            for stem, count in counts.items():
                ids[stem].append(id_)
                scores[stem].append(math.ceil(MAX_SCORE * count / (count + _SATURATION)))
        connection.executemany(
            "INSERT INTO excerpts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((id_, key[0], *columns, self._releases[key]) for id_, (key, columns) in enumerate(self._rows)),
        )
        connection.executemany(
            "INSERT INTO excerpt_postings VALUES (?, ?, ?)",
            ((stem, pack("I", ids[stem]), bytes(scores[stem])) for stem in sorted(ids)),
        )
        return {stem: len(each) for stem, each in ids.items()}

    def _content(self, text: str) -> list[str]:
        """Its words, and each `snake_case` name as one word too, as a query has it."""
        names = map(ending_key, _SNAKE_CASE.findall(text)) if "_" in text else ()
        found = words(self._equivalents.in_single_words(text))
        return [word for word in found if word not in STOP_WORDS] + [*filter(str.isascii, names)]
