"""Scores the excerpts of prose against a query, as a weighted sum of a few signals."""

import json
import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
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
"""What a sure lead counts in picking candidates, beside the whole query."""
_PAGE_SATURATION, _USUAL_PAGE = 0.6, 20
"""BM25's parameters for a page, whose length is in excerpts."""
_MAX_POSTINGS = 3500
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


class ExcerptRanker:
    def __init__(self, database: Database, priors: Sequence[float]) -> None:
        self._database = database
        self._priors = priors

    def rank(
        self, query: Query, terms: Terms, topics: list[int], leads: Mapping[str, float], release: int
    ) -> list[RankedExcerpt]:
        """The best first. `topics` are those whose labels fit best, and `leads` are by stem."""
        postings = self._postings([*(term.stem for term in terms.known), *leads])
        words = [_Word(term.rarity / terms.total, postings[term.stem]) for term in terms.known]
        names = [_Word(chance * _LEAD_SHARE, postings[stem]) for stem, chance in leads.items()]
        excerpts = self._fetch(_best_by_text([*words, *names]), topics, release)
        ids = [each.id for each in excerpts]
        in_text, in_names = _weighted_scores(words, ids), _weighted_scores(names, ids)
        labels = match_labels(sorted({each.topic for each in excerpts}), terms)

        @cache
        def coverage(topic: int, start: int, stop: int) -> float:
            held = zip(words, (term.word in labels[topic].words for term in terms.known), strict=True)
            return sum(
                word.share for word, is_label in held if is_label or _total(word.postings, start, stop)
            )

        @cache
        def page_score(start: int, stop: int) -> float:
            damping = _PAGE_SATURATION * (1 + (stop - start) / _USUAL_PAGE)
            totals = ((word.share, _total(word.postings, start, stop)) for word in words)
            return sum(share * total / (total + damping) for share, total in totals)

        # The example in a note on a change is as likely the old way as the new.
        is_task = not (query.is_about_fact or query.is_about_change)
        code_words = [
            word for word, term in zip(words, terms.known, strict=True) if term.word in query.code_words
        ]
        in_code_words = _weighted_scores(code_words, ids)
        ranked: list[RankedExcerpt] = []
        for each in excerpts:
            is_change = each.changed_in is not None
            signals = ExcerptSignals(
                text=sum(in_text[each.id]),
                page=page_score(each.page_start, each.page_stop),
                coverage=coverage(each.topic, each.entry_start, each.entry_stop),
                code_coverage=len(in_code_words[each.id]) / (len(code_words) or 1),
                labels=labels[each.topic].score,
                best_phrase=labels[each.topic].best_phrases(terms, each.phrase_weights)[0],
                lead=max(in_names[each.id], default=0.0),
                phrases=math.log(len(each.phrase_weights) or 1),
                prior=self._priors[each.topic],
                code=each.has_code and is_task,
                size=math.log(each.size),
                position=math.log1p(each.id - each.entry_start),
                asked_change=is_change and query.is_about_change,
                unasked_change=is_change and not query.is_about_change,
                age=math.log1p(each.age),
                named_release=query.names_release(each.changed_in or ""),
            )
            ranked.append(RankedExcerpt(sum(map(mul, tuning.EXCERPT_WEIGHTS, signals)), each, signals))
        return sorted(ranked, key=lambda each: (-each.score, each.excerpt.id))

    def _postings(self, stems: list[str]) -> dict[str, Postings]:
        sql = "SELECT * FROM excerpt_postings WHERE stem IN (SELECT value FROM json_each(?))"
        rows = self._database.query(sql, [json.dumps(stems)])
        return dict.fromkeys(stems, Postings()) | {
            stem: Postings(unpack("I", ids), scores) for stem, ids, scores in rows
        }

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


def _best_by_text(words: list[_Word]) -> list[int]:
    scores: dict[int, float] = {}
    seen = 0
    for share, postings in sorted(words, key=lambda word: len(word.postings.ids)):
        if seen and seen + len(postings.ids) > _MAX_POSTINGS:
            break
        seen += len(postings.ids)
        for id_, score in zip(postings.ids, postings.scores, strict=False):
            scores[id_] = scores.get(id_, 0.0) + share * score
    return nlargest(_BY_TEXT, scores, key=scores.__getitem__)


def _total(postings: Postings, start: int, stop: int) -> float:
    first = bisect_left(postings.ids, start)
    return sum(postings.scores[first : bisect_left(postings.ids, stop, first)]) / MAX_SCORE


def _weighted_scores(words: list[_Word], ids: list[int]) -> dict[int, list[float]]:
    """For each of these excerpts, the score of each word that it holds."""
    found: dict[int, list[float]] = {id_: [] for id_ in ids}
    for share, postings in words:
        for id_, score in postings.scores_of(ids):
            found[id_].append(share * score / MAX_SCORE)
    return found
