"""Decides which ranked topics are worth their tokens, and merges them with the names that the query gives."""

import math
from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import chain
from typing import NamedTuple

from docs_index_core._model.truncate import code_blocks
from docs_index_core._reading.locator import Location, Locator
from docs_index_core._search.lexicon import Terms
from docs_index_core._search.naming import Naming
from docs_index_core._search.query import Query
from docs_index_core._search.ranking import Ranked
from docs_index_core._search.records import SearchKind
from docs_index_core._storage.store import Store, StoredEntry

_USUAL_RESULTS = 5
"""Up to this many, unlikely hits are dropped. Whoever asks for more wants them too."""
_LIKELY = 0.007
"""What a hit must score beside a certain first one. The more doubt, the lower the bar."""
_SPECIFIC, _LENIENCE = 3, 0.3
"""An entry that holds every word of a query this long gets a lower bar."""
_SUGGESTION = 0.2
"""A near name's score: it yields to what the ranker is sure of, as `json.loads` is for `json.parse`."""

_MIN_COVERAGE = 0.55
_CLOSE_PHRASE = 0.4


class Choice(NamedTuple):
    entry: StoredEntry
    anchor: str
    score: float


def makes_sense(ranked: list[Ranked], query: Query, terms: Terms) -> bool:
    """Nonsense gets no hits: one of the best topics must hold a fair part of it, unknown words included."""
    # An error message is full of the user's own names.
    doubt = 0 if query.is_error else terms.rare * (len(terms.unknown) + len(terms.corrections) / 2)
    for each in ranked[:_USUAL_RESULTS]:
        evidence = sum(term.rarity for term in terms.known if term.word in each.matched)
        # A long prompt is mostly incidental detail, so several matching words are enough.
        has_several = len(each.matched) >= 3 and evidence >= terms.rare + min(doubt, terms.rare)
        is_close = len(each.matched) >= 2 and each.signals.best_phrase >= _CLOSE_PHRASE
        # The end of a dotted name is enough: its start may be the user's variable.
        is_name = each.signals.spelt > (0 if query.mentions else _MIN_COVERAGE)
        if (
            has_several
            or (not doubt and (is_close or is_name))
            or evidence >= _MIN_COVERAGE * (terms.total + doubt)
        ):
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
        self, naming: Naming, requested: list[int], ranked: list[Ranked], *, is_error: bool
    ) -> list[Choice]:
        """The best choices, one for each place, with room kept for every promised name."""
        if self._kind == "example" and naming.leading:
            return self._examples_of(_named(naming.leading[0], 1.0), ranked)
        leading = list(self._fitting(_named(location, 1.0) for location in naming.leading))
        asked_for = (Choice(entry, entry.anchor, 0.0) for entry in map(self._store.entry, requested))
        suggested = (_named(location, _SUGGESTION) for location in naming.suggested)
        # An error's own class always matches best, and seldom tells the cure.
        likely = self._likely(ranked, 0 if is_error else _LIKELY, is_answered=bool(leading))
        offered = chain(leading, self._fitting(chain(asked_for, merge(likely, suggested, key=_worst_last))))
        owed = {_place(each): each for each in self._fitting(_named(name, 0.0) for name in naming.promised)}
        chosen: dict[object, Choice] = {}
        for choice in offered:
            place = _place(choice)
            if place in owed:
                chosen[place] = owed.pop(place)._replace(score=choice.score)
            elif len(chosen) + len(owed) < self._limit:
                chosen.setdefault(place, choice)
            if len(chosen) == self._limit:
                break
        return [*chosen.values(), *owed.values()][: self._limit]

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

    def _likely(self, ranked: list[Ranked], bar: float, *, is_answered: bool) -> Iterator[Choice]:
        """The ranked topics, each scored by its share of the odds."""
        odds = [math.exp(each.score - ranked[0].score) for each in ranked]
        total = sum(odds) * (2 if is_answered else 1)
        for each, chance in zip(ranked, odds, strict=True):
            # Beside a plain answer, only its namesakes are of interest: the term "list" beside the class.
            is_namesake = (
                each.signals.spelt > 0.7 or each.signals.best_phrase > 0.9
            ) and not each.signals.elsewhere
            holds_all = each.signals.coverage == 1 and len(each.matched) >= _SPECIFIC
            is_likely = chance / total >= bar / total**2 * (_LENIENCE if holds_all else 1)
            if self._limit > _USUAL_RESULTS or (is_namesake if is_answered else is_likely):
                entry = self._store.entry(each.entry)
                anchor = each.anchor or entry.anchor
                # Another release may match better, but the one asked for is shown if it has the entry.
                own = (
                    self._locator.counterpart(entry, anchor, self._release)
                    if each.signals.elsewhere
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


def _named(location: Location, score: float) -> Choice:
    return Choice(location.entry, location.anchor or location.entry.anchor, score)


def _worst_last(choice: Choice) -> float:
    return -choice.score


def _place(choice: Choice) -> object:
    """A section whose anchor changed between releases is still one place."""
    entry = choice.entry
    return (entry.title, entry.summary) if entry.summary else entry.id
