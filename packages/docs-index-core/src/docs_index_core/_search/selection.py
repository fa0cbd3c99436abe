"""Decides which ranked topics are worth their tokens, and merges them with the names that the query gives."""

from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import chain
from typing import NamedTuple

from docs_index_core._model.truncate import code_blocks
from docs_index_core._reading.locator import Location, Locator
from docs_index_core._search import tuning
from docs_index_core._search.confidence import matched_rarity, unknown_rarity
from docs_index_core._search.lexicon import Terms
from docs_index_core._search.naming import Names
from docs_index_core._search.query import Query
from docs_index_core._search.ranking import Ranked
from docs_index_core._search.records import SearchKind
from docs_index_core._storage.store import Store, StoredEntry

Scored = list[tuple[Ranked, float]]
"""Each ranked topic with the chance that it is right."""


class Choice(NamedTuple):
    entry: StoredEntry
    anchor: str
    score: float
    best_phrase: float = 0.0
    """The ranker's signal."""
    lead: float = 0.0
    """Its ranker's score, less the best one's."""


def makes_sense(ranked: list[Ranked], query: Query, terms: Terms) -> bool:
    """Nonsense gets no hits: one of the best topics must hold a fair part of it, unknown words included."""
    unknown = unknown_rarity(query, terms)
    for each in ranked[: tuning.USUAL_RESULTS]:
        matched = matched_rarity(each, terms)
        is_close = each.signals.best_phrase >= tuning.CLOSE_PHRASE
        # A long prompt is mostly incidental detail, so several matching words are enough.
        has_several = len(each.matched) >= 3 and matched >= terms.rare + min(unknown, terms.rare)
        has_phrase = is_close and len(each.matched) >= 2 + len(terms.unknown)
        # The end of a dotted name is enough: its start may be the user's variable.
        is_rare = matched >= tuning.RARE_NAME * terms.rare
        least_share = 0 if query.mentions else tuning.RARE_NAME_SHARE if is_rare else tuning.MIN_COVERAGE
        is_name = not unknown and each.signals.name_match > least_share
        is_name = is_name or (each.signals.code_coverage == 1 and each.signals.name_match > 0)
        if has_several or has_phrase or is_name or matched >= tuning.MIN_COVERAGE * (terms.total + unknown):
            return True
    return False


class Selector:
    def __init__(self, store: Store, locator: Locator, release: int, kind: SearchKind, limit: int) -> None:
        self._store = store
        self._locator = locator
        self._release = release
        self._kind = kind
        self._limit = limit

    def select(self, names: Names, requested: list[Choice], scored: Scored) -> list[Choice]:
        """The best choices, one for each place, with room kept for every required name."""
        if self._kind == "example" and names.exact:
            return self._examples_of(_named(names.exact[0], 1.0), scored)
        exact = [_named(location, 1.0) for location in names.exact]
        exact += [_named(location, tuning.TITLE_SCORE) for location in names.titled]
        suggested = (_named(location, tuning.SUGGESTION_SCORE) for location in names.suggested)
        first = list(self._fitting([*exact, *requested]))
        likely = self._likely(scored, names, first)
        offered = chain(first, self._fitting(merge(likely, suggested, key=_best_first)))
        reserved = {
            _place(each): each for each in self._fitting(_named(name, 0.0) for name in names.required)
        }
        chosen: dict[object, Choice] = {}
        for choice in offered:
            place = _place(choice)
            if place in reserved:
                chosen[place] = reserved.pop(place)._replace(score=choice.score)
            elif len(chosen) + len(reserved) < self._limit:
                chosen.setdefault(place, choice)
            if len(chosen) == self._limit:
                break
        return [*chosen.values(), *reserved.values()][: self._limit]

    def spares(self, scored: Scored, chosen: list[Choice], least: float) -> list[Choice]:
        """Those that are too unlikely to be shown, unless one of their passages answers the query."""
        ids = {each.entry.id for each in chosen}
        best = scored[: tuning.SPARE_RESULTS] if len(chosen) < self._limit else []
        offered = (
            self._choice(*each, scored) for each in best if each[1] >= least and each[0].entry not in ids
        )
        by_place = {_place(each): each for each in chosen}
        return [each for each in self._fitting(offered) if by_place.setdefault(_place(each), each) is each]

    def _examples_of(self, named: Choice, scored: Scored) -> list[Choice]:
        """The named entry's own code, and then code that uses the name."""
        member = named.anchor.removeprefix("module-").rpartition(".")[2]

        def uses_name(choice: Choice) -> bool:
            text = self._store.body(choice.entry).with_context
            return any(member in text[block.start : block.end] for block in code_blocks(text))

        others = filter(uses_name, (self._choice(*each, scored) for each in scored))
        chosen = {_place(choice): choice for choice in others}
        own = [named] if self._fits(named) else []
        return [*own, *(choice for place, choice in chosen.items() if place != _place(named))][: self._limit]

    def _likely(self, scored: Scored, names: Names, first: list[Choice]) -> Iterator[Choice]:
        """The ranked topics that are worth showing after `first`, whose scores they may not pass."""
        ceiling = first[-1].score if first else 1.0
        is_answered = bool(first and names.exact)
        required = names.entries
        bar = tuning.MIN_SCORE * scored[0][1] ** tuning.BAR_POWER if scored else 0.0
        bar *= tuning.ERROR_DISCOUNT if any(each.is_exception for each, _ in scored[:2]) else 1
        for each, chance in scored:
            is_likely = _is_namesake(each, chance) if is_answered else chance >= bar
            if is_likely or each.entry in required or self._limit > tuning.USUAL_RESULTS:
                yield self._choice(each, chance * (ceiling / 2 if first else 1), scored)

    def _choice(self, ranked: Ranked, score: float, scored: Scored) -> Choice:
        entry = self._store.entry(ranked.entry)
        anchor = ranked.anchor or entry.anchor
        # Another release may match better, but the one asked for is shown if it has the entry.
        if ranked.signals.other_release:
            entry = self._locator.counterpart(entry, anchor, self._release) or entry
        return Choice(entry, anchor, score, ranked.signals.best_phrase, ranked.score - scored[0][0].score)

    def _fitting(self, choices: Iterable[Choice]) -> Iterator[Choice]:
        for choice in choices:
            if self._kind == "page":
                root = self._store.entry(choice.entry.page)
                yield choice._replace(entry=root, anchor=root.anchor)
            elif self._fits(choice):
                yield choice

    def _fits(self, choice: Choice) -> bool:
        entry = choice.entry
        match self._kind:
            case "symbol":
                # A name may label a section, and so have no signature (xml.dom.Document).
                return bool(entry.signatures) or entry.anchor.startswith("module-") or "." in choice.anchor
            case "section":
                return not entry.signatures
            case "example":
                return bool(code_blocks(self._store.body(entry).with_context))
            case _:
                return True


def _is_namesake(ranked: Ranked, chance: float) -> bool:
    """Whether it is worth showing beside an exact answer, as the term "list" is beside the class."""
    signals = ranked.signals
    is_same = signals.name_match > tuning.SAME_NAME or signals.best_phrase > tuning.SAME_PHRASE
    return is_same and chance >= tuning.MIN_NAMESAKE_SCORE and not signals.other_release


def _named(location: Location, score: float) -> Choice:
    return Choice(location.entry, location.anchor or location.entry.anchor, score)


def _best_first(choice: Choice) -> float:
    return -choice.score


def _place(choice: Choice) -> object:
    """A section whose anchor changed between releases is still one place."""
    entry = choice.entry
    return (entry.title, entry.summary) if entry.summary else entry.id
