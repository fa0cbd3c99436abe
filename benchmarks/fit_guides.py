"""Fits the weights for the excerpts of guides, and prints them for `_search/tuning.py`.

    python benchmarks/fit_guides.py

Run it in a project that has the packages of `questions/guides-tuning.jsonl`, with their guides. Questions
about others are left out.
"""

import json
import re
from pathlib import Path
from typing import Any

from docs_index_core import Index
from docs_index_core._model.docs import own_text
from docs_index_core._search.tuning import EXCERPT_WEIGHTS, ExcerptSignals
from fit_ranker import Options, fit
from python_docs_mcp_server._search.guides import leads_of
from python_docs_mcp_server._session import Session
from questions import Question

QUESTIONS = Path(__file__).parent / "questions/guides-tuning.jsonl"


def query_of(row: dict[str, Any]) -> str:
    """Without the package's name, as the server hands it on."""
    return re.sub(rf"(?i)\b{re.escape(row.get('called', row['package']))}\b(?!\.\w)", " ", row["query"])


def options(index: Index, leads: dict[str, float], row: dict[str, Any]) -> Options:
    """A release note is right only about a change."""
    question = Question(row["category"], row["query"], frozenset(), row["says"])
    searcher, store = index._searcher, index._store
    query, terms, _ = searcher.read(query_of(row), [0])
    found: Options = []
    for _, excerpt, signals in searcher.rank_excerpts(query, terms, leads, 0):
        shown = own_text(store.body(store.entry(excerpt.entry)).text)[excerpt.start : excerpt.stop]
        may_answer = question.category in ("change", "error") or not excerpt.changed_in
        found.append((signals, may_answer and question.is_answered_by(shown)))
    return found


def main() -> None:
    choices: list[Options] = []
    with Session() as session:
        for row in map(json.loads, QUESTIONS.read_text("utf-8").splitlines()):
            if (docset := session.packages.find(row["package"])) and (guides := docset.guides.index):
                session.packages.prepare([docset])
                hits = (
                    api.index.search(query_of(row), on_topic=True).hits if (api := docset.api_index) else ()
                )
                choices.append(options(guides.index, leads_of(hits), row))
    answerable = [each for each in choices if any(is_right for _, is_right in each)]
    print("EXCERPT_WEIGHTS =", ExcerptSignals(*fit(EXCERPT_WEIGHTS, answerable)))


if __name__ == "__main__":
    main()
