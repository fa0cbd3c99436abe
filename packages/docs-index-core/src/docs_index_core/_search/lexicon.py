"""Looks a query's words up in the index: their stems, rarity and postings, with typos mended."""

import difflib
import json
import math
import string
from bisect import bisect_left
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from docs_index_core._search.direction import OPPOSITE
from docs_index_core._search.equivalents import Equivalents
from docs_index_core._search.query import Query
from docs_index_core._search.settings import SearchSettings
from docs_index_core._search.tables import unpack
from docs_index_core._search.tuning import INCIDENTAL
from docs_index_core._search.words import LITERAL_MARK, Stemmer, fts_phrase
from docs_index_core._storage.database import Database

MAX_TERMS = 20
"""A longer query is searched by its rarest words."""
_MAX_CORRECTIONS = 3
_CORRECTABLE = range(5, 30)
_LONG_WORD = 8


@dataclass(frozen=True, slots=True)
class Postings:
    ids: Sequence[int] = ()
    """Of topics or of excerpts, in order."""
    scores: bytes = b""
    phrases: Sequence[int] = ()

    def scores_of(self, wanted: Iterable[int]) -> list[tuple[int, int]]:
        """Those of `wanted` that have a score, each with it."""
        topics, last = self.ids, len(self.ids) - 1
        return [
            (topic, self.scores[position])
            for topic in (wanted if topics else ())
            if topics[position := bisect_left(topics, topic, 0, last)] == topic
        ]


@dataclass(frozen=True, slots=True)
class Term:
    word: str
    stem: str
    spellings: tuple[str, ...]
    """The word, or all that are equivalent to it."""
    importance: float
    rarity: float
    """Its importance is multiplied in."""
    body_count: int
    postings: Postings
    synonyms: tuple[Postings, ...]
    synonym_stems: Sequence[str]

    @property
    def is_literal(self) -> bool:
        return self.word.startswith(LITERAL_MARK)

    @property
    def fts_query(self) -> str:
        return " OR ".join(map(fts_phrase, self.spellings))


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
    sides: tuple[tuple[Postings, Postings], ...]
    """For each word of a conversion, the topics that have it on the same side, and on the other."""
    unknown: tuple[str, ...]
    corrections: Mapping[str, str]


class Lexicon:
    def __init__(self, database: Database, settings: SearchSettings) -> None:
        self._database = database
        self._synonyms = settings.synonyms
        self._rare = 0.85 * math.log(1 + settings.topics)
        self._stemmer = Stemmer()
        self.equivalents = Equivalents(settings.equivalents, self._stemmer)

    def look_up(self, query: Query) -> Terms:
        stems = self.stems(chain(query.words, query.joined, *query.parts.values()))
        rows = self._rows(stems.values())
        words = _as_indexed(query, {word for word, stem in stems.items() if stem in rows})
        unknown = [
            word
            for word in words
            if stems[word] not in rows and _is_latin(word) and word not in query.incidental
        ]
        corrections = {word: meant for word in unknown[:_MAX_CORRECTIONS] if (meant := self._correct(word))}
        if corrections:
            stems |= self.stems(corrections.values())
            rows |= self._rows(stems[meant] for meant in corrections.values())
        meant = {word: corrections.get(word, word) for word in words}
        incidental_first = sorted(meant.values(), key=lambda word: word not in query.incidental)
        by_stem = {stems[word]: word for word in incidental_first if stems[word] in rows}
        rarest = sorted(by_stem, key=lambda stem: -rows[stem][0])[:MAX_TERMS]
        sides = {(side, stems[meant[word]]) for side, word in query.sides if word in meant}
        sides = sorted((side, stem) for side, stem in sides if stem in rarest)
        postings = self._postings(
            [other for stem in rarest for other in (stem, *self._synonyms.get(stem, ()))]
            + [side + stem for _, stem in sides for side in OPPOSITE]
        )
        terms = (self._term(by_stem[stem], stem, rows[stem], postings, query) for stem in rarest)
        known = {term.stem: term for term in terms}
        return Terms(
            known=tuple(known.values()),
            total=sum(term.rarity for term in known.values()) or 1.0,
            rare=self._rare,
            rarities={
                word: known[stems[each]].rarity for word, each in meant.items() if stems[each] in known
            },
            sides=tuple((postings[side + stem], postings[OPPOSITE[side] + stem]) for side, stem in sides),
            unknown=tuple(word for word in unknown if word not in corrections),
            corrections=corrections,
        )

    def close(self) -> None:
        self._stemmer.close()

    def _term(
        self, word: str, stem: str, row: tuple[float, int], postings: Mapping[str, Postings], query: Query
    ) -> Term:
        rarity, body_count = row
        importance = INCIDENTAL if word in query.incidental else 1.0
        synonyms = self._synonyms.get(stem, ())
        spellings = self.equivalents.spellings.get(stem, (word,))
        if word in query.joined:
            # Only labels have such a name as one word. In the full text it is a phrase, and a rare one.
            spellings, body_count = (" ".join(query.joined[word]),), 1
        return Term(
            word=word,
            stem=stem,
            spellings=spellings,
            importance=importance,
            rarity=rarity * importance,
            body_count=body_count,
            postings=postings[stem],
            synonyms=tuple(postings[other] for other in synonyms),
            synonym_stems=synonyms,
        )

    def stems(self, words: Iterable[str]) -> dict[str, str]:
        same = self.equivalents.stems
        return {word: same.get(stem, stem) for word, stem in self._stemmer.stems(words).items()}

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
        return dict.fromkeys(stems, Postings()) | {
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


def _as_indexed(query: Query, known: Container[str]) -> list[str]:
    """The query's words, with each `snake_case` or `CamelCase` name whole if it is known, else in parts."""
    words = [word for word in query.joined if word in known]
    replaced = {part for word in words for part in query.joined[word]}
    for word in query.words:
        if word not in replaced:
            words += [word] if word in known else query.parts.get(word, [word])
    return words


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
