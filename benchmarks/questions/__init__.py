"""Search questions with their accepted answers. All are model-written and model-labelled, for Python 3.13.

The ranker is fitted on the `TUNING` sets, and the `HELD_OUT` ones are only ever scored. `unanswerable` is
about other projects: it teaches the score to be low when no hit is right.

The `guides` sets are about packages' guides. `guides-held-out` has only packages with no vocabulary, and
`guides-tuning` has as many questions about those again.
"""

import json
import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

VERSION = "3.13"
TUNING = ("tuning", "beginners-tuning", "japanese-tuning", "passages-tuning", "unanswerable")
HELD_OUT = ("held-out", "beginners-held-out", "japanese-held-out", "passages-held-out")


class Question(NamedTuple):
    category: str
    query: str
    accepted: frozenset[tuple[str, str]]
    quotations: tuple[str, ...]
    """For a question about one fact: the docs' words for it."""

    def is_answered_by(self, text: str) -> bool:
        return any(_letters(each) in _letters(text) for each in self.quotations)

    def accepts(self, slug: str, anchor: str | None) -> bool:
        return _place(slug, anchor or "") in self.accepted


def load(name: str | Path) -> list[Question]:
    """A set of this folder by its name, or any file of the same form."""
    path = name if isinstance(name, Path) else Path(__file__).with_name(f"{name}.jsonl")
    return [
        Question(
            row["category"],
            row["query"],
            frozenset(_place(*each.split("#")) for each in row["accepted"]),
            tuple(row.get("says", ())),
        )
        for row in map(json.loads, path.read_text("utf-8").splitlines())
    ]


def _letters(markdown: str) -> str:
    return re.sub(r"\]\([^)\s]*\)|[^a-z0-9]", "", markdown.lower())


def _place(slug: str, anchor: str) -> tuple[str, str]:
    """The folder is left out, since pages move."""
    return PurePosixPath(slug).name.removesuffix(".html"), anchor
