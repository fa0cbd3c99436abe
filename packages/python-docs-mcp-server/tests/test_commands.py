import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from python_docs_mcp_server.__main__ import COMMANDS, main
from python_docs_mcp_server._cli.highlight import highlight_markdown

PROGRAM = [sys.executable, "-m", "python_docs_mcp_server"]


@pytest.fixture
def run(capsys):
    def run_command(*arguments):
        try:
            code = main(list(map(str, arguments)))
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run_command


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["show", "asyncio.TaskGroup"], 0, "ExceptionGroup"),
        (["show", "library/json", "json.dumps", "--version", "3.11"], 0, "3.11/library/json.html#json.dumps"),
        (["search", "turn", "text", "into", "an", "object"], 0, "json.loads"),
        (["search", "zzyzx"], 1, "Nothing"),
        (["compare", "itertools.batched", "3.11", "3.13"], 0, "3.12"),
        (["show", "json.laods"], 1, "json.loads"),
        (["show", "\udcff"], 1, "error"),
        (["show"], 2, "required"),
        (["build-index", "--versions", "three"], 2, "not a Python version"),
        (["build-index", "--from", ".python-version"], 1, ".python-version"),
        (["validate-corpus"], 0, "Python 3.14.0: "),
        (["validate-corpus", "--db-path", ".python-version"], 1, "build-index"),
        (["--version"], 0, "python-docs-mcp-server 0."),
    ],
)
def test_exit_codes_and_output(indexed, run, arguments, code, words):
    actual, out, err = run(*arguments)
    assert (actual, words in out + err, "\x1b" in out) == (code, True, False)


def test_json_is_the_tools_result(call, run):
    assert json.loads(run("show", "json.loads", "--json")[1]) == call("get_docs", slug="json.loads").data


def test_without_an_index_a_look_up_names_the_command(home, run):
    code, _, err = run("show", "json")
    assert (code, "build-index" in err) == (1, True)


def test_build_index_reads_the_version_from_the_docs_and_adds(home, run, html_docs, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "é #%20?"))
    assert run("build-index", "--from", html_docs["3.11"], "--versions", "3.11")[0] == 0
    assert run("build-index", "--add", "--from", html_docs["3.14"])[0] == 0
    assert re.findall(r"Python (\S+):", run("validate-corpus")[1]) == ["3.11.2", "3.14.0"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(run, command):
    code, out, _ = run(command, "--help")
    assert (code, out.startswith(f"usage: python-docs-mcp-server {command}")) == (0, True)


def test_text_from_the_user_cannot_steer_the_terminal(indexed, run):
    assert "\x1b" not in "".join(
        run("show", "library/json", "\x1b[2J")[1:] + run("compare", "\x1b[2J", "3.11", "3.13")[1:]
    )


def test_a_look_up_imports_neither_the_sdk_nor_the_builder(indexed):
    command = [sys.executable, "-X", "importtime", *PROGRAM[1:], "show", "json"]
    imports = subprocess.run(command, capture_output=True, check=True).stderr.decode()
    # The builder's front page imports nothing, and is loaded for `is_offline`.
    assert re.findall(r"\| +(mcp\b|docs_index_builder\.|pygments\b)", imports) == []


def test_a_legacy_encoding_does_not_fail_the_command(indexed):
    out = subprocess.check_output([*PROGRAM, "show", "json"], env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "naïve or ???" in out.decode("cp1252")


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX pipes")
def test_a_closed_pipe_is_quiet(indexed):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*PROGRAM, "show", "json"], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_an_error_and_no_traceback(indexed):
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([*PROGRAM, "show", "json"], stdout=full, stderr=subprocess.PIPE, check=False)
    assert (result.returncode, result.stderr) == (1, b"error: [Errno 28] No space left on device\n")


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps a working folder from being deleted")
def test_a_look_up_in_a_deleted_folder_answers_and_says_so(indexed, home, run, monkeypatch):
    (home / "gone").mkdir()
    monkeypatch.chdir(home / "gone")
    (home / "gone").rmdir()
    code, out, _ = run("show", "json.loads")
    assert (code, "working folder was deleted" in out) == (0, True)


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_declines(indexed, no_color, is_coloured):
    screen, terminal = os.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([*PROGRAM, "show", "json.dumps"], stdout=terminal, env=environment, check=True)
    shown = os.read(screen, 9999)
    os.close(screen)
    os.close(terminal)
    assert (b"\x1b[" in shown, b"indent=None" in shown) == (is_coloured, True)


def test_highlighting_keeps_code_as_it_is():
    shown = highlight_markdown(
        "Use `a*b*c`.\n\n> ```python\n> x = '**y**'\n>\n> z\n> ```\n\n```diff\n-old\n+new\n```"
    )
    plain = re.sub(r"\x1b\[[\d;]*m|>", "", shown)
    assert " ".join(plain.split()) == "Use a*b*c. x = '**y**' z -old +new"
    assert re.search(r"\x1b\[\d+m\+new", shown)
