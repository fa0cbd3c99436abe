"""Fits the weights for the excerpts of guides, and prints them for `_search/tuning.py`.

    python benchmarks/fit_guides.py FOLDER

FOLDER holds an index of each package's guides, named as `django.db` is. Questions about others are left out.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

from docs_index_core import Index
from docs_index_core._model.docs import own_text
from docs_index_core._search.tuning import EXCERPT_WEIGHTS, ExcerptSignals
from fit_ranker import Options, fit
from questions import Question

QUESTIONS = Path(__file__).parent / "questions/guides-tuning.jsonl"


def options(index: Index, row: dict[str, Any]) -> Options:
    """The server takes the package's name out of a query. A release note is right only about a change."""
    question = Question(row["category"], row["query"], frozenset(), row["says"])
    text = re.sub(rf"(?i)\b{re.escape(row.get('called', row['package']))}\b(?!\.\w)", " ", question.query)
    searcher, store = index._searcher, index._store
    found: Options = []
    for _, excerpt, signals in searcher.rank_excerpts(*searcher.read(text, [0]), 0):
        shown = own_text(store.body(store.entry(excerpt.entry)).text)[excerpt.start : excerpt.stop]
        may_answer = question.category in ("change", "error") or not excerpt.changed_in
        found.append((signals, may_answer and question.is_answered_by(shown)))
    return found


def main(folder: str) -> None:
    choices: list[Options] = []
    for row in map(json.loads, QUESTIONS.read_text("utf-8").splitlines()):
        if (path := Path(folder, f"{row['package']}.db")).exists():
            with Index.open(path) as index:
                choices.append(options(index, row))
    answerable = [each for each in choices if any(is_right for _, is_right in each)]
    print("EXCERPT_WEIGHTS =", ExcerptSignals(*fit(EXCERPT_WEIGHTS, answerable)))


if __name__ == "__main__":
    main(sys.argv[1])
