"""Fits the ranker's weights for packages, and the weights that guess a query's package, and prints them.

    python benchmarks/fit_packages.py

Run it in a project that depends on the packages of `questions/packages-tuning.jsonl`, with Python's docs
indexed. Questions about a package that is not installed are left out. An accepted answer is a name's end.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docs_index_builder._providers.installed.indexing.hints import RANKER_WEIGHTS
from docs_index_core._search.tuning import WEIGHTS, Signals
from fit_ranker import Options, fit
from python_docs_mcp_server._search import guessing
from python_docs_mcp_server._session import Session
from questions import VERSION, load

QUESTIONS = Path(__file__).parent / "questions/packages-tuning.jsonl"
PYTHON_SETS = ("tuning", "beginners-tuning")
EVERY = 2
"""Of the questions about Python. That leaves about nine for each one that does not name its package."""


def rankings(session: Session, rows: list[dict[str, Any]]) -> Iterator[Options]:
    for row in rows:
        (source,), _ = session.installed.indexes([session.installed.distribution(row["package"])])
        ranked = source.index._searcher.rank(row["query"], [0], "auto", 5)[3]
        endings = tuple(f".{each}" for each in row["accepted"])
        yield [(each.signals, each.name.endswith(endings)) for each in ranked]


def sources(session: Session, query: str, package: str | None) -> Options:
    """Python, and then each package that would be searched."""
    ready, _ = session.installed.indexes(session.installed.direct)
    python = max((hit.score for hit in session.index.search(query, VERSION).hits), default=0)
    options: Options = [([0.0] * len(guessing.WEIGHTS), package is None)]
    for source, evidence in guessing.likeliest(query, session.index, 0.0, ready, {}):
        if hits := source.index.search(query).hits:
            evidence = evidence._replace(score=hits[0].score, python_score=python)
            options.append((evidence, source.package == package))
    return options


def with_an_answer(choices: Iterator[Options]) -> list[Options]:
    return [options for options in choices if any(is_right for _, is_right in options)]


def main() -> None:
    with Session() as session:
        installed = session.installed.distribution
        rows = [
            row for row in map(json.loads, QUESTIONS.read_text().splitlines()) if installed(row["package"])
        ]
        start = WEIGHTS._replace(**RANKER_WEIGHTS)
        print("RANKER_WEIGHTS =", Signals(*fit(start, with_an_answer(rankings(session, rows))))._asdict())
        asked = [(row["query"], installed(row["package"]).name) for row in rows]
        asked += [(question.query, None) for name in PYTHON_SETS for question in load(name)[::EVERY]]
        choices = with_an_answer(sources(session, *each) for each in asked)
        print("WEIGHTS =", guessing.Evidence(*fit(guessing.WEIGHTS, choices)))


if __name__ == "__main__":
    main()
