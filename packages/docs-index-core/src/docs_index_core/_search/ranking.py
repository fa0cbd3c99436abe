"""Scores candidates against a query, as a weighted sum of a few signals."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection
from operator import mul
from typing import NamedTuple

from docs_index_core._search import tuning
from docs_index_core._search.candidates import Candidate
from docs_index_core._search.lexicon import Terms
from docs_index_core._search.query import Query
from docs_index_core._search.tables import EXCEPTION, MAX_PHRASES, MAX_SCORE, SECTION
from docs_index_core._search.tuning import Signals


class Ranked(NamedTuple):
    score: float
    entry: int
    anchor: str | None
    name: str
    is_exception: bool
    signals: Signals
    matched: Collection[str]
    """The words of the query that it holds."""


class _LabelMatch(NamedTuple):
    score: float
    words: dict[str, float]
    """How fully the labels hold each word of the query."""
    phrases: dict[int, float]
    """For each phrase, the rarity of the query's words in it."""


def rank(
    candidates: list[Candidate],
    query: Query,
    terms: Terms,
    named: Collection[int],
    release: int,
    weights: Signals,
) -> list[Ranked]:
    """The candidates, best first. `named` holds the entries that the query names."""
    is_about_error = query.is_about_error
    importance = {term.word: term.importance for term in terms.known}
    total_importance = sum(importance.values()) or 1.0
    ranked: list[Ranked] = []
    for each in candidates:
        labels = _match_labels(each.topic, terms)
        matched = labels.words | dict.fromkeys(each.in_text, 1.0)
        similarities = [
            rarity / math.sqrt(terms.total * each.phrase_weights[number])
            for number, rarity in labels.phrases.items()
        ]
        best, second, *_ = *sorted(similarities, reverse=True), 0.0, 0.0
        member = each.name.rpartition(".")[2]
        is_typed = member in query.identifiers
        is_exception = bool(each.kinds & EXCEPTION)
        signals = Signals(
            labels=labels.score,
            text=each.text,
            coverage=sum(importance[word] * share for word, share in matched.items()) / total_importance,
            best_phrase=best,
            second_phrase=second,
            direction=_direction(each.topic, terms),
            name_match=each.name_match * (1 if is_typed else tuning.WRONG_CASE_SHARE),
            named=(each.entry in named) * (1 + 3 * each.name_match) / 4,
            prior=each.prior,
            section=not each.name,
            module=bool(each.name and each.kinds & SECTION),
            unasked_constant=member.isupper() and not is_typed,
            unasked_exception=is_exception and not is_about_error,
            other_release=each.release != release,
        )
        score = sum(map(mul, weights, signals))
        ranked.append(Ranked(score, each.entry, each.anchor, each.name, is_exception, signals, matched))
    return sorted(ranked, key=lambda each: (-each.score, each.entry))


def _match_labels(topic: int, terms: Terms) -> _LabelMatch:
    shares: dict[str, float] = {}
    phrases: dict[int, float] = defaultdict(float)
    score = 0.0
    first = topic * MAX_PHRASES
    for term in terms.known:
        counted: set[int] = set()
        for postings in (term.postings, *term.synonyms):
            if not (points := postings.score(topic)):
                continue
            is_own = postings is term.postings
            share = 1.0 if is_own else tuning.SYNONYM_SHARE
            score += term.rarity * points / MAX_SCORE if is_own else 0
            shares.setdefault(term.word, share)
            keys = postings.phrases
            start = bisect_left(keys, first)
            for key in keys[start : bisect_left(keys, first + MAX_PHRASES, start)]:
                if key not in counted:
                    counted.add(key)
                    phrases[key - first] += share * term.rarity
    return _LabelMatch(score / terms.total, shares, phrases)


def _direction(topic: int, terms: Terms) -> float:
    balance = 0.0
    for same_side, other_side in terms.sides:
        agreeing, opposing = same_side.score(topic), other_side.score(topic)
        balance += (agreeing - opposing) / (agreeing + opposing + 1)
    return balance / (len(terms.sides) or 1)
