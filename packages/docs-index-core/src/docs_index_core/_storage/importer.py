"""Writes a release's pages into the tables of `_schema`. `_exporter` is its inverse."""

import dataclasses
from operator import attrgetter
from sqlite3 import Connection

from docs_index_core._model.docs import CHILD_MARK, Entry, Page, Release, VersionNote
from docs_index_core._storage.schema import deflate, to_json

_note_fields = attrgetter(*(field.name for field in dataclasses.fields(VersionNote)))


class DocsImporter:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._content_ids: dict[tuple[object, ...], int] = {}
        self._next_entry = 1

    def add_release(self, release: Release, release_id: int) -> None:
        row = (release_id, *dataclasses.astuple(release))
        self._connection.execute("INSERT INTO releases VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def add_page(self, page: Page, release: int) -> int:
        """Returns the id of its first entry."""
        first = self._next_entry
        self._next_entry += len(page.entries)
        numbered = list(enumerate(page.entries, first))
        sizes, lasts = _extents(page.entries)
        insert = self._connection.executemany
        insert("INSERT INTO pages VALUES (?, ?, ?)", [(first, release, page.slug)])
        insert(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (
                    id_,
                    first,
                    None if entry.parent is None else first + entry.parent,
                    first + last,
                    entry.anchor,
                    entry.fragment,
                    size,
                    entry.inbound_links,
                    self._content_id(entry),
                )
                for (id_, entry), size, last in zip(numbered, sizes, lasts, strict=True)
            ],
        )
        anchors = {anchor: id_ for id_, entry in numbered for anchor in entry.other_anchors}
        insert(
            "INSERT INTO other_anchors VALUES (?, ?, ?)", [(first, *item) for item in sorted(anchors.items())]
        )
        insert(
            "INSERT OR IGNORE INTO names VALUES (?1, ?2, ?3, ?4, ?5, nullif(?6, ?1))",
            [
                (name.name, release, name.domain, name.role, id_, name.anchor)
                for id_, entry in numbered
                for name in entry.names
            ],
        )
        return first

    def _content_id(self, entry: Entry) -> int:
        head = (entry.kind, entry.title, "\n".join(entry.signatures), entry.summary)
        key = (*head, entry.text, entry.context, entry.index_terms, entry.notes)
        if (content_id := self._content_ids.get(key)) is None:
            content_id = self._content_ids[key] = len(self._content_ids)
            body = to_json(
                [entry.text, entry.context, entry.index_terms, list(map(_note_fields, entry.notes))]
            )
            self._connection.execute(
                "INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?)", (content_id, *head, deflate(body))
            )
        return content_id


def _extents(entries: tuple[Entry, ...]) -> tuple[list[int], list[int]]:
    """For each entry, its size with its descendants, and the position of the last of those."""
    sizes = [len(entry.text) - entry.text.count(CHILD_MARK) for entry in entries]
    lasts = list(range(len(entries)))
    for position in reversed(range(len(entries))):
        if (parent := entries[position].parent) is not None and entries[position].kind != "row":
            sizes[parent] += sizes[position]
            lasts[parent] = max(lasts[parent], lasts[position])
    # Rows come after the whole tree, and count only as the root's descendants.
    lasts[0] = len(entries) - 1
    return sizes, lasts
