"""Turns the ranker's scores into the chance that each hit is right."""

import math
from operator import mul

from docs_index_core._search.lexicon import Terms
from docs_index_core._search.query import Query
from docs_index_core._search.ranking import Ranked
from docs_index_core._search.tuning import CALIBRATION, Evidence

_LEAST_ODDS = 0.002
"""Added to the odds against a hit, since the right answer may be none of the candidates."""


def evidence(ranked: list[Ranked], query: Query, terms: Terms) -> list[Evidence]:
    """Only `lead` differs between the hits, so their chances keep their order."""
    if not ranked:
        return []
    best = ranked[0]
    odds = [math.exp(each.score - best.score) for each in ranked]
    total = sum(odds)
    held = matched_rarity(best, terms) / (terms.total + unknown_rarity(query, terms))
    return [
        Evidence(
            lead=each.score - best.score - math.log(total - own + _LEAST_ODDS),
            understood=held,
            labels=best.signals.labels,
            best_phrase=best.signals.best_phrase,
            constant=1.0,
        )
        for each, own in zip(ranked, odds, strict=True)
    ]


def chance(evidence: Evidence) -> float:
    log_odds = sum(map(mul, CALIBRATION, evidence))
    return (1 + math.tanh(log_odds / 2)) / 2


def understood(query: Query, terms: Terms) -> float:
    """The share of the query whose words the docs have."""
    return terms.total / (terms.total + unknown_rarity(query, terms))


def matched_rarity(ranked: Ranked, terms: Terms) -> float:
    return sum(term.rarity for term in terms.known if term.word in ranked.matched)


def unknown_rarity(query: Query, terms: Terms) -> float:
    """The weight of the words that the docs lack. An error message is full of the user's own names."""
    if query.is_error:
        return 0.0
    # A single character that no glossary has is most often an ending.
    untranslated = sum(len(part) > 1 for part in query.untranslated)
    return terms.rare * (len(terms.unknown) + untranslated + len(terms.corrections) / 2)
