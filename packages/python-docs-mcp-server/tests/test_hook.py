"""`hook`, given the events that clients send, on a machine with no index."""

import io
import json
import sys
from pathlib import Path

import pytest

from python_docs_mcp_server.__main__ import main
from python_docs_mcp_server._check.edge.source_files import KINDS
from python_docs_mcp_server._cli.hook import MAX_ERRORS, SUFFIXES

EDIT = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": "a.py"}}


@pytest.fixture
def hook(home, monkeypatch, capsys):
    def send(event, *arguments):
        data = event if isinstance(event, bytes) else json.dumps(event).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert main(["hook", *arguments]) == 0
        output = capsys.readouterr().out
        return json.loads(output) if output else None

    return send


@pytest.mark.parametrize("name", ["PostToolUse", "AfterTool"])
def test_claude_code_and_gemini_cli_get_the_errors_and_no_warning(hook, name):
    Path("app").mkdir()
    Path("app/a.py").write_text("import cgi, datetime\ndatetime.datetime.utcnow()")
    reply = hook(EDIT | {"hook_event_name": name, "cwd": str(Path("app").absolute())})["hookSpecificOutput"]
    heading, error = reply["additionalContext"].splitlines()
    assert reply["hookEventName"] == name
    assert heading.endswith("a.py, for Python 3.13:")
    assert error.startswith("a.py:1:8: error: cgi was removed in 3.13")


def test_cursor_gets_its_own_field(hook):
    Path("a.py").write_text("import cgi")
    event = json.dumps(EDIT | {"hook_event_name": "postToolUse"}).encode("utf-8-sig")
    assert "cgi was removed" in hook(event)["additional_context"]


def test_a_notebook_is_reported_by_cell(hook):
    Path("a.ipynb").write_text(json.dumps({"cells": [{"cell_type": "code", "source": "import cgi"}]}))
    assert "a.ipynb:cell 1:1:8:" in str(hook(EDIT | {"tool_input": {"notebook_path": "a.ipynb"}}))


def test_it_is_brief(hook):
    Path("a.py").write_text("import os\n" + "".join(f"os.made_up_{number // 2}\n" for number in range(50)))
    lines = hook(EDIT)["hookSpecificOutput"]["additionalContext"].splitlines()
    assert (len(lines), lines[-1]) == (MAX_ERRORS + 2, "And 40 more.")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "import datetime\ndatetime.datetime.utcnow()"),
        ("a.md", "import cgi"),
        ("a.py", "-" * 500 + "1"),
    ],
    ids=["a warning", "another language", "past a limit"],
)
def test_it_is_silent_unless_the_code_has_an_error(hook, name, text):
    Path(name).write_text(text)
    assert hook(EDIT | {"tool_input": {"file_path": name}}) is None


@pytest.mark.parametrize("event", [b"", b"{", [], {}, {"tool_input": "text"}, {"file_path": 1}, EDIT])
def test_an_event_that_names_no_file_is_let_through(hook, event):
    assert hook(event) is None


def test_a_bad_setting_is_let_through(hook):
    Path("a.py").write_text("import cgi")
    assert hook(EDIT, "--target", "new") is None


def test_it_takes_the_files_that_check_reads():
    assert set(SUFFIXES) == KINDS.keys()
