"""Fetches releases, pages, entries and names from the tables of `_schema`."""

import json
import zlib
from typing import NamedTuple

from docs_index_core._errors import VersionNotIndexedError
from docs_index_core._model.docs import EntryKind, Name, Release
from docs_index_core._model.version import Version
from docs_index_core._storage.database import Database
from docs_index_core._storage.schema import inflate

_ENTRIES = """
    SELECT entries.id, page, pages.release, slug, parent, last, anchor, fragment, size, inbound_links,
           kind, title, signatures, summary, content
    FROM entries JOIN pages ON pages.id = page JOIN contents ON contents.id = content
"""
_ANCHORS = """
    SELECT anchor, id AS entry FROM entries
    WHERE id BETWEEN ?1 AND (SELECT last FROM entries WHERE id = ?1) AND anchor != ''
    UNION ALL SELECT anchor, entry FROM other_anchors WHERE page = ?1
"""
# Where one name is in several domains (`list` is a class, a term and a debugger command), the first wins.
_DOMAINS = ("py", "c", "std")
_STD_ROLES = ("envvar", "cmdoption", "opcode", "term", "label", "doc")


class StoredEntry(NamedTuple):
    id: int
    page: int
    release: int
    slug: str
    parent: int | None
    last: int
    anchor: str
    fragment: str
    size: int
    inbound_links: int
    kind: EntryKind
    title: str
    signatures: str
    summary: str
    content: int


class Body(NamedTuple):
    text: str
    context: str
    index_terms: list[str]
    notes: list[list[object]]

    @property
    def with_context(self) -> str:
        return f"{self.text}\n\n{self.context}"


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        rows = database.query(
            "SELECT id, version, release, project, language, source, built_at, base_url FROM releases"
        )
        rows.sort(key=lambda row: (Version(row[1]), row[1]))
        self.releases: dict[int, Release] = {row[0]: Release(*row[1:]) for row in rows}
        """By id, oldest first."""
        if not rows:
            raise database.damaged("it holds no docs")
        self._ids = {release.version: id_ for id_, release in self.releases.items()}

    def release_id(self, version: str | None) -> int:
        """None stands for the newest."""
        if version is None:
            return next(reversed(self.releases))
        if version not in self._ids:
            raise VersionNotIndexedError(version, list(self._ids))
        return self._ids[version]

    def entry(self, entry_id: int) -> StoredEntry:
        return StoredEntry(*self.database.row(f"{_ENTRIES} WHERE entries.id = ?", [entry_id]))

    def entries(self, first: int, last: int) -> list[StoredEntry]:
        rows = self.database.query(f"{_ENTRIES} WHERE entries.id BETWEEN ? AND ?", [first, last])
        return [StoredEntry(*row) for row in rows]

    def children(self, entry: StoredEntry) -> list[StoredEntry]:
        """Those that the entry's text marks, which leaves out rows."""
        if entry.last == entry.id:
            return []
        rows = self.database.query(
            f"{_ENTRIES} WHERE entries.id BETWEEN ?1 + 1 AND ?2 AND parent = ?1 AND kind != 'row'",
            [entry.id, entry.last],
        )
        return [StoredEntry(*row) for row in rows]

    def body(self, entry: StoredEntry) -> Body:
        return self._unpack(*self.database.row("SELECT body FROM contents WHERE id = ?", [entry.content]))

    def check_bodies(self) -> None:
        """SQLite does not notice damage inside a value, but each body has a checksum."""
        for (blob,) in self.database.query("SELECT body FROM contents"):
            self._unpack(blob)

    def counts(self, release: int) -> dict[str, int]:
        pages, entries, names = self.database.row(
            """SELECT count(*), total(last - page + 1), (SELECT count(*) FROM names WHERE release = ?1)
               FROM pages JOIN entries USING (id) WHERE release = ?1""",
            [release],
        )
        return {"pages": pages, "entries": int(entries), "names": names}

    def _unpack(self, blob: bytes) -> Body:
        try:
            return Body(*json.loads(inflate(blob)))
        except (zlib.error, TypeError, ValueError, RecursionError) as error:
            raise self.database.damaged(error) from error

    def page_ids(self, slug: str) -> dict[int, int]:
        """The page's id in each release that has it."""
        return dict(self.database.query("SELECT release, id FROM pages WHERE slug = ?", [slug]))

    def pages(self, release: int) -> dict[str, int]:
        return dict(
            self.database.query("SELECT slug, id FROM pages WHERE release = ? ORDER BY id", [release])
        )

    def anchors(self, page: int) -> dict[str, int]:
        return dict(self.database.query(_ANCHORS, [page]))

    def entry_at(self, page: int, anchor: str) -> StoredEntry | None:
        rows = self.database.query(
            f"SELECT entry FROM ({_ANCHORS}) WHERE anchor = ?2 LIMIT 1", [page, anchor]
        )
        return self.entry(rows[0][0]) if rows else None

    def named(self, name: str, release: int) -> list[tuple[Name, int]]:
        """The inventory items with exactly this name and their entries' ids, the likeliest first."""
        found = self._names("name = ? AND release = ?", [name, release])
        return sorted(
            found, key=lambda item: (_rank(item[0].domain, _DOMAINS), _rank(item[0].role, _STD_ROLES))
        )

    def names(self, release: int) -> list[tuple[Name, int]]:
        return self._names("release = ?", [release])

    def member_ids(self, owner: str, release: int) -> list[int]:
        """The entries of a Python class's direct members, wherever on their page they stand."""
        found = self._names("name > ?1 || '.' AND name < ?1 || '/' AND release = ?2", [owner, release])
        return sorted(
            {id_ for name, id_ in found if name.domain == "py" and name.name.rpartition(".")[0] == owner}
        )

    def _names(self, condition: str, parameters: list[object]) -> list[tuple[Name, int]]:
        rows = self.database.query(
            f"SELECT name, domain, role, coalesce(anchor, name), entry FROM names WHERE {condition}",
            parameters,
        )
        return [(Name(*row[:4]), row[4]) for row in rows]


def _rank(value: str, order: tuple[str, ...]) -> int:
    return order.index(value) if value in order else len(order)
