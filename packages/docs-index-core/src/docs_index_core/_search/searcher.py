"""Answers a search: parse, resolve names, look words up, rank, select, write the hits."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from docs_index_core._history import History
from docs_index_core._model.docs import own_text
from docs_index_core._reading.locator import Location, Locator
from docs_index_core._reading.reader import Reader
from docs_index_core._search import tuning
from docs_index_core._search.candidates import CandidateFinder, TopicFilter
from docs_index_core._search.confidence import chance, evidence, understood
from docs_index_core._search.excerpt_hits import choose_excerpts
from docs_index_core._search.excerpt_ranking import ExcerptRanker, RankedExcerpt
from docs_index_core._search.hits import HitWriter
from docs_index_core._search.lexicon import MAX_TERMS, Lexicon, Terms
from docs_index_core._search.naming import MentionResolver, Names
from docs_index_core._search.passages import Keyword, SplitText, equal_keywords, keywords
from docs_index_core._search.query import Query, QueryParser
from docs_index_core._search.questions import compared, with_cause_first, without_lookalikes
from docs_index_core._search.ranking import Ranked, rank
from docs_index_core._search.records import (
    Hit,
    SearchKind,
    SearchResult,
    check_query,
)
from docs_index_core._search.requested import requested_choices
from docs_index_core._search.selection import Choice, Scored, Selector, makes_sense
from docs_index_core._search.settings import read_settings
from docs_index_core._search.tables import HAS_CODE, SECTION, SYMBOL, ending_key
from docs_index_core._search.titles import TitleFinder
from docs_index_core._search.words import words
from docs_index_core._storage.store import Store, StoredEntry

_CACHED_TEXTS, _FEW_TEXTS = 64, 6
_KINDS = {"symbol": SYMBOL, "section": SECTION, "example": HAS_CODE}


class Searcher:
    def __init__(self, store: Store, reader: Reader, locator: Locator, history: History) -> None:
        settings = read_settings(store.database.setting("search"))
        order = list(store.releases)
        self._nearness = {
            release: sorted(order, key=lambda other: abs(order.index(other) - position))
            for position, release in enumerate(order)
        }
        self._weights = tuning.WEIGHTS._replace(**settings.weights)
        self._store = store
        self._locator = locator
        cached_texts = _FEW_TEXTS if store.database.is_one_of_many else _CACHED_TEXTS
        self._split = lru_cache(cached_texts)(self._split_text)
        self._hits = HitWriter(store, reader, history, self._split)
        self._titles = TitleFinder(store, settings.filler_words)
        self._request_words = frozenset(settings.request_words)
        self._lexicon = Lexicon(store.database, settings)
        self._parser = QueryParser(settings, self._lexicon.equivalents)
        self._names = MentionResolver(store, locator, history, settings)
        self._finder = CandidateFinder(store.database, self._nearness)
        self._excerpts = ExcerptRanker(store.database, self._finder.priors) if settings.is_prose else None

    def close(self) -> None:
        self._lexicon.close()

    def search(
        self,
        text: str,
        release: int,
        kind: SearchKind,
        max_results: int,
        *,
        all_versions: bool,
        on_topic: bool,
        room: int | None,
        leads: Mapping[str, float],
    ) -> SearchResult:
        check_query(text, kind, max_results)
        releases = self._nearness[release] if all_versions else [release]
        query, terms, names = self.read(text, releases)
        if self._excerpts and kind == "auto" and not (names.exact or names.titled):
            excerpts = self.rank_excerpts(query, terms, leads, release)
            fit = excerpts[0].signals.coverage * understood(query, terms) if excerpts else 0.0
            is_shown = on_topic or fit >= tuning.MIN_COVERAGE
            chosen = choose_excerpts(excerpts, room or tuning.PROSE_CHARS, max_results) if is_shown else []
            hits = tuple(
                self._hits.of_excerpts(tuning.MAX_EXCERPT_SCORE * fit * chance, each)
                for chance, each in chosen
            )
            return _result(hits, query, terms, names)
        ranked = self.rank(query, terms, names, releases, kind, max_results)
        scored = self._scored(query, terms, names, ranked, on_topic)
        requested, wanted = self._requested(query, release)
        wanted = wanted if requested else keywords(terms)
        selector = Selector(self._store, self._locator, release, kind, max_results)
        choices = selector.select(names, requested, scored)
        # What merely resembles a name that this version lacks is not worth giving whole.
        is_second_best = not names.exact and any(miss.kind == "added-later" for miss in names.misses)
        # A bare name asks nothing that one passage answers better than another.
        is_bare_name = bool(names.exact) and not query.is_error and "=" not in text and kind != "example"
        is_settled = names.exact or names.titled or requested
        spares = [] if is_settled else selector.spares(scored, choices, query.budget.spare_score)
        hits = self._hits.hits(
            choices,
            spares,
            kind,
            query,
            [] if is_bare_name else wanted,
            may_be_whole=not is_second_best,
            room=room or tuning.REPLY_CHARS,
        )[:max_results]
        result = _result(hits, query, terms, names)
        return replace(
            result,
            name_only=bool(choices) and _matched_name_only(choices[0], query, names, ranked),
            # The requested pages have words of their own.
            unknown_words=query.untranslated if requested else result.unknown_words,
        )

    def read(self, text: str, releases: list[int]) -> tuple[Query, Terms, Names]:
        query = self._parser.parse(text)
        names = self._names.resolve(query, releases)
        names.titled = self._titles.find(text, releases[0])
        return query, self._lexicon.look_up(query), names

    def rank(
        self, query: Query, terms: Terms, names: Names, releases: list[int], kind: SearchKind, depth: int
    ) -> list[Ranked]:
        searched = sum(1 << each for each in releases)
        allowed = TopicFilter(releases[0], searched, _KINDS.get(kind, SYMBOL | SECTION), depth)
        candidates = self._finder.find(query, terms, allowed)
        return rank(candidates, query, terms, names.asked_for, releases[0], self._weights)

    def rank_excerpts(
        self, query: Query, terms: Terms, leads: Mapping[str, float], release: int
    ) -> list[RankedExcerpt]:
        assert self._excerpts
        chances = {ending_key(name).strip("_"): chance for name, chance in leads.items()}
        by_stem = {stem: chances[word] for word, stem in self._lexicon.stems(chances).items()}
        allowed = TopicFilter(release, 1 << release, SYMBOL | SECTION, tuning.USUAL_RESULTS)
        return self._excerpts.rank(query, terms, self._finder.by_labels(terms, allowed), by_stem, release)

    def _scored(
        self, query: Query, terms: Terms, names: Names, ranked: list[Ranked], on_topic: bool
    ) -> Scored:
        """The topics that may be hits, each with its chance. What the query compares becomes required."""
        ranked = with_cause_first(without_lookalikes(ranked, query, names), query, terms)
        if not on_topic and not names.entries and not makes_sense(ranked, query, terms):
            return []
        scored = list(zip(ranked, map(chance, evidence(ranked, query, terms)), strict=True))
        if not (sides := compared(ranked, query)):
            return scored
        names.required += [Location(self._store.entry(each.entry), each.anchor) for each in sides]
        floor = scored[0][1] * tuning.COMPARED_SHARE
        raised = ((each, max(score, floor) if each in sides else score) for each, score in scored)
        return sorted(raised, key=lambda pair: -pair[1])

    def _requested(self, query: Query, release: int) -> tuple[list[Choice], list[Keyword]]:
        """The entries of the pages that are searched on request, and the words that they hold."""
        others = [word for word in query.words if word not in self._request_words]
        sought = [word for word in others if word.isascii() and word.isalnum()][:MAX_TERMS]
        if len(others) == len(query.words) or not sought:
            return [], []
        wanted = equal_keywords(self._lexicon.stems(sought).values())
        return requested_choices(self._store, self._split, sought, wanted, release), wanted

    def _split_text(self, entry: StoredEntry) -> SplitText:
        body = self._store.body(entry)
        return SplitText(f"{own_text(body.text)}\n\n{body.context}")


def _result(hits: tuple[Hit, ...], query: Query, terms: Terms, names: Names) -> SearchResult:
    """With what there is to say of how the query was read."""
    explained = {word for miss in names.misses for word in words(miss.name)}
    corrections = (pair for pair in terms.corrections.items() if hits and pair[0] not in explained)
    # An error is full of the asker's own names.
    unknown = [] if query.is_error else [word for word in terms.unknown if word not in explained]
    return SearchResult(
        hits=hits,
        misses=tuple(names.misses),
        corrections=tuple(corrections),
        unknown_words=tuple(dict.fromkeys([*query.untranslated, *unknown])),
    )


def _matched_name_only(first: Choice, query: Query, names: Names, ranked: list[Ranked]) -> bool:
    if names.exact or names.titled or first.entry.id not in names.entries:
        return False
    in_names = {word for mention in query.mentions for word in words(mention.name)}
    rest = set(query.words) - in_names
    matched = next((each.matched for each in ranked if each.entry == first.entry.id), ())
    return bool(rest) and rest.isdisjoint(matched)
