"""The hook, as a command and through the server, given the events that clients send. There is no index."""

import io
import json
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import Client

from python_docs_mcp_server.__main__ import main
from python_docs_mcp_server._check.edge.source_files import KINDS
from python_docs_mcp_server._mcp import create_server
from python_docs_mcp_server._tools.edits import SUFFIXES, _patched
from python_docs_mcp_server._tools.hook import MAX_SHOWN

WRITE = {"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": "a.py"}}
OLD = "import imp, os, datetime\nx = 1\n"


@pytest.fixture
def hook(home, monkeypatch, capsys):
    def send(event, *arguments):
        data = event if isinstance(event, bytes) else json.dumps(event).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert main(["hook", *arguments]) == 0
        output = capsys.readouterr().out
        return json.loads(output) if output else None

    return send


def told(answer):
    return answer["hookSpecificOutput"]["additionalContext"].splitlines() if answer else []


def patch(old, new):
    lines = [*(f"-{line}" for line in old.splitlines()), *(f"+{line}" for line in new.splitlines())]
    return "\n".join(["*** Begin Patch", "*** Update File: a.py", "@@", *lines, "*** End Patch"])


def events(before, old, new):
    """How each client tells of one edit."""
    path = {"file_path": "a.py"}
    snake = {"old_string": old, "new_string": new}
    camel = {"filePath": "a.py", "oldString": old, "newString": new}
    return {
        "Edit": {"tool_input": path | snake},
        "MultiEdit": {"tool_input": path | {"edits": [snake]}},
        "Write": {"tool_input": path, "tool_response": {"originalFile": before}},
        "write_file": {"tool_input": path, "tool_response": {"returnDisplay": {"originalContent": before}}},
        "apply_patch": {"tool_input": {"command": patch(old, new)}},
        "copilot_applyPatch": {"tool_input": {"input": patch(old, new)}},
        "replace_string_in_file": {"tool_input": camel},
        "multi_replace_string_in_file": {"tool_input": {"replacements": [camel]}},
    }


@pytest.fixture(params=events("", "", ""))
def edit(request, hook):
    def make(before, old, new, newline="\n"):
        Path("a.py").write_text(before.replace(old, new), newline=newline)
        return told(hook({"tool_name": request.param, **events(before, old, new)[request.param]}))

    return make


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_it_gives_what_the_edit_brought_and_counts_the_rest(edit, newline):
    heading, error, warning, rest = edit(OLD, "x = 1", "datetime.datetime.utcnow()\nos.made_up", newline)
    assert heading == "python-docs found 1 error, 1 warning in a.py, for Python 3.13:"
    assert error.startswith("a.py:3:1: error: os.made_up does not exist")
    assert warning.startswith("a.py:2:1: warning: datetime.datetime.utcnow is deprecated")
    assert rest == "Not listed: 1 error from before this edit."


def test_an_edit_that_brings_nothing_draws_nothing(edit):
    assert edit(f"y = 2\n{OLD}", "y = 2", "# A remark\n# that moves the lines") == []


def test_a_finding_can_come_through_the_edited_line(edit):
    lines = edit("import imp\nimport ujson as json\njson.encode\n", "import ujson as json", "import json")
    assert lines[1].startswith("a.py:3:1: error: json.encode")
    assert len(lines) == 3


def test_of_two_lines_that_read_the_same_the_new_one_is_named(edit):
    assert edit("import os\nx = 1\ny = 2\nos.made_up\n", "x = 1", "x = 2\nos.made_up")[1].startswith(
        "a.py:3:"
    )


def test_where_the_old_text_is_unknown_the_written_lines_count(hook):
    Path("a.py").write_text(f"{OLD}os.made_up\n")
    given = {"filePath": "a.py", "code": "# ...existing code...\nos.made_up"}
    lines = told(hook({"tool_name": "insert_edit_into_file", "tool_input": given}))
    assert [line[:12] for line in lines[1:]] == ["a.py:3:1: er", "Not listed: "]


def test_a_patch_can_add_move_and_delete_files(hook):
    for name in ("new.py", "moved.py", "gone.py"):
        Path(name).write_text("import imp\nimport cgi\n")
    text = (
        "*** Begin Patch\n*** Add File: new.py\n+import imp\n+import cgi\n*** Delete File: gone.py\n"
        "*** Update File: old.py\n*** Move to: moved.py\n@@ x\n import imp\n+import cgi\n*** End of File\n"
        "*** End Patch\n"
    )
    lines = told(hook({"tool_name": "apply_patch", "tool_input": {"command": text}}))
    assert [line.split(": ")[0] for line in lines if ": error" in line] == [
        "new.py:1:8",
        "new.py:2:8",
        "moved.py:2:8",
    ]


@settings(derandomize=True)
@given(
    st.lists(st.tuples(st.sampled_from(" +-"), st.sampled_from(["", "  ", "+", "*** ", "@@"])), max_size=9)
)
def test_undoing_a_patch_gives_the_old_text(changes):
    lines = [(" ", "start"), *((mark, f"{text}{number}") for number, (mark, text) in enumerate(changes))]
    old, new = ("".join(f"{text}\n" for mark, text in lines if mark != other) for other in "+-")
    body = "".join(f"{mark}{text}\n" for mark, text in lines)
    [edit] = _patched(f"*** Begin Patch\n*** Update File: a.py\n@@\n{body}*** End Patch")
    assert edit.undo(new) == old


@pytest.mark.parametrize("name", ["PostToolUse", "AfterTool"])
def test_the_answer_names_the_clients_event(hook, name):
    Path("app").mkdir()
    Path("app/a.py").write_text("import cgi")
    answer = hook(WRITE | {"hook_event_name": name, "cwd": str(Path("app").absolute())})
    assert answer["hookSpecificOutput"]["hookEventName"] == name
    assert told(answer)[1].startswith("a.py:1:8: error: cgi was removed in 3.13")


def test_cursor_gets_its_own_field(hook):
    Path("a.py").write_text("import cgi")
    event = json.dumps(WRITE | {"hook_event_name": "postToolUse"}).encode("utf-8-sig")
    assert "cgi was removed" in hook(event)["additional_context"]


def test_a_notebook_is_reported_by_cell(hook):
    cells = [{"cell_type": "code", "source": source} for source in ("import imp", "import cgi")]
    Path("a.ipynb").write_text(json.dumps({"cells": cells}))
    event = {
        "tool_name": "NotebookEdit",
        "tool_input": {"notebook_path": "a.ipynb", "new_source": "import cgi"},
        "tool_response": {"original_file": json.dumps({"cells": cells[:1]})},
    }
    assert [line[:19] for line in told(hook(event))[1:]] == ["a.ipynb:cell 2:1:8:", "Not listed: 1 error"]


def test_it_is_brief(hook):
    Path("a.py").write_text("import os\n" + "".join(f"os.made_up_{number // 2}\n" for number in range(50)))
    lines = told(hook(WRITE))
    assert (len(lines), lines[-1]) == (MAX_SHOWN + 2, "And 40 more.")


@pytest.mark.parametrize(
    ("tool", "name", "text"),
    [
        ("read_file", "a.py", "import cgi"),
        ("Write", "a.md", "import cgi"),
        ("Write", "a.py", "-" * 500 + "1"),
    ],
    ids=["a read", "another language", "past a limit"],
)
def test_what_is_no_edit_of_code_that_can_be_checked_draws_nothing(hook, tool, name, text):
    Path(name).write_text(text)
    assert hook({"tool_name": tool, "tool_input": {"filePath": name}}) is None


@pytest.mark.parametrize("event", [b"", b"{", [], {}, {"tool_input": "text"}, {"file_path": 1}, WRITE])
def test_an_event_that_names_no_file_is_let_through(hook, event):
    assert hook(event) is None


def test_a_bad_setting_is_let_through(hook):
    Path("a.py").write_text("import cgi")
    assert hook(WRITE, "--target", "new") is None


def test_it_takes_the_files_that_check_reads():
    assert set(SUFFIXES) == KINDS.keys()


@pytest.mark.anyio
@pytest.mark.parametrize("fill_in", [json.dumps, dict], ids=["Claude Code", "Codex"])
async def test_the_running_server_gives_the_commands_answer(hook, fill_in):
    given = {"file_path": "a.py", "old_string": "x = 1", "new_string": "os.made_up"}
    async with Client(create_server()) as client:
        for text in (OLD.replace("x = 1", "os.made_up"), "import os"):
            Path("a.py").write_text(text)
            result = await client.call_tool("check_code", {"hook": {"tool_input": fill_in(given)}})
            assert json.loads(result.content[0].text) == (hook({"tool_input": given}) or {})
