"""What tools share: the default version, the open index and the result cache."""

import json
import os
from contextlib import closing

import pytest

from docs_index_builder import build_index
from docs_index_core import IndexFileError, query_languages
from python_docs_mcp_server._client import CancelledError, Waiter
from python_docs_mcp_server._docsets.index_file import IndexFile
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._mcp.tools import TOOLS
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.check import check_code


@pytest.mark.parametrize(
    ("spelling", "version"),
    [
        ("3.11", "3.11"),
        ("3.11.9", "3.11"),
        ("python3.14", "3.14"),
        ("3.14t", "3.14"),
        ("latest", "3.14"),
        ("", "3.13"),
    ],
)
def test_version_spellings(call, spelling, version):
    assert call("get_docs", slug="json", version=spelling).data["version"] == version


def test_a_url_names_its_version(call):
    url = "https://docs.python.org/ja/3.11/library/json.html#json.loads"
    assert call("get_docs", slug=url).data["version"] == "3.11"
    assert call("get_docs", slug=url, version="3.14").data["version"] == "3.14"


def test_the_variable_outranks_the_project(call, monkeypatch):
    monkeypatch.setenv("PYTHON_DOCS_VERSION", "3.11")
    assert [each["version"] for each in call("list_versions").data["versions"] if each["is_default"]] == [
        "3.11"
    ]
    monkeypatch.setenv("PYTHON_DOCS_VERSION", "newest")
    with pytest.raises(UserError, match="PYTHON_DOCS_VERSION"):
        call("list_versions")


@pytest.mark.parametrize(
    ("tool", "arguments"), [("get_docs", {"slug": "json"}), ("search_docs", {"query": "json"})]
)
def test_the_nearest_version_serves_the_older_on_a_tie_and_says_so(call, home, tool, arguments):
    (home / "project" / ".python-version").write_text("3.12.4")
    reply = call(tool, **arguments)
    assert "3.12, which is not indexed; 3.11 serves" in reply.data["note"]
    assert reply.data["note"] in reply.text


def test_a_search_without_a_version_covers_all_and_explains(call, home):
    (home / "project" / ".python-version").write_text("3.11.9")
    hit = call("search_docs", query="itertools.batched").data["hits"][0]
    assert (hit["version"], hit["status"]) == (
        "3.13",
        "added in 3.12; fails on 3.11, the project's oldest Python",
    )
    assert "added in 3.12" in call("search_docs", query="itertools.batched", version="3.11").data["note"]


@pytest.mark.parametrize(("supported", "fails"), [(">=3.9", "3.9"), (">=3.11", "3.11"), (">=3.12", None)])
def test_a_hit_says_if_the_oldest_supported_python_lacks_it(call, home, supported, fails):
    (home / "project" / "pyproject.toml").write_text(f'[project]\nrequires-python = "{supported}"')
    hit = call("search_docs", query="itertools.batched", version="3.13").data["hits"][0]
    assert hit["status"] == "added in 3.12" + (
        f"; fails on {fails}, the project's oldest Python" if fails else ""
    )


def test_words_that_were_not_understood_are_named(call):
    reply = call("search_docs", query="как работает itertools.batched")
    assert "Not understood, so left out: как, работает." in reply.data["note"]


def test_the_description_names_each_language_of_queries():
    assert all(language in TOOLS["search_docs"].__doc__ for language in query_languages())


@pytest.mark.parametrize(
    "query", ["zzyzx qwfp", "requests.get", "ModuleNotFoundError: No module named 'yaml'"]
)
def test_what_is_not_there_points_to_the_package_look_up(call, query):
    assert "lookup_package_docs" in call("search_docs", query=query).text


def test_a_reply_stays_within_8000_bytes(call):
    reply = call("search_docs", query=" ".join(f"json.{'x' * 70}{number}" for number in range(100)))
    assert len(json.dumps(reply.data)) + len(reply.text.encode()) <= 8000


def test_cancelling_reaches_the_checker(indexed):
    waiter = Waiter(print)
    waiter.cancelled.set()
    with Session(waiter=waiter) as session, pytest.raises(CancelledError):
        check_code(session, code="import json\n" * 1000)


def test_a_cut_page_says_how_to_go_on(call):
    reply = call("get_docs", slug="library/json", max_chars=500)
    assert f"start_index={reply.data['next_start_index']}" in reply.text
    assert "anchor" not in reply.data


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be replaced")
def test_a_new_index_serves_the_next_call_while_the_old_one_finishes_its_own(indexed, html_docs):
    shared = IndexFile(indexed)
    with closing(shared), shared.borrow() as old:
        build_index([html_docs["3.11"]], indexed)
        with shared.borrow() as new:
            assert new.index.versions == ("3.11",)
        assert old.index.read("itertools.batched").version == "3.14"
    with pytest.raises(IndexFileError, match="closed"):
        old.index.read("json")


def test_as_on_windows_the_index_is_closed_between_calls(indexed):
    with IndexFile(indexed, keep_open=False).borrow() as opened:
        assert opened.index.read("json").content
    with pytest.raises(IndexFileError, match="closed"):
        opened.index.read("json")


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="permissions do not bind this user")
def test_a_read_only_cache_folder_serves(call, indexed):
    indexed.parent.chmod(0o555)
    try:
        assert call("get_docs", slug="json.loads").data["content"]
    finally:
        indexed.parent.chmod(0o755)


def test_results_persist_until_the_index_changes(call, indexed):
    def count():
        return len(list(indexed.with_name("results").iterdir()))

    assert call("get_docs", slug="json") == call("get_docs", slug="json", version="3.13.1")
    assert count() == 1
    os.utime(indexed, (1, 1))
    call("get_docs", slug="json")
    assert count() == 2


def test_a_damaged_result_is_never_believed(call, indexed):
    reply = call("get_docs", slug="json")
    (file,) = indexed.with_name("results").iterdir()
    file.write_bytes(file.read_bytes().replace(b"json", b"yaml"))
    assert call("get_docs", slug="json") == reply
