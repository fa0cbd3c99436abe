"""Scores candidates against a query, as a weighted sum of a few signals."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection
from operator import mul
from typing import NamedTuple

from docs_index_core._search import tuning
from docs_index_core._search.candidates import Candidate
from docs_index_core._search.lexicon import Term, Terms
from docs_index_core._search.query import Query
from docs_index_core._search.tables import EXCEPTION, MAX_PHRASES
from docs_index_core._search.tuning import Signals


class Ranked(NamedTuple):
    score: float
    entry: int
    anchor: str | None
    signals: Signals
    matched: Collection[str]
    """The words of the query that it holds."""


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
    ranked: list[Ranked] = []
    for each in candidates:
        in_labels, phrases = _label_matches(each.topic, terms.known)
        matched = in_labels | dict.fromkeys(each.in_text, 1.0)
        similarities = [
            weight / math.sqrt(terms.total * each.phrase_weights[number])
            for number, weight in phrases.items()
        ]
        best, second, *_ = *sorted(similarities, reverse=True), 0.0, 0.0
        signals = Signals(
            labels=each.labels,
            text=each.text,
            coverage=sum(matched.values()) / (len(terms.known) or 1),
            best_phrase=best,
            second_phrase=second,
            name_match=each.name_match
            * (1 if each.name.rpartition(".")[2] in query.identifiers else tuning.WRONG_CASE_SHARE),
            named=(each.entry in named) * (1 + 3 * each.name_match) / 4,
            prior=each.prior,
            unasked_exception=bool(each.kinds & EXCEPTION) and not is_about_error,
            other_release=each.release != release,
        )
        ranked.append(Ranked(sum(map(mul, weights, signals)), each.entry, each.anchor, signals, matched))
    return sorted(ranked, key=lambda each: (-each.score, each.entry))


def _label_matches(topic: int, terms: tuple[Term, ...]) -> tuple[dict[str, float], dict[int, float]]:
    """How fully a topic's labels hold each word, and how much of the query each of its phrases holds."""
    shares: dict[str, float] = {}
    phrases: dict[int, float] = defaultdict(float)
    first = topic * MAX_PHRASES
    for term in terms:
        counted: set[int] = set()
        for postings in (term.postings, *term.synonyms):
            topics, keys = postings.topics, postings.phrases
            position = bisect_left(topics, topic)
            if position == len(topics) or topics[position] != topic:
                continue
            share = 1.0 if postings is term.postings else tuning.SYNONYM_SHARE
            shares.setdefault(term.word, share)
            start = bisect_left(keys, first)
            for key in keys[start : bisect_left(keys, first + MAX_PHRASES, start)]:
                if key not in counted:
                    counted.add(key)
                    phrases[key - first] += share * term.rarity
    return shares, phrases
