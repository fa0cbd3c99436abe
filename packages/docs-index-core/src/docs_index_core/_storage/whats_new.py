"""The table of What's New headings."""

from collections.abc import Iterable
from dataclasses import astuple
from sqlite3 import Connection

from docs_index_core._model.symbols import Place, WhatsNewHeading
from docs_index_core._storage.database import Database

WHATS_NEW_TABLE = """
CREATE TABLE news (
    release TEXT NOT NULL,
    position INTEGER NOT NULL,
    title TEXT NOT NULL,
    kind TEXT NOT NULL,
    under TEXT NOT NULL,
    version TEXT NOT NULL,      -- of the docs that hold the page
    slug TEXT NOT NULL,
    anchor TEXT NOT NULL,
    PRIMARY KEY (release, position)
) WITHOUT ROWID;
"""


def write_headings(connection: Connection, headings: Iterable[WhatsNewHeading]) -> None:
    rows = ((h.release, n, h.title, h.kind, h.under, *astuple(h.place)) for n, h in enumerate(headings))
    connection.executemany("INSERT INTO news VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


def read_headings(database: Database, release: str) -> list[WhatsNewHeading]:
    sql = "SELECT title, kind, under, version, slug, anchor FROM news WHERE release = ? ORDER BY position"
    rows = database.query(sql, [release])
    return [
        WhatsNewHeading(release, title, kind, Place(*place), under) for title, kind, under, *place in rows
    ]


def releases_with_headings(database: Database) -> list[str]:
    return [release for (release,) in database.query("SELECT DISTINCT release FROM news")]
