"""Turns a chosen entry into a hit: whole where that saves a second call, and else brief."""

from collections.abc import Sequence

from docs_index_core._history import History
from docs_index_core._model.docs import Name
from docs_index_core._reading.reader import Reader
from docs_index_core._search import snippets, tuning
from docs_index_core._search.lexicon import Term
from docs_index_core._search.records import Hit, HitKind, SearchKind
from docs_index_core._search.selection import Choice
from docs_index_core._storage.store import Store, StoredEntry


class HitWriter:
    def __init__(self, store: Store, reader: Reader, history: History) -> None:
        self._store = store
        self._reader = reader
        self._history = history

    def hit(self, choice: Choice, kind: SearchKind, terms: Sequence[Term], *, may_be_whole: bool) -> Hit:
        entry, anchor, score = choice
        is_wanted_whole = may_be_whole and score >= tuning.WHOLE_SCORE and anchor and kind != "example"
        whole = self._reader.entry_text(entry) if is_wanted_whole else ""
        is_complete = 0 < len(whole) <= tuning.MAX_WHOLE_CHARS * min(score / tuning.SURE_SCORE, 1)
        name = self._name_at(entry, anchor)
        return Hit(
            slug=entry.slug,
            anchor=anchor,
            title=name.name if name and name.domain == "py" and entry.signatures else entry.title,
            kind=_hit_kind(entry, kind),
            version=self._store.releases[entry.release].version,
            score=round(score, 2),
            snippet=whole if is_complete else self._snippet(choice, kind, terms),
            complete=is_complete,
            status=self._status(name) if name else None,
        )

    def _snippet(self, choice: Choice, kind: SearchKind, terms: Sequence[Term]) -> str:
        entry, anchor, score = choice
        if kind == "example":
            return snippets.examples(self._store.body(entry).with_context, terms)
        # A weak hit that has a summary is shown without unpacking its text.
        wants_item = score >= tuning.WEAK_SCORE or not entry.summary or any(term.is_literal for term in terms)
        text = self._store.body(entry).with_context if wants_item else ""
        item = snippets.matching_item(text, terms, entry) if wants_item else None
        headline = snippets.headline(entry, anchor, item, is_weak=score < tuning.WEAK_SCORE)
        return headline or snippets.opening(text) or entry.title

    def _name_at(self, entry: StoredEntry, anchor: str) -> Name | None:
        """The inventory item at an anchor. Sphinx makes anchors from names, with a prefix for some kinds."""
        bare = anchor.removeprefix("module-").removeprefix("c.")
        for spelling in dict.fromkeys([bare, entry.title, entry.title.partition(" ")[0]]):
            for name, entry_id in self._store.named(spelling, entry.release):
                if entry_id == entry.id:
                    return name
        return None

    def _status(self, name: Name) -> str | None:
        return self._history.status(name.name, name.role if name.domain == "std" else name.domain)


def _hit_kind(entry: StoredEntry, asked: SearchKind) -> HitKind:
    if asked != "auto":
        return asked
    return "symbol" if entry.signatures else "page" if entry.parent is None else "section"
