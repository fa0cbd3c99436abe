"""A server with no usable index, against a local mirror of the docs archives."""

import os
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from docs_index_builder import IndexBuild
from docs_index_core import Index
from python_docs_mcp_server.__main__ import main
from python_docs_mcp_server._docsets import Cache


def wait_for_the_build():
    with IndexBuild(Cache().python.path):
        pass


def wait_for_a_request(mirror):
    deadline = time.monotonic() + 60
    while not mirror.requests:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_servers_share_one_build_that_takes_the_projects_version_first(mirror, launch, archives):
    wires = [launch() for _ in range(3)]
    for wire in wires:
        assert "docs.python.org/3.13/" in wire.call("get_docs", slug="json.loads")[1]
    assert wires[0].call("get_docs", slug="json.loads", version="3.14")[0]
    assert [path for path in mirror.requests if path in archives] == list(archives)[:2]
    assert mirror.requests[0] in archives


def test_a_call_waits_a_bounded_time_and_then_says_how_far_the_build_is(mirror, launch):
    mirror.is_open.clear()
    code = "from python_docs_mcp_server._mcp import server as s\ns.BUILD_WAIT_SECONDS = 0.3\ns.serve_stdio()"
    wire = launch(sys.executable, "-c", code)
    wait_for_a_request(mirror)
    wire.call("search_docs", query="json")  # On a slow machine, its imports alone use up the wait.
    succeeded, text = wire.call("search_docs", query="json")
    assert succeeded
    assert "Make the same call again" in text
    assert wire.notifications[0]["method"] == "notifications/progress"
    assert wire.call("detect_python_version")[0]
    assert "removed in 3.13" in wire.call("check_code", code="import cgi")[1]
    assert (
        "added in 3.12"
        in wire.call("compare_versions", symbol="itertools.batched", v1="3.11", v2="latest")[1]
    )


def test_the_build_outlives_a_client_that_quits(mirror, launch):
    mirror.is_open.clear()
    wire = launch()
    wait_for_a_request(mirror)
    assert wire.process.communicate(timeout=30) == (b"", b"")
    mirror.is_open.set()
    wait_for_the_build()
    with Index.open(Cache().python.path) as index:
        assert {"3.13", "3.14"} <= set(index.versions)
    left = {path.name for path in Cache().folder.iterdir() if path.suffix != ".lock"}
    assert left == {"index.db", "build-record.json"}


def test_a_failed_build_is_reported_once_and_a_manual_one_is_picked_up(mirror, launch, html_docs):
    mirror.files.clear()
    wire = launch()
    succeeded, text = wire.call("search_docs", query="json")
    assert (succeeded, "404" in text, "build-index" in text) == (False, True, True)
    requests = len(mirror.requests)
    assert wire.call("list_versions") == (False, text)
    assert len(mirror.requests) == requests
    assert main(["build-index", "--from", str(html_docs["3.13"])]) == 0
    assert wire.call("search_docs", query="json")[0]


def scramble_the_postings(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("UPDATE postings SET topics = x'ffffff7f'")


def overwrite_the_middle(path):
    with path.open("r+b") as file:
        file.seek(16384)
        file.write(b"\xff" * (path.stat().st_size - 16384))


@pytest.mark.parametrize(
    "spoil",
    [
        Path.unlink,
        lambda path: path.write_bytes(b""),
        lambda path: os.truncate(path, 20_000),
        overwrite_the_middle,
        scramble_the_postings,
    ],
)
def test_an_index_that_is_lost_while_serving_is_mended(indexed, mirror, launch, spoil):
    wire, offline = launch(), launch(PYTHON_DOCS_OFFLINE="1")
    assert wire.call("get_docs", slug="json")[0]
    assert mirror.requests == []
    mirror.is_open.clear()
    spoil(indexed)
    succeeded, text = offline.call("search_docs", query="json")
    assert (succeeded, "build-index" in text) == (False, True)
    mirror.is_open.set()
    assert wire.call("search_docs", query="json")[0]


@pytest.mark.parametrize("pragma", ["application_id = 0", "user_version = 99"])
def test_another_programs_index_or_a_newer_one_is_not_replaced_unasked(indexed, mirror, launch, pragma):
    with closing(sqlite3.connect(indexed)) as connection:
        connection.execute(f"PRAGMA {pragma}")
    succeeded, text = launch().call("search_docs", query="json")
    assert (succeeded, "build-index" in text, mirror.requests) == (False, True, [])


def test_a_cache_folder_that_cannot_be_made_is_reported(mirror, launch, home):
    (home / "file").touch()
    unusable = dict.fromkeys(["XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"], str(home / "file"))
    succeeded, text = launch(**unusable).call("search_docs", query="json")
    assert (succeeded, "writable" in text) == (False, True)


@pytest.mark.parametrize("reply", [None, b"<html>Maintenance</html>", b"PK\x03\x04half"])
def test_a_named_version_that_cannot_be_had_leaves_the_old_index(indexed, mirror, reply, capsys):
    before = indexed.read_bytes()
    mirror.files["/3.99/archives/python-3.99-docs-html.zip"] = reply
    assert main(["build-index", "--versions", "3.13,3.99"]) == 1
    assert "3.99" in capsys.readouterr().err.rpartition("error:")[2]
    assert indexed.read_bytes() == before


def test_a_default_build_takes_what_it_can_get_and_names_the_rest(mirror, capsys):
    del mirror.files["/3.14/archives/python-3.14-docs-html.zip"]
    assert main(["build-index"]) == 0
    report = capsys.readouterr().err
    assert "Skipped 3.10" in report
    assert "Python 3.13.1: from " in report
