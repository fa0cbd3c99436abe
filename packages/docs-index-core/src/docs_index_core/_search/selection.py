"""Decides which ranked topics are worth their tokens, and merges them with the names that the query gives."""

import math
from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import chain
from typing import NamedTuple

from docs_index_core._model.truncate import code_blocks
from docs_index_core._reading.locator import Location, Locator
from docs_index_core._search import tuning
from docs_index_core._search.lexicon import Terms
from docs_index_core._search.naming import Names
from docs_index_core._search.query import Query
from docs_index_core._search.ranking import Ranked
from docs_index_core._search.records import SearchKind
from docs_index_core._storage.store import Store, StoredEntry


class Choice(NamedTuple):
    entry: StoredEntry
    anchor: str
    score: float


def makes_sense(ranked: list[Ranked], query: Query, terms: Terms) -> bool:
    """Nonsense gets no hits: one of the best topics must hold a fair part of it, unknown words included."""
    # An error message is full of the user's own names.
    unknown = 0 if query.is_error else terms.rare * (len(terms.unknown) + len(terms.corrections) / 2)
    for each in ranked[: tuning.USUAL_RESULTS]:
        evidence = sum(term.rarity for term in terms.known if term.word in each.matched)
        # A long prompt is mostly incidental detail, so several matching words are enough.
        has_several = len(each.matched) >= 3 and evidence >= terms.rare + min(unknown, terms.rare)
        is_close = len(each.matched) >= 2 and each.signals.best_phrase >= tuning.CLOSE_PHRASE
        # The end of a dotted name is enough: its start may be the user's variable.
        is_name = each.signals.name_match > (0 if query.mentions else tuning.MIN_COVERAGE)
        is_covered = evidence >= tuning.MIN_COVERAGE * (terms.total + unknown)
        if has_several or is_covered or (not unknown and (is_close or is_name)):
            return True
    return False


class Selector:
    def __init__(self, store: Store, locator: Locator, release: int, kind: SearchKind, limit: int) -> None:
        self._store = store
        self._locator = locator
        self._release = release
        self._kind = kind
        self._limit = limit

    def select(
        self, names: Names, requested: list[int], ranked: list[Ranked], *, is_error: bool
    ) -> list[Choice]:
        """The best choices, one for each place, with room kept for every required name."""
        if self._kind == "example" and names.exact:
            return self._examples_of(_named(names.exact[0], 1.0), ranked)
        exact = list(self._fitting(_named(location, 1.0) for location in names.exact))
        asked_for = (Choice(entry, entry.anchor, 0.0) for entry in map(self._store.entry, requested))
        suggested = (_named(location, tuning.SUGGESTION_SCORE) for location in names.suggested)
        # An error's own class always matches best, and seldom tells the cure.
        likely = self._likely(ranked, 0 if is_error else tuning.MIN_ODDS, is_answered=bool(exact))
        offered = chain(exact, self._fitting(chain(asked_for, merge(likely, suggested, key=_best_first))))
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

    def _examples_of(self, named: Choice, ranked: list[Ranked]) -> list[Choice]:
        """The named entry's own code, and then code that uses the name."""
        member = named.anchor.removeprefix("module-").rpartition(".")[2]

        def uses_name(choice: Choice) -> bool:
            text = self._store.body(choice.entry).with_context
            return any(member in text[block.start : block.end] for block in code_blocks(text))

        others = filter(uses_name, self._likely(ranked, 0, is_answered=False))
        chosen = {_place(choice): choice for choice in others}
        own = [named] if self._fits(named) else []
        return [*own, *(choice for place, choice in chosen.items() if place != _place(named))][: self._limit]

    def _likely(self, ranked: list[Ranked], min_odds: float, *, is_answered: bool) -> Iterator[Choice]:
        """The ranked topics, each scored by its share of the odds."""
        odds = [math.exp(each.score - ranked[0].score) for each in ranked]
        total = sum(odds) * (2 if is_answered else 1)
        for each, chance in zip(ranked, odds, strict=True):
            is_wanted = _is_namesake(each) if is_answered else chance >= _bar(each, min_odds) / total
            if is_wanted or self._limit > tuning.USUAL_RESULTS:
                entry = self._store.entry(each.entry)
                anchor = each.anchor or entry.anchor
                # Another release may match better, but the one asked for is shown if it has the entry.
                own = (
                    self._locator.counterpart(entry, anchor, self._release)
                    if each.signals.other_release
                    else None
                )
                yield Choice(own or entry, anchor, chance / total)

    def _fitting(self, choices: Iterable[Choice]) -> Iterator[Choice]:
        for choice in choices:
            if self._kind == "page":
                root = self._store.entry(choice.entry.page)
                yield Choice(root, root.anchor, choice.score)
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


def _is_namesake(ranked: Ranked) -> bool:
    """Whether it is worth showing beside an exact answer, as the term "list" is beside the class."""
    signals = ranked.signals
    is_same = signals.name_match > tuning.SAME_NAME or signals.best_phrase > tuning.SAME_PHRASE
    return is_same and not signals.other_release


def _bar(ranked: Ranked, min_odds: float) -> float:
    is_specific = ranked.signals.coverage == 1 and len(ranked.matched) >= tuning.SPECIFIC_WORDS
    return min_odds * tuning.SPECIFIC_DISCOUNT if is_specific else min_odds


def _named(location: Location, score: float) -> Choice:
    return Choice(location.entry, location.anchor or location.entry.anchor, score)


def _best_first(choice: Choice) -> float:
    return -choice.score


def _place(choice: Choice) -> object:
    """A section whose anchor changed between releases is still one place."""
    entry = choice.entry
    return (entry.title, entry.summary) if entry.summary else entry.id
