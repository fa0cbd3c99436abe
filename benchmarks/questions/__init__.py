"""Search questions with their accepted answers. All are model-written and model-labelled, for Python 3.13.

The ranker's weights are fitted on `tuning`; `held-out` is only ever scored.
"""

import json
from pathlib import Path, PurePosixPath
from typing import NamedTuple

VERSION = "3.13"


class Question(NamedTuple):
    category: str
    query: str
    accepted: frozenset[tuple[str, str]]

    def accepts(self, slug: str, anchor: str | None) -> bool:
        return _place(slug, anchor or "") in self.accepted


def load(name: str | Path) -> list[Question]:
    """A set of this folder by its name, or any file of the same form."""
    path = name if isinstance(name, Path) else Path(__file__).with_name(f"{name}.jsonl")
    return [
        Question(
            row["category"], row["query"], frozenset(_place(*each.split("#")) for each in row["accepted"])
        )
        for row in map(json.loads, path.read_text("utf-8").splitlines())
    ]


def _place(slug: str, anchor: str) -> tuple[str, str]:
    """The folder is left out, since pages move."""
    return PurePosixPath(slug).name.removesuffix(".html"), anchor
