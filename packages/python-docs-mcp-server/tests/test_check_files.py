"""What `check` reads: notebooks, stubs, scripts, ignored files and odd ones."""

import json
import multiprocessing
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from python_docs_mcp_server._check.edge.file_checker import MAX_TOKENS, FileChecker
from python_docs_mcp_server._check.edge.notebooks import as_python
from python_docs_mcp_server._check.edge.project_checker import ProjectChecker
from python_docs_mcp_server._check.edge.source_files import source_files
from python_docs_mcp_server._check.edge.workers import check_in_workers
from python_docs_mcp_server._session import Session

pytestmark = pytest.mark.usefixtures("home")


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())


def report(name, text):
    write({name: text})
    with Session() as session:
        return FileChecker(ProjectChecker(session)).check_file(Path(name))


def errors(name, text):
    found = report(name, text).findings
    return [(each.cell, each.line, each.symbol) for each in found if each.severity == "error"]


def notebook(*cells, **metadata):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps(
        {"cells": [{"cell_type": "markdown", "source": "import imp"}, *code], "metadata": metadata}
    )


def test_cells_share_their_names_and_findings_are_by_cell():
    text = notebook("import os\r\n", "", "x = (", "await f()\nos.getcdw()", "%%time\nimport cgi")
    assert errors("a.ipynb", text) == [(4, 1, "SyntaxError"), (5, 2, "os.getcdw"), (6, 2, "cgi")]


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline",
        "!pip install \\\n  'rich",
        "for name in names:\n    !echo {name} (",
        "files = !ls",
        "a, b = %sx ls",
        "found['all'] = !ls",
        'print("x = %d" % x)',
        "len?",
        "??len",
        "x = ('%s'\n     % 1\n     != 2)",
        "x = '''\n!(\n'''",
        "x = 1 \\\n    % 2  # why?",
    ],
)
def test_magics_are_passed_over_and_lines_keep_their_place(cell):
    assert errors("a.ipynb", notebook(f"{cell}\nimport cgi")) == [(2, cell.count("\n") + 2, "cgi")]


@pytest.mark.parametrize("cell", ["%%bash\nimport cgi (", "pip install rich", "  x = 1\n  y = 2"])
def test_what_only_ipython_accepts_is_no_error(cell):
    assert errors("a.ipynb", notebook(cell)) == []


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("%!?=a '\"([)\\#\n"))
def test_a_cell_keeps_its_lines_or_is_left_out(cell):
    assert as_python(f"{cell}\n").count("\n") in (0, cell.count("\n") + 1)


def test_a_notebook_in_another_language_is_named_and_not_checked():
    result = report("a.ipynb", notebook("x <- c(1, 2)$a", kernelspec={"language": "R"}))
    assert (result.findings, result.choice.left_out) == ((), "notebooks in R")


@pytest.mark.parametrize(
    ("text", "cause"), [("{", "not valid JSON"), ("[" * 9999, "JSON"), ("[]", "format 4")]
)
def test_a_broken_notebook_is_an_error(text, cause):
    [finding] = report("a.ipynb", text).findings
    assert cause in finding.message


def test_a_stub_is_never_evaluated():
    code = "class Node:\n    def parent(self) -> Node: ...\n"
    assert errors("a.py", code)
    assert not errors("a.pyi", code)


def test_a_scripts_header_sets_its_range_and_dependencies():
    header = '# /// script\n# requires-python = ">=3.14"\n# dependencies = ["legacy-cgi"]\n# ///\n'
    assert errors("a.py", header + "import annotationlib, cgi, imp") == [(None, 5, "imp")]


@pytest.mark.parametrize(
    "files",
    [
        {"chunk.py": ""},
        {"src/chunk/__init__.py": ""},
        {"chunk/text/split.py": ""},
        {"requirements.txt": "standard_chunk; python_version >= '3.13'"},
    ],
)
def test_an_own_module_or_a_backport_is_not_the_removed_one(files, call):
    code = "from chunk import split"
    assert errors("tests/a.py", code)
    write(files)
    assert not errors("tests/a.py", code)
    assert call("check_code", code=code).data == {"findings": [], "checked_for": "3.13"}


def test_an_installed_backport_is_checked_as_a_package():
    site = ".venv/lib/python3.13/site-packages"
    write(
        {
            "pyproject.toml": "[project]\ndependencies = ['pyasyncore']",
            ".venv/pyvenv.cfg": "home = bin\nversion = 3.13.1",
            f"{site}/asyncore.py": "def loop(): ...",
            f"{site}/pyasyncore-1.0.dist-info/RECORD": "asyncore.py,,",
        }
    )
    assert errors("a.py", "import asyncore\nasyncore.loop()\nasyncore.gone()") == [(None, 3, "asyncore.gone")]


def test_a_folder_without_init_does_not_hide_a_standard_module():
    write({"json/convert.py": ""})
    assert errors("a.py", "import json\njson.parse") == [(None, 2, "json.parse")]


def test_folders_honour_gitignore():
    write({".gitignore": "\ufeffbuild/\r\n/top.py\r\n*_pb2.py\r\n!\r\n", ".git/info/exclude": "mine.py"})
    write({"src/.gitignore": "!kept_pb2.py\n/deep/*.ipynb", "vendor/.git": ""})
    kept = ["src/a.PYI", "src/kept_pb2.py", "src/top.py", "vendor/a_pb2.py"]
    ignored = ["top.py", "build/a.py", "src/build/a.py", "src/a_pb2.py", "src/mine.py", "src/deep/a.ipynb"]
    write(dict.fromkeys(kept + ignored, ""))
    for folder, expected in [(".", kept), ("src", kept[:3]), ("build", ["build/a.py"])]:
        assert [path.as_posix() for path in source_files(Path(folder))] == expected


def test_a_fault_in_the_checker_costs_one_file(monkeypatch):
    monkeypatch.setattr(ProjectChecker, "check", lambda *_: {}["key"])
    assert "our fault: KeyError" in report("a.py", "").findings[0].message


def test_a_file_that_would_take_too_much_memory_is_refused():
    assert "more than" in report("a.py", "a\n" * MAX_TOKENS).findings[0].message
    assert not report("b.py", f"a = '{'b' * 2 * MAX_TOKENS}'").findings


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_under_a_memory_cap_the_message_names_memory():
    write({"a.py": "a\n" * (MAX_TOKENS // 2 - 1), "b.py": "import cgi"})
    command = ["sh", "-c", 'ulimit -v 200000; exec "$0" -m python_docs_mcp_server check .', sys.executable]
    first, second = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    assert "not enough memory" in first
    assert "cgi" in second


@pytest.mark.skipif(os.name == "nt", reason="needs a named pipe")
def test_a_killed_worker_costs_the_file_that_it_was_reading():
    write({"a.py": "import cgi"})
    os.mkfifo("slow.py")

    def kill_the_reader():
        with Path("slow.py").open("wb"):  # It opens once the worker has opened the other end.
            [worker] = multiprocessing.active_children()
            worker.kill()
            worker.join()

    killer = threading.Thread(target=kill_the_reader, daemon=True)
    killer.start()
    reports = list(check_in_workers([Path("a.py"), Path("slow.py"), Path("a.py")], ProjectChecker, 1))
    killer.join()
    assert [each.findings[0].symbol for each in reports] == ["cgi", "file", "cgi"]
    assert "Not checked: the process that was reading it" in reports[1].findings[0].message
