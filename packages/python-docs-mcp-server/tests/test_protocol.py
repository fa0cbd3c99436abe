"""The tools through a real MCP client, on both generations of the protocol."""

import inspect
import json
import threading
import time
from pkgutil import resolve_name

import anyio
import pytest
from mcp import Client, MCPError, types

from python_docs_mcp_server._mcp import create_server
from python_docs_mcp_server._mcp.replies import TEXT_ONLY_CLIENTS, result_of
from python_docs_mcp_server._mcp.tools import TOOLS
from python_docs_mcp_server._tools.base import MAX_REPLY_BYTES, Reply, size_as_sent

pytestmark = pytest.mark.anyio

CALLS = {
    "search_docs": ({"query": "asyncio.TaskGroup"}, "hits", "waits for its tasks"),
    "get_docs": ({"slug": "library/json", "anchor": "json.loads"}, "content", "into an object"),
    "check_code": ({"code": "import cgi"}, "findings", "removed in 3.13"),
    "compare_versions": ({"symbol": "itertools.batched", "v1": "3.11", "v2": "3.14"}, "change", "3.12"),
    "list_versions": ({}, "versions", "3.13 (default)"),
    "detect_python_version": ({}, "detected_version", ".python-version"),
    "lookup_package_docs": ({"package": "json"}, "note", "search_docs"),
}


@pytest.fixture(params=["auto", "legacy"])
def connect(request, indexed):
    return lambda **options: Client(create_server(), mode=request.param, **options)


async def test_tools_are_read_only_with_plain_types_in_few_bytes(connect):
    async with connect() as client:
        tools = (await client.list_tools()).tools
        assert len(client.instructions) <= 250
    assert {tool.name for tool in tools} == {*CALLS, "whatsnew_for_version"}
    assert all(tool.annotations.read_only_hint for tool in tools)
    assert [tool.name for tool in tools if tool.annotations.open_world_hint] == ["lookup_package_docs"]
    assert all(tool.title for tool in tools)
    always_loaded = [tool.name for tool in tools if tool.meta == {"anthropic/alwaysLoad": True}]
    assert always_loaded == ["search_docs", "get_docs", "check_code"]
    sent = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    types_used = {schema["type"] for tool in tools for schema in tool.input_schema["properties"].values()}
    assert types_used == {"string", "integer"}
    assert len(json.dumps(sent, separators=(",", ":"))) < 5300


@pytest.mark.parametrize("tool", CALLS)
async def test_a_result_is_data_and_text(connect, tool):
    arguments, field, words = CALLS[tool]
    async with connect() as client:
        result = await client.call_tool(tool, arguments)
    assert not result.is_error
    assert result.structured_content[field]
    assert words in result.content[0].text


@pytest.mark.parametrize("name", TEXT_ONLY_CLIENTS)
async def test_a_client_that_would_show_the_data_gets_only_the_text(connect, name):
    async with connect(client_info=types.Implementation(name=name, version="1")) as client:
        result = await client.call_tool("search_docs", {"query": "asyncio.TaskGroup"})
    assert result.structured_content is None
    assert "waits for its tasks" in result.content[0].text


async def test_a_piece_that_a_client_would_cut_is_shortened_and_paging_loses_nothing(connect, monkeypatch):
    page = {"slug": "library/json", "max_chars": 50_000}
    async with connect() as client:
        whole = await client.call_tool("get_docs", page)
        limit = size_as_sent(whole.content[0].text) * 3 // 4
        monkeypatch.setattr("python_docs_mcp_server._mcp.tools.MAX_REPLY_BYTES", limit)
        pieces, start = [], 0
        while start is not None:
            piece = await client.call_tool("get_docs", page | {"start_index": start})
            assert size_as_sent(piece.content[0].text) <= limit
            pieces.append(piece.structured_content["content"])
            start = piece.structured_content.get("next_start_index")
    assert len(pieces) > 1
    assert " ".join(pieces).split() == whole.structured_content["content"].split()


@pytest.mark.parametrize("line", ["plain words", "日本語", '"\\'])
def test_any_other_long_text_is_cut_by_us_and_says_so(line):
    text = result_of(Reply({"hits": []}, "plain\n" * 1000 + f"{line}\n" * 20_000), None).content[0].text
    assert MAX_REPLY_BYTES / 2 < size_as_sent(text) <= MAX_REPLY_BYTES
    assert text.endswith("are left out. Ask about less.]")


def test_a_pending_reply_says_so_in_its_text():
    assert "again" in result_of(Reply({"pending": True}, "Half is read."), "claude-code").content[0].text


async def test_codex_names_its_folder_with_each_call(connect, home):
    (home / "other").mkdir()
    (home / "other/.python-version").write_text("3.11")
    meta = {"codex/sandbox-state-meta": {"sandboxCwd": (home / "other").as_uri()}}
    async with connect() as client:
        assert client.server_capabilities.experimental.keys() == meta.keys()
        result = await client.call_tool("detect_python_version", {}, meta=meta)
    assert result.structured_content["detected_version"] == "3.11"


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("get_docs", {"slug": "json", "python_version": "3.14"}, "no argument 'python_version'"),
        ("get_docs", {}, "needs the argument slug"),
        ("get_docs", {"slug": "json", "version": 3.1}, "in quotes"),
        ("get_docs", {"slug": "json", "max_chars": 99}, "from 100 to 50000"),
        ("get_docs", {"slug": "json", "max_chars": True}, "must be an integer"),
        ("get_docs", {"slug": "json", "start_index": 2**63}, "start_index"),
        ("get_docs", {"slug": "library/jsno"}, "library/json"),
        ("get_docs", {"slug": "library/json", "anchor": "json.laods"}, "json.loads"),
        ("get_docs", {"slug": "itertools.batched", "version": "3.11"}, "added in 3.12"),
        ("get_docs", {"slug": "json", "version": "3.12"}, "3.11, 3.13, 3.14. Add it with"),
        ("get_docs", {"slug": "json", "version": "banana"}, "not a Python version"),
        ("search_docs", {"query": "x", "kind": "all"}, "one of auto, page"),
        ("search_docs", {"query": "x" * 10_001}, "10,000"),
        ("search_docs", {"query": " "}, "empty"),
    ],
)
async def test_an_error_names_the_cause_and_the_remedy(connect, tool, arguments, words):
    async with connect() as client:
        result = await client.call_tool(tool, arguments)
    assert result.is_error
    assert words in result.content[0].text


@pytest.mark.parametrize("tool", TOOLS.values())
def test_a_tools_parameters_are_its_functions(tool):
    function = resolve_name(f"python_docs_mcp_server._tools.{tool.module}:{tool.name}")
    inspect.signature(function).bind("session", **tool.model_fields)


async def test_an_unknown_tool_is_a_protocol_error(connect):
    async with connect() as client:
        with pytest.raises(MCPError, match="search_docs") as caught:
            await client.call_tool("find_docs", {})
    assert caught.value.code == -32602


async def test_the_argument_that_gemini_adds_is_ignored(connect):
    async with connect() as client:
        assert not (await client.call_tool("get_docs", {"slug": "json", "wait_for_previous": True})).is_error


async def test_a_recurring_note_is_given_in_full_once_to_each_client(indexed, home):
    (home / "project" / ".python-version").write_text("3.12")
    server = create_server()
    for _ in range(2):
        async with Client(server) as client:
            assert (await client.call_tool("get_docs", {"slug": "json.laods"})).is_error
            results = [await client.call_tool("get_docs", {"slug": "json"}) for _ in range(2)]
        assert [result.structured_content["note"] for result in results] == [
            "The project's Python is 3.12, which is not indexed; 3.11 serves instead.",
            "3.12 is not indexed; 3.11 serves.",
        ]


async def test_a_cancelled_call_stops_its_work(connect, monkeypatch):
    started, stopped = threading.Event(), threading.Event()

    def endless(session):
        started.set()
        try:
            while True:
                session.checkpoint()
                time.sleep(0.01)
        finally:
            stopped.set()

    monkeypatch.setattr("python_docs_mcp_server._tools.versions.list_versions", endless)
    async with connect() as client:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(client.call_tool, "list_versions", {})
            await anyio.to_thread.run_sync(started.wait, 30)
            tasks.cancel_scope.cancel()
        assert await anyio.to_thread.run_sync(stopped.wait, 30)


@pytest.mark.filterwarnings("ignore:.*[Rr]oots.*deprecated")  # Clients still offer them.
async def test_the_clients_root_is_the_project(connect, home):
    root = home / "other #1 é"
    root.mkdir()
    (root / ".python-version").write_text("3.11")

    async def list_roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=root.as_uri())])

    async with connect(list_roots_callback=list_roots) as client:
        for version in ("3.11", "3.14"):
            (root / ".python-version").write_text(f"{version}\n" * int(version[-1]))
            result = await client.call_tool("get_docs", {"slug": "json"})
            assert result.structured_content["version"] == version
