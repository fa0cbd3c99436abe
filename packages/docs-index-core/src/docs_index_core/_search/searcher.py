"""Answers a search: parse, resolve names, look words up, rank, select, write the hits."""

from typing import get_args

from docs_index_core._errors import InvalidArgumentError
from docs_index_core._history import History
from docs_index_core._reading.locator import Locator
from docs_index_core._reading.reader import Reader
from docs_index_core._search.candidates import CandidateFinder, Scope
from docs_index_core._search.hits import HitWriter
from docs_index_core._search.lexicon import Lexicon, Terms
from docs_index_core._search.naming import NameResolver, Names
from docs_index_core._search.query import Query, QueryParser
from docs_index_core._search.ranking import Ranked, rank
from docs_index_core._search.records import (
    MAX_QUERY_CHARS,
    MAX_RESULTS,
    SearchKind,
    SearchResult,
)
from docs_index_core._search.requested import requested_entries
from docs_index_core._search.selection import Choice, Selector, makes_sense
from docs_index_core._search.settings import Settings
from docs_index_core._search.tables import HAS_CODE, SECTION, SYMBOL
from docs_index_core._search.tuning import WEIGHTS
from docs_index_core._search.words import words
from docs_index_core._storage.store import Store

_KINDS = {"symbol": SYMBOL, "section": SECTION, "example": HAS_CODE}


class Searcher:
    def __init__(self, store: Store, reader: Reader, locator: Locator, history: History) -> None:
        settings = Settings(**store.database.setting("search"))
        order = list(store.releases)
        self._nearness = {
            release: sorted(order, key=lambda other: abs(order.index(other) - position))
            for position, release in enumerate(order)
        }
        self._weights = WEIGHTS._replace(**settings.weights)
        self._store = store
        self._locator = locator
        self._hits = HitWriter(store, reader, history)
        self._request_words = frozenset(settings.request_words)
        self._parser = QueryParser(settings)
        self._names = NameResolver(store, locator, history, settings)
        self._finder = CandidateFinder(store.database, self._nearness)
        self._lexicon = Lexicon(store.database, settings.synonyms, settings.topics)

    def close(self) -> None:
        self._lexicon.close()

    def search(
        self, text: str, release: int, kind: SearchKind, max_results: int, all_versions: bool
    ) -> SearchResult:
        _check(text, kind, max_results)
        releases = self._nearness[release] if all_versions else [release]
        query, terms, names, ranked = self.rank(text, releases, kind, max_results)
        if not names.entries and not makes_sense(ranked, query, terms):
            ranked = []
        requested = self._requested(query, release, max_results)
        choices = Selector(self._store, self._locator, release, kind, max_results).select(
            names, requested, ranked, is_error=query.is_error
        )
        # What merely resembles a name that this version lacks is not worth giving whole.
        is_second_best = not names.exact and any(miss.kind == "added-later" for miss in names.misses)
        hits = tuple(
            self._hits.hit(choice, kind, terms.known, may_be_whole=not position and not is_second_best)
            for position, choice in enumerate(choices)
        )
        missed = {word for miss in names.misses for word in words(miss.name)}
        return SearchResult(
            hits=hits,
            misses=tuple(names.misses),
            name_only=bool(choices) and _matched_name_only(choices[0], query, names, ranked),
            corrections=tuple(pair for pair in terms.corrections.items() if hits and pair[0] not in missed),
        )

    def rank(
        self, text: str, releases: list[int], kind: SearchKind, depth: int
    ) -> tuple[Query, Terms, Names, list[Ranked]]:
        query = self._parser.parse(text)
        names = self._names.resolve(query, releases)
        terms = self._lexicon.look_up(query)
        scope = Scope(
            releases[0], sum(1 << each for each in releases), _KINDS.get(kind, SYMBOL | SECTION), depth
        )
        candidates = self._finder.find(query, terms, scope)
        return query, terms, names, rank(candidates, query, terms, names.entries, releases[0], self._weights)

    def _requested(self, query: Query, release: int, limit: int) -> list[int]:
        if self._request_words.isdisjoint(query.words):
            return []
        wanted = [word for word in query.words if word not in self._request_words]
        return requested_entries(self._store.database, wanted, release, limit)


def _check(text: str, kind: str, max_results: int) -> None:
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


def _matched_name_only(first: Choice, query: Query, names: Names, ranked: list[Ranked]) -> bool:
    if names.exact or first.entry.id not in names.entries:
        return False
    in_names = {word for mention in query.mentions for word in words(mention.name)}
    rest = set(query.words) - in_names
    matched = next((each.matched for each in ranked if each.entry == first.entry.id), ())
    return bool(rest) and rest.isdisjoint(matched)
