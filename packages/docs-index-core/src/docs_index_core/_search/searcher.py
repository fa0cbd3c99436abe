"""Answers a search: reads the query, ranks, and keeps the hits that are worth their tokens."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple, get_args

from docs_index_core._docs import Name
from docs_index_core._errors import InvalidArgumentError
from docs_index_core._history import History
from docs_index_core._locate import Location, Locator
from docs_index_core._reading import Reader
from docs_index_core._search import snippets
from docs_index_core._search.lexicon import Lexicon, Terms
from docs_index_core._search.naming import NameResolver, Naming
from docs_index_core._search.query import Query, QueryParser
from docs_index_core._search.ranking import Ranked, Ranker, Scope
from docs_index_core._search.records import (
    MAX_QUERY_CHARS,
    MAX_RESULTS,
    Hit,
    HitKind,
    SearchKind,
    SearchResult,
)
from docs_index_core._search.requested import requested_entries
from docs_index_core._search.tables import HAS_CODE, SECTION, SYMBOL
from docs_index_core._search.words import words
from docs_index_core._store import Store, StoredEntry
from docs_index_core._truncate import code_blocks

_KINDS = {"symbol": SYMBOL, "section": SECTION, "example": HAS_CODE}
_USUAL_RESULTS = 5
"""Up to this many, unlikely hits are dropped. Whoever asks for more wants them too."""
_LIKELY = 0.004
_CONFIDENT = 0.3
_MAX_COMPLETE = 2600
_HITS_WITH_ITEMS = 3
_LIKELY_BESIDE_ANSWER = 0.03
_UNKNOWN_RARITY = 9.0
_MIN_COVERAGE = 0.55
_AMPLE_EVIDENCE = 13.0


class _Choice(NamedTuple):
    entry: StoredEntry
    anchor: str
    score: float


class Searcher:
    def __init__(self, store: Store, reader: Reader, locator: Locator, history: History) -> None:
        settings = store.database.setting("search")
        order = list(store.releases)
        self._nearness = {
            release: sorted(order, key=lambda other: abs(order.index(other) - position))
            for position, release in enumerate(order)
        }
        self._store = store
        self._reader = reader
        self._history = history
        self._request_words = frozenset(settings["request_words"])
        self._parser = QueryParser(settings["filler_words"], settings["error_patterns"])
        self._names = NameResolver(store, locator, history, settings["name_prefixes"])
        self._ranker = Ranker(store.database, self._nearness)
        self._lexicon = Lexicon(store.database, settings["synonyms"])

    def close(self) -> None:
        self._lexicon.close()

    def search(
        self, text: str, release: int, kind: SearchKind, max_results: int, all_versions: bool
    ) -> SearchResult:
        _check(text, kind, max_results)
        releases = self._nearness[release] if all_versions else [release]
        query, terms, naming, ranked = self.rank(text, releases, kind, max_results)
        ranked = _plausible(ranked, terms, naming)
        leading = [self._named(location, 1.0) for location in naming.leading]
        offered = chain(
            leading,
            self._requested(query, release, max_results),
            self._likely(ranked, bool(leading), max_results),
        )
        promised = [self._named(location, 0.0) for location in naming.promised]
        choices = self._select(offered, promised, kind, max_results)
        hits = tuple(self._hit(choice, position, kind, terms) for position, choice in enumerate(choices))
        missed = {word for miss in naming.misses for word in words(miss.name)}
        return SearchResult(
            hits=hits,
            misses=tuple(naming.misses),
            name_only=bool(choices) and not leading and _matched_name_only(choices[0], query, naming, ranked),
            corrections=tuple(pair for pair in terms.corrections.items() if hits and pair[0] not in missed),
        )

    def rank(
        self, text: str, releases: list[int], kind: SearchKind, depth: int
    ) -> tuple[Query, Terms, Naming, list[Ranked]]:
        query = self._parser.parse(text)
        naming = self._names.resolve(query, releases)
        terms = self._lexicon.look_up(query.words)
        scope = Scope(
            releases[0], sum(1 << each for each in releases), _KINDS.get(kind, SYMBOL | SECTION), depth
        )
        return query, terms, naming, self._ranker.rank(query, terms, naming.entries, scope)

    def _named(self, location: Location, score: float) -> _Choice:
        entry, anchor = location
        return _Choice(entry, anchor or entry.anchor, score)

    def _requested(self, query: Query, release: int, limit: int) -> list[_Choice]:
        if self._request_words.isdisjoint(query.words):
            return []
        wanted = [word for word in query.words if word not in self._request_words]
        entries = map(self._store.entry, requested_entries(self._store.database, wanted, release, limit))
        return [_Choice(entry, entry.anchor, 0.0) for entry in entries]

    def _likely(self, ranked: list[Ranked], is_answered: bool, max_results: int) -> Iterator[_Choice]:
        """The ranked topics, each scored by its share of the odds, down to those too unlikely to show."""
        odds = [math.exp(each.score - ranked[0].score) for each in ranked]
        total = sum(odds)
        floor = 0 if max_results > _USUAL_RESULTS else _LIKELY_BESIDE_ANSWER if is_answered else _LIKELY
        for each, chance in zip(ranked, odds, strict=True):
            if chance / total < floor:
                return
            entry = self._store.entry(each.entry)
            yield _Choice(entry, each.anchor or entry.anchor, chance / total)

    def _select(
        self, offered: Iterable[_Choice], promised: list[_Choice], kind: SearchKind, limit: int
    ) -> list[_Choice]:
        """The best of `offered`, one for each place, with room kept for every promised name."""
        owed = {self._place(each): each for choice in promised if (each := self._as_kind(choice, kind))}
        chosen: dict[object, _Choice] = {}
        for choice in offered:
            if (choice := self._as_kind(choice, kind)) and (place := self._place(choice)) not in chosen:
                if place in owed:
                    chosen[place] = owed.pop(place)._replace(score=choice.score)
                elif len(chosen) + len(owed) < limit:
                    chosen[place] = choice
            if len(chosen) == limit:
                break
        return [*chosen.values(), *owed.values()][:limit]

    @staticmethod
    def _place(choice: _Choice) -> object:
        """A section whose anchor changed between releases is still one place."""
        entry = choice.entry
        return (entry.title, entry.summary) if entry.summary else entry.id

    def _as_kind(self, choice: _Choice, kind: SearchKind) -> _Choice | None:
        entry = choice.entry
        match kind:
            case "page":
                root = self._store.entry(entry.page)
                return _Choice(root, root.anchor, choice.score)
            case "symbol":
                fits = bool(entry.signatures) or entry.anchor.startswith("module-")
            case "section":
                fits = not entry.signatures
            case "example":
                fits = bool(code_blocks(self._own_text(entry)))
            case _:
                fits = True
        return choice if fits else None

    def _hit(self, choice: _Choice, position: int, kind: SearchKind, terms: Terms) -> Hit:
        entry, anchor, score = choice
        whole = (
            self._reader.entry_text(entry) if position == 0 and score >= _CONFIDENT and entry.anchor else ""
        )
        is_complete = 0 < len(whole) <= _MAX_COMPLETE and kind != "example"
        if is_complete:
            snippet = whole
        elif kind == "example":
            snippet = snippets.examples(self._own_text(entry), terms.known)
        else:
            wants_item = position < _HITS_WITH_ITEMS or not entry.summary
            item = wants_item and snippets.matching_item(self._own_text(entry), terms.known, entry.title)
            snippet = snippets.headline(entry, anchor, item or None)
        name = self._name_at(entry, anchor)
        return Hit(
            slug=entry.slug,
            anchor=anchor,
            title=name.name if name and name.domain == "py" and entry.signatures else entry.title,
            kind=_hit_kind(entry, kind),
            version=self._store.releases[entry.release].version,
            score=round(score, 2),
            snippet=snippet,
            complete=is_complete,
            status=name
            and self._history.status(name.name, name.role if name.domain == "std" else name.domain),
        )

    def _name_at(self, entry: StoredEntry, anchor: str) -> Name | None:
        """The inventory item at an anchor. Sphinx makes anchors from names, with a prefix for some kinds."""
        spellings = [
            anchor.removeprefix("module-"),
            anchor.removeprefix("c."),
            entry.title,
            entry.title.partition(" ")[0],
        ]
        for spelling in dict.fromkeys(spellings):
            for name, entry_id in self._store.named(spelling, entry.release):
                if entry_id == entry.id:
                    return name
        return None

    def _own_text(self, entry: StoredEntry) -> str:
        body = self._store.body(entry)
        return f"{body.text}\n\n{body.context}"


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


def _plausible(ranked: list[Ranked], terms: Terms, naming: Naming) -> list[Ranked]:
    """No hits for nonsense: the best topic must hold a fair part of the query, unknown words included."""
    if not ranked or naming.entries:
        return ranked
    known = sum(term.rarity for term in terms.known)
    evidence = max(each.signals.coverage for each in ranked[:_USUAL_RESULTS]) * known
    whole = known + _UNKNOWN_RARITY * len(terms.unknown)
    return ranked if evidence >= min(_MIN_COVERAGE * whole, _AMPLE_EVIDENCE) else []


def _matched_name_only(first: _Choice, query: Query, naming: Naming, ranked: list[Ranked]) -> bool:
    if first.entry.id not in naming.entries:
        return False
    in_names = {word for mention in query.mentions for word in words(mention.name)}
    rest = set(query.words) - in_names
    matched = next((each.matched for each in ranked if each.entry == first.entry.id), ())
    return bool(rest) and rest.isdisjoint(matched)


def _hit_kind(entry: StoredEntry, asked: SearchKind) -> HitKind:
    if asked != "auto":
        return asked
    return "symbol" if entry.signatures else "page" if entry.parent is None else "section"
