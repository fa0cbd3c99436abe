"""Guesses from its words which docs a query is about, when it names no package."""

import math
from collections.abc import Mapping, Sequence
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

from docs_index_core import Index

if TYPE_CHECKING:
    from python_docs_mcp_server._packages import PackageIndex

SURE_SCORE = 0.85
"""If Python's docs score this, no package is searched."""
FAIR_SCORE = 0.4
"""If they score this, no package that is still being indexed is waited for."""
_MAX_SEARCHED = 2
_MIN_LOG_ODDS = -5.0


class Evidence(NamedTuple):
    """What tells the odds that a query is about a package and not about Python."""

    affinity: float
    """How much better its words fit the package's docs than Python's."""
    hinted: float
    """Whether the package's name is among them."""
    as_a_tool: float
    score: float
    python_score: float
    constant: float


WEIGHTS = Evidence(affinity=0.36, hinted=2.0, as_a_tool=2.5, score=7.9, python_score=-6.6, constant=-3.5)
"""The weights of a logistic regression, from benchmarks/fit_packages.py."""


class Guess(NamedTuple):
    source: "PackageIndex"
    evidence: Evidence


def likeliest(
    python: Index, sources: Sequence["PackageIndex"], stems: Sequence[str], hinted: Mapping[str, bool]
) -> list[Guess]:
    """The few packages that are worth searching. Their scores are not known yet, and count as even."""
    baseline = python.affinity(stems)
    guesses = [
        Guess(
            source,
            Evidence(
                affinity=source.index.affinity(stems) - baseline,
                hinted=source.package in hinted,
                as_a_tool=hinted.get(source.package, False),
                score=0.5,
                python_score=0.5,
                constant=1.0,
            ),
        )
        for source in sources
    ]
    guesses.sort(key=lambda guess: -_log_odds(guess.evidence))
    return [guess for guess in guesses[:_MAX_SEARCHED] if _log_odds(guess.evidence) >= _MIN_LOG_ODDS]


def chances(python_score: float, guesses: Sequence[Guess], scores: Sequence[float]) -> list[float]:
    """For Python and then for each guess, the chance that the query is about it."""
    log_odds = [0.0] + [
        _log_odds(guess.evidence._replace(score=score, python_score=python_score)) if score else -math.inf
        for guess, score in zip(guesses, scores, strict=True)
    ]
    odds = [math.exp(each - max(log_odds)) for each in log_odds]
    return [each / sum(odds) for each in odds]


def _log_odds(evidence: Evidence) -> float:
    return sum(map(mul, WEIGHTS, evidence))
