"""What a search returns."""

from dataclasses import dataclass
from typing import Literal, get_args

from docs_index_core._errors import InvalidArgumentError
from docs_index_core._model.symbols import Lifespan, Miss

SearchKind = Literal["auto", "page", "symbol", "section", "example"]
HitKind = Literal["page", "symbol", "section", "example"]

MAX_QUERY_CHARS = 10_000
MAX_RESULTS = 100
SKIPPED = "[…]"
"""Stands in a snippet, as a block of its own, where text is left out."""


@dataclass(frozen=True, slots=True)
class Hit:
    slug: str
    anchor: str
    title: str
    kind: HitKind
    version: str
    score: float
    """The chance that it answers the query, so hits from several indexes can be merged by it."""
    snippet: str
    complete: bool = False
    """Whether `snippet` is all that reading the entry gives."""
    status: str | None = None
    """One line, for an entry that is not plainly available in every version."""
    life: Lifespan | None = None
    """Which versions have it, if it is a symbol."""
    package: str | None = None
    """Whose docs it is from, for a caller that merges the hits of several indexes to set."""


@dataclass(frozen=True, slots=True)
class SearchResult:
    hits: tuple[Hit, ...]
    misses: tuple[Miss, ...] = ()
    """Why names in the query have no entry."""
    name_only: bool = False
    """Whether the first hit matched a name in the query and none of its other words."""
    corrections: tuple[tuple[str, str], ...] = ()
    """Each word that was read as another."""
    unknown_words: tuple[str, ...] = ()
    """The words that played no part: neither the docs nor a glossary has them."""


def check_query(text: str, kind: str, max_results: int) -> None:
    """Raises `InvalidArgumentError` for what `Index.search` would refuse."""
    if not text.strip():
        raise InvalidArgumentError("The query is empty. Give a name, an error, or a few words for the task.")
    if len(text) > MAX_QUERY_CHARS:
        raise InvalidArgumentError(
            f"The query has {len(text):,} characters; shorten it to {MAX_QUERY_CHARS:,}."
        )
    if kind not in get_args(SearchKind):
        raise InvalidArgumentError(f"kind must be one of {', '.join(get_args(SearchKind))}.")
    if not 1 <= max_results <= MAX_RESULTS:
        raise InvalidArgumentError(f"max_results must be from 1 to {MAX_RESULTS}.")
