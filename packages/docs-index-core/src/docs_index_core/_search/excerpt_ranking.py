"""Scores the excerpts of prose against a query, as a weighted sum of a few signals."""

import json
import math
from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from heapq import nlargest
from operator import mul
from typing import NamedTuple

from docs_index_core._search import tuning
from docs_index_core._search.lexicon import Postings, Terms
from docs_index_core._search.query import Query
from docs_index_core._search.ranking import match_labels
from docs_index_core._search.tables import MAX_SCORE, unpack
from docs_index_core._search.tuning import ExcerptSignals
from docs_index_core._storage.database import Database

_BY_TEXT, _OF_A_TOPIC = 40, 6
"""How many excerpts are candidates for their words, and for each topic whose labels fit."""
_LEAD_SHARE = 0.4
_MAX_POSTINGS = 5000
"""The candidates are picked by the rarest words that together are in about this many excerpts."""


class Excerpt(NamedTuple):
    """A row of `excerpts`, and what the release that is searched has for its topic."""

    id: int
    topic: int
    start: int
    stop: int
    size: int
    has_code: bool
    changed_in: str | None
    age: int
    entry_start: int
    entry_stop: int
    page_start: int
    page_stop: int
    releases: int
    entry: int
    anchor: str | None
    phrase_weights: bytes


class RankedExcerpt(NamedTuple):
    score: float
    excerpt: Excerpt
    signals: ExcerptSignals


class _Word(NamedTuple):
    share: float
    """Of the query."""
    postings: Postings
    synonyms: list[Postings]


class ExcerptRanker:
    def __init__(self, database: Database, priors: Sequence[float]) -> None:
        self._database = database
        self._priors = priors

    def rank(
        self, query: Query, terms: Terms, topics: list[int], leads: Mapping[str, float], release: int
    ) -> list[RankedExcerpt]:
        """The best first. `topics` are those whose labels fit best, and `leads` are by stem."""
        words, lead_words = self._words(terms, leads)
        excerpts = self._fetch(_best_by_text([*lead_words, *words.values()]), topics, release)
        labels = match_labels(sorted({each.topic for each in excerpts}), terms)

        @cache
        def scores(start: int, stop: int) -> list[float]:
            """Each word's summed scores in a range of excerpts."""
            return [_total(word.postings, start, stop) for word in words.values()]

        @cache
        def bm25(start: int, stop: int, saturation: float, usual_count: int) -> float:
            damping = saturation * (1 + (stop - start) / usual_count)
            return sum(map(mul, shares, (each / (each + damping) for each in scores(start, stop))))

        shares = [word.share for word in words.values()]
        ranked: list[RankedExcerpt] = []
        for each in excerpts:
            own, in_entry = scores(each.id, each.id + 1), scores(each.entry_start, each.entry_stop)
            label = labels[each.topic]
            best, second = label.best_phrases(terms, each.phrase_weights)
            held = [bool(score) or word in label.words for word, score in zip(words, in_entry, strict=True)]
            lacked = (word for word, is_held in zip(words.values(), held, strict=True) if not is_held)
            is_note, is_change = bool(each.changed_in), each.changed_in is not None
            signals = ExcerptSignals(
                text=sum(map(mul, shares, own)),
                entry=bm25(each.entry_start, each.entry_stop, *tuning.ENTRY_BM25),
                page=bm25(each.page_start, each.page_stop, *tuning.PAGE_BM25),
                coverage=sum(map(mul, shares, held)),
                synonyms=sum(word.share for word in lacked if _has_synonym(word, each)),
                labels=label.score,
                best_phrase=best,
                second_phrase=second,
                lead=max(
                    (word.share * _total(word.postings, each.id, each.id + 1) for word in lead_words),
                    default=0,
                ),
                phrases=math.log(len(each.phrase_weights) or 1),
                prior=self._priors[each.topic],
                code=each.has_code and not query.is_about_fact,
                size=math.log(each.size),
                position=math.log1p(each.id - each.entry_start),
                asked_change=is_change and query.is_about_change,
                unasked_change=is_change and not query.is_about_change,
                note=is_note,
                age=math.log1p(each.age),
                named_release=is_note and query.names_release(each.changed_in or ""),
            )
            ranked.append(RankedExcerpt(sum(map(mul, tuning.EXCERPT_WEIGHTS, signals)), each, signals))
        return sorted(ranked, key=lambda each: (-each.score, each.excerpt.id))

    def _words(self, terms: Terms, leads: Mapping[str, float]) -> tuple[dict[str, _Word], list[_Word]]:
        stems = [stem for term in terms.known for stem in (term.stem, *term.synonym_stems)] + list(leads)
        rows = self._database.query(
            "SELECT * FROM excerpt_postings WHERE stem IN (SELECT value FROM json_each(?))",
            [json.dumps(stems)],
        )
        postings = {stem: Postings(unpack("I", ids), scores) for stem, ids, scores in rows}
        words = {
            term.word: _Word(
                term.rarity / terms.total,
                postings.get(term.stem, Postings()),
                [postings[stem] for stem in term.synonym_stems if stem in postings],
            )
            for term in terms.known
        }
        return words, [
            _Word(chance * _LEAD_SHARE, postings[stem], [])
            for stem, chance in leads.items()
            if stem in postings
        ]

    def _fetch(self, ids: list[int], topics: list[int], release: int) -> list[Excerpt]:
        rows = self._database.query(
            """SELECT excerpts.*, entry, anchor, phrase_weights FROM excerpts
               CROSS JOIN placements ON placements.topic = excerpts.topic AND release = ?1
               CROSS JOIN topics ON topics.id = excerpts.topic
               WHERE releases >> ?1 & 1 AND excerpts.id IN (
                   SELECT value FROM json_each(?2) UNION
                   SELECT excerpts.id FROM json_each(?3) CROSS JOIN excerpts ON topic = value
                   WHERE excerpts.id < entry_start + ?4)""",
            [release, json.dumps(ids), json.dumps(topics), _OF_A_TOPIC],
        )
        return [Excerpt(*row) for row in rows]


def _best_by_text(words: Collection[_Word]) -> list[int]:
    scores: dict[int, float] = {}
    seen = 0
    for share, postings, _ in words:
        if seen and seen + len(postings.ids) > _MAX_POSTINGS:
            break
        seen += len(postings.ids)
        for id_, score in zip(postings.ids, postings.scores, strict=False):
            scores[id_] = scores.get(id_, 0.0) + share * score
    return nlargest(_BY_TEXT, scores, key=scores.__getitem__)


def _total(postings: Postings, start: int, stop: int) -> float:
    first = bisect_left(postings.ids, start)
    return sum(postings.scores[first : bisect_left(postings.ids, stop, first)]) / MAX_SCORE


def _has_synonym(word: _Word, excerpt: Excerpt) -> bool:
    return any(_total(each, excerpt.id, excerpt.id + 1) for each in word.synonyms)
