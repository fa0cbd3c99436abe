import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from docs_index_core import (
    Index,
    IndexDamagedError,
    IndexFileError,
    IndexFormatError,
    IndexMissingError,
    IndexWriteError,
    IndexWriter,
    InvalidArgumentError,
)
from docs_index_core._storage.checksum import append_checksum
from docs_index_core._storage.database import read_only_uri


@pytest.fixture
def path(index_path, tmp_path):
    return Path(shutil.copy(index_path, tmp_path))


def execute(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


@pytest.mark.parametrize(
    ("spoil", "error", "words"),
    [
        (Path.unlink, IndexMissingError, "no index"),
        (lambda path: path.write_bytes(b""), IndexMissingError, "empty"),
        (lambda path: path.write_text("<html>" * 100), IndexDamagedError, "not an SQLite"),
        (lambda path: os.truncate(path, 50_000), IndexDamagedError, "incomplete"),
        (lambda path: execute(path, "PRAGMA user_version = 99"), IndexFormatError, "newer release"),
        (lambda path: execute(path, "PRAGMA application_id = 0"), IndexFormatError, "another program"),
        (lambda path: execute(path, "DROP TABLE releases"), IndexDamagedError, "damaged"),
        (lambda path: execute(path, "CREATE VIEW v AS SELECT 1"), IndexDamagedError, "views"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(path, spoil, error, words):
    spoil(path)
    with pytest.raises(error, match=words):
        Index.open(path)


def test_damage_inside_a_text_is_an_error_and_never_wrong_text(path):
    execute(path, "UPDATE contents SET body = substr(body, 1, 20) WHERE title = 'kitchen.chop'")
    with Index.open(path) as index:
        assert "damaged" in index.verify()[0]
        with pytest.raises(IndexDamagedError):
            index.read("kitchen.chop")


def test_damage_inside_the_search_tables_is_found(path):
    execute(path, "UPDATE postings SET topics = x'ffffff7f' WHERE id = 5")
    with Index.open(path) as index:
        assert "checksum" in index.verify()[0]


def test_damage_to_any_byte_is_found(path):
    whole = path.read_bytes()
    for position in [*random.Random(1).sample(range(len(whole)), 60), 30, len(whole) - 1]:
        path.write_bytes(whole[:position] + bytes([whole[position] ^ 1]) + whole[position + 1 :])
        with suppress(IndexFileError), Index.open(path) as index:
            assert index.verify(), position


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE entries SET parent = id WHERE id = 2",
        "UPDATE entries SET last = 0 WHERE id = 1",
        "UPDATE contents SET title = x'00'",
        "UPDATE releases SET source = x'00'",
        "DELETE FROM contents WHERE id = 1",
    ],
)
def test_a_made_up_index_with_a_right_checksum_fails_validation(path, sql):
    os.truncate(path, path.stat().st_size - 4)
    execute(path, sql)
    with path.open("rb+") as file:
        append_checksum(file)
    with Index.open(path) as index, pytest.raises(IndexDamagedError):
        index.validate()


@pytest.mark.parametrize(
    ("place", "uri"),
    [
        (PureWindowsPath(r"\\server\share\a b\index.db"), "file:////server/share/a%20b/index.db"),
        (PureWindowsPath(r"C:\cache\index.db"), "file:///C:/cache/index.db"),
        (PurePosixPath("/cache/#1?/index.db"), "file:///cache/%231%3F/index.db"),
    ],
)
def test_the_address_given_to_sqlite_has_no_host(place, uri):
    assert read_only_uri(place) == f"{uri}?immutable=1"


def test_labels_and_attachments_come_back(docs, tmp_path):
    with IndexWriter(tmp_path / "index.db", labels={"owner": "cook"}) as writer:
        writer.add_docs(docs["1.0"])
        writer.attach("menu", b"\0soup")
    with Index.open(tmp_path / "index.db") as index:
        assert (index.labels, index.is_outdated) == ({"owner": "cook"}, False)
        assert (index.attachment("menu"), index.attachment("bill")) == (b"\0soup", None)


def test_a_sound_index_verifies(index):
    index.validate()
    assert index.verify() == []
    assert index.counts("1.0") == {"pages": 4, "entries": 16, "names": 6}


def test_any_folder_name_will_do_and_nothing_is_written_beside_the_index(docs, tmp_path):
    path = tmp_path / ("é #%20" if os.name == "nt" else "é #%20?") / "index.db"
    with IndexWriter(path) as writer:
        writer.add_docs(docs["1.0"])
    with Index.open(path) as index:
        assert index.search("boil").hits
        assert list(path.parent.iterdir()) == [path]


def test_export_gives_back_what_was_written(index, docs):
    assert {version: index.export(version) for version in index.versions} == docs


def test_a_failed_write_leaves_the_old_index_and_no_draft(path, docs):
    before = path.read_bytes()
    with pytest.raises(InvalidArgumentError, match="each version once"), IndexWriter(path) as writer:
        writer.add_docs(docs["1.0"])
        writer.add_docs(docs["1.0"])
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_full_disk_leaves_the_old_index(path, docs):
    before = path.read_bytes()
    with pytest.raises(IndexWriteError, match="disk"), IndexWriter(path) as writer:
        writer._connection.execute("PRAGMA max_page_count = 1")
        for number in range(20):
            writer.add_docs(replace(docs["1.0"], release=replace(docs["1.0"].release, version=str(number))))
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_the_swap_waits_while_windows_holds_the_old_file(path, docs, monkeypatch):
    refusals, real_replace = [PermissionError()] * 3, Path.replace

    def replace_when_closed(source, target):
        if refusals:
            raise refusals.pop()
        return real_replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_when_closed)
    with IndexWriter(path) as writer:
        writer.add_docs(docs["1.0"])
    with Index.open(path) as index:
        assert index.versions == ("1.0",)


WITHOUT_FTS5 = """
import sqlite3, sys, types
class Plain(sqlite3.Connection):
    def execute(self, sql, *rest):
        if "fts5" in sql:
            raise sqlite3.OperationalError("no such module: fts5")
        return super().execute(sql, *rest)
extra = types.SimpleNamespace(**vars(sqlite3))
sys.modules["pysqlite3"] = extra if sys.argv[2] == "extra" else None
sqlite3.connect = lambda *a, **k: extra.connect(*a, factory=Plain, **k)
from docs_index_core import FTS5UnavailableError, Index
try:
    with Index.open(sys.argv[1]) as index:
        print(index.search("boiling").hits[0].anchor)
except FTS5UnavailableError as error:
    print(error)
"""


@pytest.mark.parametrize(
    ("installed", "output"), [("nothing", "`pysqlite3` extra"), ("extra", "kitchen.boil")]
)
def test_sqlite_without_fts5(path, installed, output):
    assert output in subprocess.check_output([sys.executable, "-c", WITHOUT_FTS5, path, installed], text=True)
