"""Looks a query's words up in the index: their stems, rarity and postings, with typos mended."""

import difflib
import json
import math
import string
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from docs_index_core._search.query import Query
from docs_index_core._search.tables import unpack
from docs_index_core._search.words import LITERAL_MARK, Stemmer
from docs_index_core._storage.database import Database

MAX_TERMS = 20
"""A longer query is searched by its rarest words."""
_MAX_CORRECTIONS = 3
_CORRECTABLE = range(5, 30)
_LONG_WORD = 8


@dataclass(frozen=True, slots=True)
class Postings:
    topics: Sequence[int]
    scores: bytes
    phrases: Sequence[int]


@dataclass(frozen=True, slots=True)
class Term:
    word: str
    stem: str
    rarity: float
    body_count: int
    postings: Postings
    synonyms: tuple[Postings, ...]

    @property
    def is_literal(self) -> bool:
        return self.word.startswith(LITERAL_MARK)


@dataclass(frozen=True, slots=True)
class Terms:
    known: tuple[Term, ...]
    """The rarest first."""
    total: float
    """Their summed rarity, never zero."""
    rare: float
    """The rarity of a word that only a few topics have, in this index."""
    rarities: Mapping[str, float]
    """By the word as typed."""
    unknown: tuple[str, ...]
    corrections: Mapping[str, str]


class Lexicon:
    def __init__(self, database: Database, synonyms: Mapping[str, Sequence[str]], topics: int) -> None:
        self._database = database
        self._synonyms = synonyms
        self._rare = 0.85 * math.log(1 + topics)
        self._stemmer = Stemmer()

    def look_up(self, query: Query) -> Terms:
        stems = self._stemmer.stems(chain(query.words, query.joined, *query.parts.values()))
        rows = self._rows(stems.values())
        words = [word for word in query.joined if stems[word] in rows]
        replaced = {part for word in words for part in query.joined[word]}
        for word in query.words:
            if word not in replaced:
                words += [word] if stems[word] in rows else query.parts.get(word, [word])
        unknown = [word for word in words if stems[word] not in rows and _is_latin(word)]
        corrections = {word: meant for word in unknown[:_MAX_CORRECTIONS] if (meant := self._correct(word))}
        if corrections:
            stems |= self._stemmer.stems(corrections.values())
            rows |= self._rows(stems[meant] for meant in corrections.values())
        meant = {word: corrections.get(word, word) for word in words}
        by_stem = {stems[word]: word for word in meant.values() if stems[word] in rows}
        rarest = sorted(by_stem, key=lambda stem: -rows[stem][0])[:MAX_TERMS]
        postings = self._postings(
            [other for stem in rarest for other in (stem, *self._synonyms.get(stem, ()))]
        )
        known = tuple(
            Term(
                by_stem[stem],
                stem,
                *rows[stem],
                postings.get(stem) or Postings((), b"", ()),
                tuple(postings[other] for other in self._synonyms.get(stem, ()) if other in postings),
            )
            for stem in rarest
        )
        rarities = {word: rows[stems[each]][0] for word, each in meant.items() if stems[each] in rarest}
        return Terms(
            known,
            sum(term.rarity for term in known) or 1.0,
            self._rare,
            rarities,
            tuple(word for word in unknown if word not in corrections),
            corrections,
        )

    def close(self) -> None:
        self._stemmer.close()

    def _rows(self, stems: Iterable[str]) -> dict[str, tuple[float, int]]:
        rows = self._database.query(
            "SELECT stem, rarity, body_count FROM terms WHERE stem IN (SELECT value FROM json_each(?))",
            [json.dumps(list(stems))],
        )
        return {stem: (rarity, body_count) for stem, rarity, body_count in rows}

    def _postings(self, stems: list[str]) -> dict[str, Postings]:
        rows = self._database.query(
            """SELECT stem, topics, scores, phrases FROM terms JOIN postings ON postings.id = terms.postings
               WHERE stem IN (SELECT value FROM json_each(?))""",
            [json.dumps(stems)],
        )
        return {
            stem: Postings(unpack("I", topics), scores, unpack("I", phrases))
            for stem, topics, scores, phrases in rows
        }

    def _correct(self, word: str) -> str | None:
        """The commonest word that is one slip of a finger away."""
        if len(word) not in _CORRECTABLE:
            return None
        rows = self._database.query(
            "SELECT word FROM json_each(?) CROSS JOIN words ON word = value ORDER BY uses DESC, word LIMIT 1",
            [json.dumps(_one_edit_away(word))],
        )
        return rows[0][0] if rows else self._similar_name(word)

    def _similar_name(self, word: str) -> str | None:
        """A long word may be a name of which only the start is right: `setrecursiondepth`."""
        if len(word) < _LONG_WORD:
            return None
        rows = self._database.query(
            "SELECT ending FROM endings WHERE ending BETWEEN ?1 AND ?1 || 'zz' AND instr(ending, '.') = 0",
            [word[:4]],
        )
        near = difflib.get_close_matches(
            word, {ending for (ending,) in rows}, 1, 0.75 if len(word) > 12 else 0.85
        )
        return near[0] if near and near[0].isalnum() else None


def _is_latin(word: str) -> bool:
    """Numbers, literals and words of other scripts are neither typos nor nonsense."""
    return word.isascii() and word.isalpha()


def _one_edit_away(word: str) -> list[str]:
    """People rarely get the first letter wrong, and allowing it would turn foreign words into ours."""
    splits = [(word[:i], word[i:]) for i in range(1, len(word) + 1)]
    edits = [left + right[1:] for left, right in splits]
    edits += [left + right[1] + right[0] + right[2:] for left, right in splits if len(right) > 1]
    for letter in string.ascii_lowercase:
        edits += [left + letter + rest for left, right in splits for rest in (right, right[1:])]
    return edits
