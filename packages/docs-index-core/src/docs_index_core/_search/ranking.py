"""Scores candidates against a query, as a weighted sum of a few signals."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection
from operator import mul
from typing import NamedTuple

from docs_index_core._search.candidates import Candidate
from docs_index_core._search.lexicon import Term, Terms
from docs_index_core._search.query import Query
from docs_index_core._search.tables import EXCEPTION, MAX_PHRASES


class Signals(NamedTuple):
    """Each is 0 to 1, but for `prior`."""

    labels: float
    """BM25F over the name, title, first sentence, index terms and phrases."""
    text: float
    """BM25 over the whole text, for the query's rarer words."""
    coverage: float
    """How many of the query's words are found anywhere in the entry, synonyms included."""
    best_phrase: float
    """How closely the best single phrase, or the title, matches the query."""
    second_phrase: float
    spelt: float
    """How much of the query spells the end of the name; a little more in the right case."""
    named: float
    """Whether the query gives the entry's full name; more, the less else it says."""
    prior: float
    """How well known the entry is, and how authoritative its page."""
    stray_exception: float
    """Whether it is an exception, whose phrases are error messages, though the query is about no error."""
    elsewhere: float
    """Whether only another release has it."""


WEIGHTS = Signals(
    labels=14.8,
    text=0.3,
    coverage=5.5,
    best_phrase=4.8,
    second_phrase=3.7,
    spelt=2.2,
    named=8.0,
    prior=0.9,
    stray_exception=-2.0,
    elsewhere=-1.5,
)
"""From benchmarks/fit_ranker.py. Its questions say little of `text`, `named` and `elsewhere`,
so those three are chosen."""

_SYNONYM = 0.8
_WRONG_CASE = 0.7


class Ranked(NamedTuple):
    score: float
    entry: int
    anchor: str | None
    signals: Signals
    matched: Collection[str]
    """The words of the query that it holds."""


def rank(
    candidates: list[Candidate], query: Query, terms: Terms, named: Collection[int], release: int
) -> list[Ranked]:
    """The candidates, best first. `named` holds the entries that the query names."""
    is_about_error = query.is_about_error
    ranked: list[Ranked] = []
    for each in candidates:
        in_labels, phrases = _label_matches(each.topic, terms.known)
        matched = in_labels | dict.fromkeys(each.in_text, 1.0)
        likeness = [
            weight / math.sqrt(terms.total * each.phrase_weights[number])
            for number, weight in phrases.items()
        ]
        best, second, *_ = *sorted(likeness, reverse=True), 0.0, 0.0
        signals = Signals(
            labels=each.labels,
            text=each.text,
            coverage=sum(matched.values()) / (len(terms.known) or 1),
            best_phrase=best,
            second_phrase=second,
            spelt=each.spelt * (1 if each.name.rpartition(".")[2] in query.identifiers else _WRONG_CASE),
            named=(each.entry in named) * (1 + 3 * each.spelt) / 4,
            prior=each.prior,
            stray_exception=bool(each.kinds & EXCEPTION) and not is_about_error,
            elsewhere=each.release != release,
        )
        ranked.append(Ranked(sum(map(mul, WEIGHTS, signals)), each.entry, each.anchor, signals, matched))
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
            share = 1.0 if postings is term.postings else _SYNONYM
            shares.setdefault(term.word, share)
            start = bisect_left(keys, first)
            for key in keys[start : bisect_left(keys, first + MAX_PHRASES, start)]:
                if key not in counted:
                    counted.add(key)
                    phrases[key - first] += share * term.rarity
    return shares, phrases
