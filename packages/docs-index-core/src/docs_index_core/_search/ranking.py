"""Scores candidates against a query, as a weighted sum of a few signals."""

import math
from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass, field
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


@dataclass(slots=True)
class LabelMatch:
    """How a topic's labels match the query."""

    score: float = 0.0
    direction: float = 0.0
    words: dict[str, float] = field(default_factory=dict)
    """How fully they hold each word."""
    phrases: dict[int, float] = field(default_factory=dict)
    """For each phrase, the rarity of the query's words in it."""

    def best_phrases(self, terms: Terms, weights: bytes) -> tuple[float, float]:
        """How closely the best phrase and the next match the query."""
        similarities = [
            rarity / math.sqrt(terms.total * weights[number]) for number, rarity in self.phrases.items()
        ]
        best, second, *_ = *sorted(similarities, reverse=True), 0.0, 0.0
        return best, second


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
    matches = match_labels([each.topic for each in candidates], terms)
    code = query.code_words.intersection(importance)
    ranked: list[Ranked] = []
    for each in candidates:
        labels = matches[each.topic]
        matched = labels.words | dict.fromkeys(each.in_text, 1.0)
        best, second = labels.best_phrases(terms, each.phrase_weights)
        member = each.name.rpartition(".")[2]
        is_typed = member in query.identifiers
        is_exception = bool(each.kinds & EXCEPTION)
        signals = Signals(
            labels=labels.score,
            text=each.text,
            coverage=sum(importance[word] * share for word, share in matched.items()) / total_importance,
            code_coverage=sum(word in matched for word in code) / (len(code) or 1),
            best_phrase=best,
            second_phrase=second,
            direction=labels.direction,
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


def match_labels(topics: list[int], terms: Terms) -> dict[int, LabelMatch]:
    matches = {topic: LabelMatch() for topic in topics}
    for term in terms.known:
        counted: set[int] = set()
        for postings in (term.postings, *term.synonyms):
            is_own = postings is term.postings
            share = 1.0 if is_own else tuning.SYNONYM_SHARE
            for topic, score in postings.scores_of(topics):
                match, first, keys = matches[topic], topic * MAX_PHRASES, postings.phrases
                if is_own:
                    match.score += term.rarity / terms.total * score / MAX_SCORE
                match.words.setdefault(term.word, share)
                start = bisect_left(keys, first)
                phrases, rarity = match.phrases, share * term.rarity
                for key in keys[start : bisect_left(keys, first + MAX_PHRASES, start)]:
                    if key not in counted:
                        counted.add(key)
                        phrases[key - first] = phrases.get(key - first, 0.0) + rarity
    for same_side, other_side in terms.sides:
        agreeing, opposing = dict(same_side.scores_of(topics)), dict(other_side.scores_of(topics))
        for topic in agreeing.keys() | opposing.keys():
            pro, contra = agreeing.get(topic, 0), opposing.get(topic, 0)
            matches[topic].direction += (pro - contra) / (pro + contra + 1) / len(terms.sides)
    return matches
