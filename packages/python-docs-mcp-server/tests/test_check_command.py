import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from python_docs_mcp_server._check.edge.file_checker import MAX_FILE_BYTES

TOO_NEW = "import tomllib\n"

pytestmark = pytest.mark.usefixtures("indexed")


def write(name, content=TOO_NEW):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def check(*arguments, stdin=""):
    command = [sys.executable, "-m", "python_docs_mcp_server", "check", *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=60)


def places(*arguments):
    findings = json.loads(check("--json", *arguments).stdout)["findings"]
    return [
        (Path(each["path"]).as_posix(), each["line"], each["column"], each["symbol"]) for each in findings
    ]


def test_errors_exit_1_and_warnings_0():
    write("a.py", TOO_NEW + "open('ran', 'w')")
    write("b.py", "import codecs\ncodecs.open")
    failed, warned = check("a.py", "--target", "3.10"), check("b.py", "--target", "3.14")
    assert (failed.returncode, warned.returncode) == (1, 0)
    assert failed.stdout.startswith("a.py:1:8: error: tomllib was added in 3.11; fails on 3.10.")
    assert failed.stderr == "1 error in 1 file, for Python 3.10.\n"
    assert warned.stdout.startswith("b.py:2:1: warning: ")
    assert not Path("ran").exists()


def test_it_needs_no_index(indexed):
    write("a.py")
    with_docs = check("a.py", "--target", "3.10")
    for content in (b"damaged", None):
        indexed.write_bytes(content) if content else indexed.unlink()
        result = check("a.py", "--target", "3.10")
        assert (result.returncode, result.stderr) == (1, with_docs.stderr)
        assert with_docs.stdout.startswith(result.stdout.rstrip())


def test_it_says_what_it_did_not_check():
    write("pyproject.toml", "[project]\nrequires-python = '>=3.8'")
    write("a.py", "import numpy, b")
    write("b.py", "")
    assert check(".").stderr.splitlines()[-1].startswith("Not checked: Python 3.8-3.9; numpy (")
    assert json.loads(check(".", "--json").stdout) == {
        "findings": [],
        "not_checked": ["Python 3.8-3.9", "numpy"],
    }


def test_annotations_for_github(home, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(home))
    write("1,2%.py")
    write("a.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": TOO_NEW}]}))
    source, notebook = check(".", "--github", "--target", "3.10").stdout.splitlines()
    assert source.startswith("::error file=project/1%2C2%25.py,line=1,col=8::tomllib was added")
    assert notebook.startswith("::error file=project/a.ipynb::Cell 1, line 1: tomllib was added")


@pytest.mark.parametrize("arguments", [["-"], []])
def test_stdin_may_be_a_fragment(arguments):
    assert check(*arguments, "--target", "3.10", stdin=f"    {TOO_NEW}").stdout.startswith("<stdin>:1:12: ")


def test_environments_are_skipped_unless_named():
    for name in ("src/a.py", "src/notes.txt", "any/b.py", "conda/c.py", ".tox/d.py", "script"):
        write(name)
    write("any/pyvenv.cfg", "")
    write("conda/conda-meta/history", "")
    assert [place[0] for place in places(".", "src/a.py", "--target", "3.10")] == ["src/a.py"]
    named = places("any", ".tox/d.py", "script", "--target", "3.10")
    assert [place[0] for place in named] == ["any/b.py", ".tox/d.py", "script"]


def test_each_file_is_checked_for_its_own_project():
    for name, lowest in (("old", "3.10"), ("new", "3.11")):
        write(f"{name}/pyproject.toml", f"[project]\nrequires-python = '>={lowest}'")
        write(f"{name}/src/a.py")
    assert places(".") == [("old/src/a.py", 1, 8, "tomllib")]


def test_a_module_of_the_project_hides_the_librarys():
    write("cgi.py", "")
    write("package/__init__.py", "import cgi\nimport imp")
    write("package/imp.py", "")
    assert places(".") == [("package/__init__.py", 2, 8, "imp")]


def test_files_are_decoded_as_python_decodes_them():
    code = "é = 1; import tomllib"
    write("bom.py", f"\r\n{code}".encode("utf-8-sig"))
    write("declared.py", f"# coding: latin-1\n{code}".encode("latin-1"))
    write("hex.py", "# coding: hex\n")
    write("undeclared.py", f"\n\nx = '{code}'".encode("latin-1"))
    write("wide.py", code.encode("utf-16"))
    assert places(".", "--target", "3.10") == [
        ("bom.py", 2, 15, "tomllib"),
        ("declared.py", 2, 15, "tomllib"),
        ("hex.py", 1, 1, "SyntaxError"),
        ("undeclared.py", 3, 6, "SyntaxError"),
        ("wide.py", 1, 1, "SyntaxError"),
    ]


def test_a_file_past_a_limit_is_an_error_and_the_rest_are_checked():
    write("a.py", "#" * (MAX_FILE_BYTES + 1))
    write("b.py", "-" * 500 + "1")
    write("c.py")
    assert [place[3] for place in places(".", "--target", "3.10")] == ["file", "file", "tomllib"]


def test_a_large_tree_keeps_its_order():
    names = [f"m{number:03}.py" for number in range(100)]
    for name in names:
        write(name)
    assert [place[0] for place in places(".", "--target", "3.10")] == names


@pytest.mark.parametrize(
    ("arguments", "says"),
    [(["absent.py"], "no file or folder absent.py"), ([".", "--target", "2.7"], "3.10")],
)
def test_bad_arguments_are_named(arguments, says):
    result = check(*arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert says in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such name")
def test_a_file_name_cannot_steer_the_terminal():
    write("\x1b[2J\n.py")
    assert check(".", "--target", "3.10").stdout.startswith(r"\x1b[2J\n.py:1:8: ")
