"""Fits the ranker's weights and calibration to the tuning questions, and prints them for `_search/tuning.py`.

python benchmarks/fit_ranker.py INDEX
"""

import math
import sys
from collections.abc import Sequence
from operator import mul
from typing import Any

from docs_index_core import Index
from docs_index_core._search.confidence import evidence
from docs_index_core._search.passages import keywords
from docs_index_core._search.tuning import (
    BLOCK_WEIGHTS,
    CALIBRATION,
    SPARE_RESULTS,
    USUAL_RESULTS,
    WEIGHTS,
    BlockSignals,
    Evidence,
    Signals,
)
from questions import TUNING, VERSION, Question, load

CHOSEN = ("named", "unasked_constant", "other_release", "named_release")
"""Signals of which the questions say too little. They keep their weights."""
EPOCHS = 60
SHRINKAGE = 0.02

Options = list[tuple[Sequence[float], bool]]
"""The options of one choice: the features of each, and whether it is right."""


def candidates(index: Index, question: Question) -> list[tuple[Signals, Evidence, bool]]:
    """Nothing for a question that is a name, since the ranker does not decide it."""
    store = index._store
    releases = [store.release_id(VERSION)]
    query, terms, names = index._searcher.read(question.query, releases)
    ranked = index._searcher.rank(query, terms, names, releases, "auto", 5)
    rows = []
    for each, support in zip(ranked, evidence(ranked, query, terms), strict=True):
        entry = store.entry(each.entry)
        rows.append((each.signals, support, question.accepts(entry.slug, each.anchor or entry.anchor)))
    return [] if names.exact or names.titled else rows


def blocks(index: Index, question: Question) -> Options:
    """Those of the best entries, and whether each shows the fact that the question asks for."""
    searcher, releases = index._searcher, [index._store.release_id(VERSION)]
    query, terms, names = searcher.read(question.query, releases)
    ranked = searcher.rank(query, terms, names, releases, "auto", 5)
    options: Options = []
    for each in ranked[:SPARE_RESULTS]:
        text = searcher._split(entry := index._store.entry(each.entry))
        found = text.signals(keywords(terms), entry, each.score - ranked[0].score, is_about_change=False)
        for number, signals in found.items():
            options.append((signals, question.is_answered_by(text.join(text.with_companions(number)))))
    return options


def gradient(weights: list[float], choices: list[Options]) -> list[float]:
    """Of the log-likelihood of picking right options, where an option's odds are e to its score."""
    slopes = [-2 * SHRINKAGE * weight for weight in weights]
    for options in choices:
        odds = [math.exp(sum(map(mul, weights, features))) for features, _ in options]
        total = sum(odds)
        right = sum(own for own, (_, is_right) in zip(odds, options, strict=True) if is_right)
        for own, (features, is_right) in zip(odds, options, strict=True):
            if abs(pull := own * (is_right / right - 1 / total)) > 1e-4:
                slopes = [slope + pull * feature for slope, feature in zip(slopes, features, strict=True)]
    return slopes


def fit(start: Any, choices: list[Options]) -> list[float]:
    """Resilient propagation: each weight's step grows while its slope keeps its sign."""
    weights, steps, before = list(start), [0.1] * len(start), [0.0] * len(start)
    for _ in range(EPOCHS):
        for number, slope in enumerate(gradient(weights, choices)):
            if start._fields[number] not in CHOSEN:
                steps[number] *= 1.2 if slope * before[number] > 0 else 0.5
                weights[number] += math.copysign(steps[number] + 1e-3, slope)
                before[number] = slope
    return [round(weight, 2) for weight in weights]


def main(path: str) -> None:
    questions = [question for name in TUNING for question in load(name)]
    with Index.open(path) as index:
        searches = [candidates(index, question) for question in questions]
        rankings: list[Options] = [
            [(signals, is_right) for signals, _, is_right in rows] for rows in searches
        ]
        weights = Signals(*fit(WEIGHTS, [each for each in rankings if any(right for _, right in each)]))
        print("WEIGHTS =", weights)
        index._searcher._weights = weights
        hits = [row for question in questions for row in candidates(index, question)[:USUAL_RESULTS]]
        passages = [blocks(index, question) for question in questions if question.quotations]
    answerable = [each for each in passages if any(is_right for _, is_right in each)]
    print("BLOCK_WEIGHTS =", BlockSignals(*fit(BLOCK_WEIGHTS, answerable)))
    # Logistic regression is a choice between "right", with the evidence, and "wrong", with none.
    nothing = [0.0] * len(CALIBRATION)
    verdicts: list[Options] = [
        [(support, is_right), (nothing, not is_right)] for _, support, is_right in hits
    ]
    print("CALIBRATION =", Evidence(*fit(CALIBRATION, verdicts)))


if __name__ == "__main__":
    main(sys.argv[1])
