import os
from pathlib import Path

import pytest

from python_docs_mcp_server._client import Waiter
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools import check
from python_docs_mcp_server._tools.check import MAX_CODE_CHARS, MAX_FINDINGS


def test_a_finding_says_what_when_and_where_to_read(call):
    code = "import itertools\nitertools.batched('ab', 1, strict=True)"
    reply = call("check_code", code=code, version="3.12")
    assert reply.text.splitlines() == [
        "1 error for Python 3.12. Needs 3.13 or later.",
        "2:28 error: itertools.batched(strict=) was added in 3.13; fails on 3.12. "
        "Check the length of each batch yourself. [library/itertools#itertools.batched in 3.13]",
    ]
    assert reply.data["min_version"] == "3.13"
    (finding,) = reply.data["findings"]
    entry = call("get_docs", slug=finding["slug"], anchor=finding["anchor"], version=finding["docs_version"])
    assert "strict" in entry.data["content"]


@pytest.mark.parametrize(
    ("code", "version", "severity", "says"),
    [
        ("import codecs\ncodecs.open", "3.14", "warning", "deprecated since 3.14. Use open(), which"),
        ("import cgi", "3.11-3.14", "error", "cgi was removed in 3.13; fails on 3.13-3.14."),
        ("import os\nos.getcdw()", "3.13", "error", "Did you mean os.getcwd"),
        ("''.replace(a, b, count=1)", "3.12", "error", "keyword before 3.13; fails on 3.12. Pass it by"),
        ("sorted(a, reversed=1)", "3.12", "error", "Its keywords are key, reverse."),
        ("x = t''", "3.10-3.15", "error", "new in 3.14: t-string; fails on 3.10-3.13."),
        ("x = (", "3.13", "error", "SyntaxError: '(' was never closed"),
    ],
)
def test_wording(call, code, version, severity, says):
    reply = call("check_code", code=code, version=version)
    assert [finding["severity"] for finding in reply.data["findings"]] == [severity]
    assert says in reply.text


@pytest.mark.parametrize("code", ["", "x = 1", "import codecs\ncodecs.open\ncodecs.lookup"])
def test_clean_code_says_so(call, code):
    reply = call("check_code", code=code, version="3.11-3.13")
    assert reply == ({"findings": [], "checked_for": "3.11-3.13"}, "No findings for Python 3.11-3.13.")


@pytest.mark.parametrize(
    ("version", "checked_for"),
    [
        ("3.10", "3.10"),
        ("python3.12.1", "3.12"),
        ("latest", "3.14"),
        ("3.10-3.15", "3.10-3.15"),
        (" 3.14 – 3.11 ", "3.11-3.14"),
        ("3.12-latest", "3.12-3.14"),
        ("3.13+", "3.13-3.15"),
        (">=3.8,<3.12", "3.10-3.11"),
        (">=3.11,!=3.12.*,<3.14", "3.11, 3.13"),
    ],
)
def test_targets(call, version, checked_for):
    assert call("check_code", code="x = 1", version=version).data["checked_for"] == checked_for


@pytest.mark.parametrize(
    ("version", "says"),
    [("3.9", "3.10 to 3.15"), ("3.10-3.99", "3.10 to 3.15"), ("<3", "3.10 to 3.15"), ("new", "3.10-3.14")],
)
def test_a_bad_target_names_the_good_ones(call, version, says):
    with pytest.raises(UserError, match=says):
        call("check_code", code="x = 1", version=version)


@pytest.mark.parametrize(
    ("name", "text", "checked_for", "note"),
    [
        ("pyproject.toml", "[project]\nrequires-python = '>=3.8,<3.13'", "3.10-3.12", ""),
        (".python-version", "3.12", "3.12", ""),
        (".python-version", "3.8", "3.10", "cannot be checked for 3.8"),
        ("pyproject.toml", "[project", "3.13", "pyproject.toml"),
    ],
)
def test_the_default_is_the_projects(call, name, text, checked_for, note):
    Path(name).write_text(text)
    data = call("check_code", code="x = 1").data
    assert data["checked_for"] == checked_for
    assert note in data["note"] if note else "note" not in data


@pytest.mark.parametrize(
    ("version", "left_out"), [("3.9-3.11", "Python 3.9"), ("<3.12", "Python 3.9 and earlier"), (None, None)]
)
def test_what_was_not_checked_is_in_the_data_and_the_text(call, version, left_out):
    data, text = call("check_code", code="import numpy\nnumpy.float(1)", version=version)
    assert data["not_checked"] == [*filter(None, [left_out]), "numpy"]
    assert all(each in text.partition("Not checked: ")[2] for each in data["not_checked"])


def test_a_scripts_header_sets_the_default(call):
    code = '```python\n# /// script\n# requires-python = ">=3.14"\n# ///\nimport annotationlib\n```'
    assert call("check_code", code=code).data["checked_for"] == "3.14-3.15"
    assert call("check_code", code=code, version="3.12").data["checked_for"] == "3.12"


@pytest.mark.parametrize("separator", ["\n", ", ", " ", "()\n- "])
def test_bare_names_give_their_availability(call, separator):
    names = ["itertools.batched", "json.loads", "json.parse", "requests.get"]
    reply = call("check_code", code=separator.join(names), version="3.11")
    assert reply.data["availability"] == {
        "itertools.batched": "in 3.12-3.15; added in 3.12",
        "json.loads": "in 3.10-3.15",
        "json.parse": "in no version",
        "requests.get": "not in the standard library",
    }
    assert [finding["symbol"] for finding in reply.data["findings"]] == ["itertools.batched", "json.parse"]
    assert "json.loads: in 3.10-3.15" in reply.text


@pytest.mark.parametrize(
    ("code", "says"),
    [("#" * (MAX_CODE_CHARS + 1), "as path"), ("-" * 500 + "1", "nests"), ("os\n" * 1001, "Send fewer")],
    ids=["size", "depth", "names"],
)
def test_input_past_a_limit_is_refused(call, code, says):
    with pytest.raises(UserError, match=says):
        call("check_code", code=code)


def test_repeats_are_the_first_to_be_left_out(call):
    code = "import json\n" + "json.parse\n" * (MAX_FINDINGS + 20) + "import cgi"
    data = call("check_code", code=code, version="3.13").data
    assert len(data["findings"]) == MAX_FINDINGS
    assert data["findings"][-1]["symbol"] == "cgi"
    assert data["note"].startswith("21 ")


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def test_a_file_gives_what_its_code_gives(call):
    code = "import cgi, itertools, nowhere\nitertools.batched"
    write({"src/a.py": code})
    by_code = call("check_code", code=code)
    assert by_code.data["findings"]
    for path in ("src/a.py", " ./src/../src/a.py", str(Path("src/a.py").absolute())):
        assert call("check_code", path=path) == by_code


def test_a_folder_s_findings_name_their_file_and_cell(call):
    cells = '{"cells": [{"cell_type": "code", "source": "import imp"}]}'
    write({"src/a.py": "\nimport cgi", "src/b.ipynb": cells, "src/c.py": "", "other.py": "import pipes"})
    reply = call("check_code", path="src")
    summary, *lines = reply.text.splitlines()
    assert summary == "2 errors in 3 files, for Python 3.13."
    assert [line.partition(" error")[0] for line in lines] == ["src/a.py:2:8", "src/b.ipynb:cell 1:1:8"]
    places = [(each["path"], each.get("cell")) for each in reply.data["findings"]]
    assert (places, reply.data["files"]) == ([("src/a.py", None), ("src/b.ipynb", 1)], 3)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({}, "Give code, or the path"),
        ({"path": "a.py", "code": "x"}, "not both"),
        ({"path": "b.py"}, "no file or folder b.py"),
        ({"path": "../outside.py"}, "outside the project"),
        ({"path": "/"}, "outside the project"),
        ({"path": ".env"}, "not a file that ends with .py"),
        ({"path": "data"}, "no Python files"),
        ({"path": "a\0.py"}, "null character"),
    ],
)
def test_a_path_that_cannot_be_checked_says_why(call, arguments, says):
    write({"a.py": "", "../outside.py": "", ".env": "KEY=a b", "data/a.csv": ""})
    with pytest.raises(UserError, match=says):
        call("check_code", **arguments)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
def test_no_link_leads_out_of_the_project(call):
    write({"a.py": "", "../outside.py": "import cgi"})
    Path("link.py").symlink_to("../outside.py")
    assert call("check_code", path=".").data["files"] == 1
    with pytest.raises(UserError, match="outside the project"):
        call("check_code", path="link.py")


def test_a_folder_that_outlasts_the_wait_goes_on_at_the_next_call(home, monkeypatch):
    write({"a.py": "", "b.py": "import cgi"})
    monkeypatch.setattr(check, "_PROGRESS_SECONDS", -1)
    with Session(waiter=Waiter(print, 0)) as session, pytest.raises(UserError, match="1 of 2 files"):
        check.check_code(session, path=".")
    with Session(waiter=Waiter(print)) as session:
        assert len(check.check_code(session, path=".").data["findings"]) == 1


def test_a_micro_release_is_told_of_what_came_later(call):
    code = "import tarfile\ntarfile.data_filter"
    write({".python-version": "3.11.2"})
    assert "3.11.4" in call("check_code", code=code).text
    assert not call("check_code", code=code, version="3.11.9").data["findings"]
