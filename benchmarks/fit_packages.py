"""Fits the ranker's weights for installed packages, and prints them for the provider's `hints.py`.

    python benchmarks/fit_packages.py

Run it in a project that depends on the packages of `questions/packages-tuning.jsonl`.
Questions about a package that is not installed are left out. An accepted answer is a name's end.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docs_index_builder._providers.package.hints import RANKER_WEIGHTS
from docs_index_core._search.tuning import WEIGHTS, Signals
from fit_ranker import Options, fit
from python_docs_mcp_server._session import Session

QUESTIONS = Path(__file__).parent / "questions/packages-tuning.jsonl"


def rankings(session: Session, rows: list[dict[str, Any]]) -> Iterator[Options]:
    for row in rows:
        (docset,), _ = session.packages.prepare([session.packages.find(row["package"])])
        searcher = docset.api_index.index._searcher
        ranked = searcher.rank(*searcher.read(row["query"], [0]), [0], "auto", 5)
        endings = tuple(f".{each}" for each in row["accepted"])
        yield [(each.signals, each.name.endswith(endings)) for each in ranked]


def with_an_answer(choices: Iterator[Options]) -> list[Options]:
    return [options for options in choices if any(is_right for _, is_right in options)]


def main() -> None:
    with Session() as session:
        installed = session.packages.distribution
        rows = [
            row for row in map(json.loads, QUESTIONS.read_text().splitlines()) if installed(row["package"])
        ]
        start = WEIGHTS._replace(**RANKER_WEIGHTS)
        print("RANKER_WEIGHTS =", Signals(*fit(start, with_an_answer(rankings(session, rows))))._asdict())


if __name__ == "__main__":
    main()
