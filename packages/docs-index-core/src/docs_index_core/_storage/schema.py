"""The index format: its marks, and the tables that hold the docs. Search and history bring their own."""

import json
import zlib

APPLICATION_ID = int.from_bytes(b"DIDX", "big")
FORMAT = 3
"""The layout that this release writes. It is recorded in `settings`, from format 2 on."""
COMPATIBLE_FORMAT = 1
"""Stored as `user_version`: a program that knows this format can read the file, and an older one refuses it.
So a format that only adds tables, columns and settings leaves it alone."""

MAX_TEXT_BYTES = 2**28
"""Far more than a page of HTML may hold. It stops a crafted file from filling the memory."""

MAX_RELEASES = 62
"""A set of releases is one bit for each in an SQLite integer."""

DOCS_TABLES = """
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Data of a provider's own, which core never reads.
CREATE TABLE attachments (key TEXT PRIMARY KEY, data BLOB NOT NULL);

CREATE TABLE releases (
    id INTEGER PRIMARY KEY,
    version TEXT NOT NULL UNIQUE,
    release TEXT NOT NULL,
    project TEXT NOT NULL,
    language TEXT NOT NULL,
    source TEXT NOT NULL,
    built_at TEXT NOT NULL,
    base_url TEXT NOT NULL
);

-- A page's id is that of its root entry.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    release INTEGER NOT NULL,
    slug TEXT NOT NULL,
    UNIQUE (slug, release)
);

-- What an entry says. Releases that agree share one row.
CREATE TABLE contents (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    signatures TEXT NOT NULL,   -- one a line
    summary TEXT NOT NULL,
    body BLOB NOT NULL          -- deflated JSON: [text, context, index terms, notes]
);

-- Ids run in reading order, so an entry's descendants are those up to `last`.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    page INTEGER NOT NULL,
    parent INTEGER,
    last INTEGER NOT NULL,
    anchor TEXT NOT NULL,
    fragment TEXT NOT NULL,
    size INTEGER NOT NULL,      -- characters, descendants included
    inbound_links INTEGER NOT NULL,
    content INTEGER NOT NULL
);

CREATE TABLE other_anchors (
    page INTEGER NOT NULL,
    anchor TEXT NOT NULL,
    entry INTEGER NOT NULL,
    PRIMARY KEY (page, anchor)
) WITHOUT ROWID;

CREATE TABLE names (
    name TEXT NOT NULL,
    release INTEGER NOT NULL,
    domain TEXT NOT NULL,
    role TEXT NOT NULL,
    entry INTEGER NOT NULL,
    anchor TEXT,                -- NULL where it equals the name
    PRIMARY KEY (name, release, domain, role)
) WITHOUT ROWID;
"""

to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def deflate(text: str) -> bytes:
    # Most texts are short, and a small window and hash table are much quicker to set up.
    deflater = zlib.compressobj(4, wbits=13, memLevel=4)
    return deflater.compress(text.encode()) + deflater.flush()


def inflate(blob: bytes) -> str:
    inflater = zlib.decompressobj()
    data = inflater.decompress(blob, MAX_TEXT_BYTES)
    if not inflater.eof:
        raise zlib.error("a text is cut short or too long")
    return data.decode()
