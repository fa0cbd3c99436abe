"""What goes into a search, and what comes out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from docs_index_core import SKIPPED, Hit, SearchKind, SearchResult, truncate

_EXAMPLE = re.compile(r"^```(?:python|pycon)\n(?:(?!```).*\n)+```$", re.MULTILINE)
_MAX_UNKNOWN_WORDS = 5
_MIN_SHARE_OF_BEST = 0.15
"""Beside the best source's hits, another's must score this share of the first."""


class Question(NamedTuple):
    text: str
    kind: SearchKind
    max_results: int
    python: str | None
    """The version of Python that the call named."""
    room: int | None = None
    """The characters that one index's hits may take, if not the usual."""


@dataclass(frozen=True)
class Answer:
    """What one source of docs gives, or several together."""

    found: tuple[Hit, ...] = ()
    notes: tuple[str, ...] = ()
    """About the query. When sources are merged, only the best one's count."""
    caveats: tuple[str, ...] = ()
    """About the docs, such as their version. They count whenever a hit of theirs is shown."""
    is_settled: bool = False
    """Whether the query is about a name that these docs know, or once knew."""

    @property
    def score(self) -> float:
        return self.found[0].score if self.found else 0.0

    def has_name(self, ending: str) -> bool:
        """Whether a hit's dotted name ends with these parts."""
        return any(f".{each.title}".endswith(f".{ending}") for each in self.found)

    def weighted(self, chance: float) -> "Answer":
        """With scores that allow for the chance that the query is about this source."""
        found = (replace(hit, score=round(hit.score * chance, 2)) for hit in self.found)
        return replace(self, found=tuple(found))

    def with_notes(self, *notes: str | None) -> "Answer":
        return replace(self, notes=(*filter(None, notes), *self.notes))


def merged(answers: Iterable[Answer], limit: int) -> Answer:
    """The best hits of all. On a tie, the earlier answer wins."""
    best, *others = sorted(answers, key=lambda answer: -answer.score)
    bar = best.score * _MIN_SHARE_OF_BEST
    found = [*best.found, *(each for answer in others for each in answer.found if each.score >= bar)]
    found = sorted(found, key=lambda each: -each.score)[:limit] if others else found
    shown = [best, *(answer for answer in others if any(each in found for each in answer.found))]
    return Answer(tuple(found), best.notes, tuple(text for answer in shown for text in answer.caveats))


def shortened(hit: Hit, max_chars: int) -> Hit:
    """With its snippet cut between blocks. Its first example stays, if that takes at most half the room."""
    text = hit.snippet
    if len(text) <= max_chars:
        return hit
    example = _EXAMPLE.search(text)
    is_lost = example and example.end() > max_chars and len(example[0]) <= max_chars / 2
    kept = [example[0], SKIPPED] if example and is_lost else []
    start = truncate(
        text[: example.start()] if example and kept else text, max_chars - len("".join(kept))
    ).text
    snippet = "\n\n".join([start.strip().removesuffix(SKIPPED).rstrip(), SKIPPED, *kept])
    return replace(hit, snippet=snippet, complete=False)


def reading_notes(result: SearchResult) -> list[str]:
    """Where the query was not searched as it was typed."""
    notes = [f"Read {typed} as {meant}." for typed, meant in result.corrections]
    if unknown := result.unknown_words[:_MAX_UNKNOWN_WORDS]:
        notes.append(f"Not understood, so left out: {', '.join(word[:30] for word in unknown)}.")
    if result.name_only:
        notes.append(
            "Only the name matched: the hit documents the symbol and may not answer the whole prompt."
        )
    return notes
