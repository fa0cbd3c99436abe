"""Reads a release back out of an index, so that a new index can keep it without parsing its HTML again."""

from collections import defaultdict
from typing import Any

from docs_index_core._model.docs import Docs, Entry, Name, Page, VersionNote
from docs_index_core._storage.store import Store


def export_docs(store: Store, release: int) -> Docs:
    names: dict[int, list[Name]] = defaultdict(list)
    for name, entry_id in store.names(release):
        names[entry_id].append(name)
    pages = (_page(store, slug, page_id, names) for slug, page_id in store.pages(release).items())
    return Docs(store.releases[release], tuple(pages))


def _page(store: Store, slug: str, page_id: int, names: dict[int, list[Name]]) -> Page:
    anchors: dict[int, list[str]] = defaultdict(list)
    for anchor, entry_id in store.anchors(page_id).items():
        anchors[entry_id].append(anchor)
    entries: list[Entry] = []
    for stored in store.entries(page_id, store.entry(page_id).last):
        body = store.body(stored)
        entries.append(
            Entry(
                anchor=stored.anchor,
                kind=stored.kind,
                title=stored.title,
                text=body.text,
                parent=None if stored.parent is None else stored.parent - page_id,
                signatures=tuple(stored.signatures.split("\n")) if stored.signatures else (),
                summary=stored.summary,
                context=body.context,
                fragment=stored.fragment,
                other_anchors=tuple(anchor for anchor in anchors[stored.id] if anchor != stored.anchor),
                names=tuple(names[stored.id]),
                notes=tuple(VersionNote(*map(_frozen, note)) for note in body.notes),
                index_terms=tuple(body.index_terms),
                inbound_links=stored.inbound_links,
            )
        )
    return Page(slug, tuple(entries))


def _frozen(value: Any) -> Any:
    """JSON gives lists where the records hold tuples."""
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
