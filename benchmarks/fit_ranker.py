"""Fits the ranker's weights to the tuning questions, and prints them for `_search/tuning.py`.

python benchmarks/fit_ranker.py INDEX
"""

import math
import sys
from operator import mul

from docs_index_core import Index
from docs_index_core._search.tuning import WEIGHTS, Signals
from questions import VERSION, Question, load

EPOCHS = 300
SHRINKAGE = 0.02

Candidates = list[tuple[Signals, bool]]


def candidates(index: Index, question: Question) -> Candidates:
    """Each candidate's signals, and whether it is a right answer."""
    store = index._store
    *_, ranked = index._searcher.rank(question.query, [store.release_id(VERSION)], "auto", 5)
    entries = (store.entry(each.entry) for each in ranked)
    return [
        (each.signals, question.accepts(entry.slug, each.anchor or entry.anchor))
        for each, entry in zip(ranked, entries, strict=True)
    ]


def gradient(weights: list[float], questions: list[Candidates]) -> list[float]:
    """Of the log-odds of picking a right answer, where a candidate's odds are e to its score."""
    slopes = [-2 * SHRINKAGE * weight for weight in weights]
    for rows in questions:
        odds = [math.exp(sum(map(mul, weights, signals))) for signals, _ in rows]
        total, right = (
            sum(odds),
            sum(chance for chance, (_, is_right) in zip(odds, rows, strict=True) if is_right),
        )
        pulls = [
            chance * (is_right / right - 1 / total) for chance, (_, is_right) in zip(odds, rows, strict=True)
        ]
        for number, column in enumerate(zip(*(signals for signals, _ in rows), strict=True)):
            slopes[number] += sum(map(mul, pulls, column))
    return slopes


def fit(questions: list[Candidates]) -> Signals:
    """Resilient propagation: each weight's step grows while its slope keeps its sign."""
    weights, steps, before = list(WEIGHTS), [0.1] * len(WEIGHTS), [0.0] * len(WEIGHTS)
    for _ in range(EPOCHS):
        slopes = gradient(weights, questions)
        steps = [
            step * (1.2 if old * new > 0 else 0.5) + 1e-4
            for step, old, new in zip(steps, before, slopes, strict=True)
        ]
        weights = [
            w + math.copysign(step, slope) for w, step, slope in zip(weights, steps, slopes, strict=True)
        ]
        before = slopes
    # The questions are all about one version, so they say nothing of `other_release`.
    return Signals(*(round(weight, 1) for weight in weights))._replace(other_release=WEIGHTS.other_release)


if __name__ == "__main__":
    with Index.open(sys.argv[1]) as opened:
        rows = [candidates(opened, question) for question in load("tuning")]
    print(fit([each for each in rows if any(is_right for _, is_right in each)]))
