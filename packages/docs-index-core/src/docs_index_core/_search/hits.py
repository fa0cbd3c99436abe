"""Turns the chosen entries into hits: whole where that saves a second call, else their answering passages."""

import math
from collections.abc import Callable
from dataclasses import replace

from docs_index_core._history import History
from docs_index_core._model.docs import Name, own_text
from docs_index_core._reading.reader import Reader
from docs_index_core._search import snippets, tuning
from docs_index_core._search.excerpt_hits import joined
from docs_index_core._search.excerpt_ranking import Excerpt
from docs_index_core._search.passages import Keyword, Offer, SplitText, choose_blocks
from docs_index_core._search.query import Query
from docs_index_core._search.records import Hit, HitKind, SearchKind
from docs_index_core._search.selection import Choice
from docs_index_core._search.tuning import Budget
from docs_index_core._storage.store import Store, StoredEntry


class HitWriter:
    def __init__(
        self, store: Store, reader: Reader, history: History, split: Callable[[StoredEntry], SplitText]
    ) -> None:
        self._store = store
        self._reader = reader
        self._history = history
        self._split = split

    def hits(
        self,
        choices: list[Choice],
        spares: list[Choice],
        kind: SearchKind,
        query: Query,
        wanted: list[Keyword],
        *,
        may_be_whole: bool,
        room: int,
    ) -> tuple[Hit, ...]:
        if kind == "example":
            return tuple(
                self._hit(each, kind, snippets.examples(self._split(each.entry), wanted)) for each in choices
            )
        budget = query.budget
        usual = choices[: tuning.USUAL_RESULTS]
        is_tight = room <= tuning.TIGHT_CHARS
        room -= tuning.HIT_CHARS * (1 if is_tight else len(usual))
        wholes = self._wholes(usual, budget, room) if may_be_whole else {}
        room -= sum(map(len, wholes.values()))
        texts = {
            each: self._split(each.entry) for each in (usual[:1] if is_tight else [*usual, *spares]) if wanted
        }
        offers = [
            Offer(
                text,
                text.signals(wanted, each.entry, each.lead, is_about_change=query.is_about_change),
                is_whole=each in wholes,
                is_spare=each in spares,
            )
            for each, text in texts.items()
        ]
        # An entry that has the query among its phrases is itself the answer, and no detail of it.
        bar = budget.bar * math.exp(choices[0].best_phrase) if choices else 0.0
        passages = dict(zip(texts, choose_blocks(offers, bar, room), strict=True))
        return tuple(
            self._hit(choice, kind, wholes[choice], is_complete=True)
            if choice in wholes
            else self._hit(choice, kind, self._snippet(choice, passages.get(choice)))
            for choice in [*choices, *filter(passages.get, spares)]
        )

    def of_excerpts(self, chance: float, excerpts: list[Excerpt]) -> Hit:
        entry = self._store.entry(excerpts[0].entry)
        text = own_text(self._store.body(entry).text)
        anchor, release = excerpts[0].anchor or entry.anchor, excerpts[0].changed_in
        snippet = f"{snippets.signature(entry, anchor)}\n\n{joined(text, excerpts)}".lstrip("\n")
        hit = self._hit(Choice(entry, anchor, chance), "auto", snippet)
        return replace(hit, status=f"release notes of {release}") if release else hit

    def _wholes(self, choices: list[Choice], budget: Budget, room: int) -> dict[Choice, str]:
        """All that reading an entry gives, where that is worth the risk of giving it in vain."""
        wholes: dict[Choice, str] = {}
        for position, choice in enumerate(choices):
            if position:
                is_worth_reading = choice.entry.size <= budget.lower_whole
                limit = min(budget.lower_whole, room)
            else:
                is_worth_reading = choice.score >= tuning.WHOLE_SCORE
                limit = room * min(choice.score / tuning.SURE_SCORE, budget.whole_share)
            text = self._reader.entry_text(choice.entry) if is_worth_reading and choice.anchor else ""
            if text and len(text) <= limit:
                wholes[choice] = text
                room -= len(text)
        return wholes

    def _snippet(self, choice: Choice, blocks: set[int] | None) -> str:
        entry = choice.entry
        if not blocks and entry.summary.endswith(":"):
            # Alone, "The formats are:" is a stub.
            split = self._split(entry)
            introduced = split.with_companions(split.first)
            blocks = introduced if len(introduced) > 1 else None
        signature, sentence = snippets.signature(entry, choice.anchor), snippets.sentence(entry)
        if blocks:
            split = self._split(entry)
            passage = split.join(blocks)
            opening = "" if split.first in blocks or sentence in passage else sentence
            return f"{f'{signature} {opening}'.strip()}\n\n{passage}".strip("\n")
        if choice.score < tuning.WEAK_SCORE and sentence:
            return sentence
        headline = f"{signature} {sentence}".strip()
        return headline or snippets.opening(self._split(entry).text) or entry.title

    def _hit(self, choice: Choice, kind: SearchKind, snippet: str, *, is_complete: bool = False) -> Hit:
        entry = choice.entry
        name = self._name_at(entry, choice.anchor)
        domain = name and (name.role if name.domain == "std" else name.domain)
        symbol = self._history.symbol(name.name, domain) if name and domain else None
        return Hit(
            slug=entry.slug,
            anchor=choice.anchor,
            title=name.name if name and name.domain == "py" and entry.signatures else entry.title,
            kind=_hit_kind(entry, kind),
            version=self._store.releases[entry.release].version,
            score=round(choice.score, 2),
            snippet=snippet,
            complete=is_complete,
            status=self._history.status(symbol.name, symbol.domain) if symbol else None,
            life=symbol.life if symbol else None,
        )

    def _name_at(self, entry: StoredEntry, anchor: str) -> Name | None:
        """The inventory item at an anchor. Sphinx makes anchors from names, with a prefix for some kinds."""
        bare = anchor.removeprefix("module-").removeprefix("c.")
        for spelling in dict.fromkeys([bare, entry.title, entry.title.partition(" ")[0]]):
            for name, entry_id in self._store.named(spelling, entry.release):
                if entry_id == entry.id:
                    return name
        return None


def _hit_kind(entry: StoredEntry, asked: SearchKind) -> HitKind:
    if asked != "auto":
        return asked
    return "symbol" if entry.signatures else "page" if entry.parent is None else "section"
