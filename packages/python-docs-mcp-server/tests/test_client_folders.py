"""Which folder is the project: the setting, the client's roots, its variables, or the working folder."""

import json
import os
import subprocess
import sys
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from python_docs_mcp_server._mcp.folders import folders_in_variables, paths_meant


@pytest.mark.parametrize(
    ("root", "path"),
    [
        ("file:///c%3A/Users/me/my%20app", r"c:\Users\me\my app"),
        ("file:///C:/app", r"C:\app"),
        ("file://C:/app", r"C:\app"),
        (r"file://C:\app", r"C:\app"),
        ("file:/C:/app", r"C:\app"),
        ("FILE://localhost/C:/app", r"C:\app"),
        ("file://server/share/app", r"\\server\share\app"),
        ("file:////server/share/app", r"\\server\share\app"),
        ("file://wsl%24/Ubuntu/app", r"\\wsl$\Ubuntu\app"),
        (r"c:\my%20app", r"c:\my%20app"),
        ("/c:/app", r"c:\app"),
        (r"\\server\share", r"\\server\share"),
    ],
)
def test_roots_on_windows(root, path):
    assert paths_meant(root, is_windows=True)[0] == path


@pytest.mark.parametrize(
    ("root", "paths"),
    [
        ("/srv/50%25", ["/srv/50%25"]),
        ("file:///srv/caf%C3%A9", ["/srv/café", "/srv/caf%C3%A9"]),
        ("file:///srv/c#/what?", ["/srv/c#/what?"]),
        ("vscode-remote://ssh-remote+box/srv/app", ["/srv/app"]),
    ],
)
def test_roots_elsewhere(root, paths):
    assert paths_meant(root, is_windows=False) == paths


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.text("aZ9 %#?:é日+", min_size=1), min_size=1, max_size=4))
def test_any_folders_address_leads_back_to_it(parts):
    path = "/".join(["/srv", *parts])
    assert paths_meant(f"file://{quote(path)}", is_windows=False)[0] == path
    assert path in paths_meant(f"file://{path}", is_windows=False)


@pytest.fixture
def folders(indexed, home):
    """Projects by their Python, and one that names none. The working folder's is 3.13."""
    made = {"3.11": home / "old, app", "3.14": home / "new", None: home / "frontend"}
    for version, folder in made.items():
        (folder / ".git").mkdir(parents=True)
        if version:
            (folder / ".python-version").write_text(version)
    return made


def test_the_clients_variables_may_hold_several_folders(folders, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(folders["3.11"]))
    monkeypatch.setenv("WORKSPACE_FOLDER_PATHS", f"{folders[None]},{folders['3.14']}")
    assert folders_in_variables() == (folders["3.11"], folders[None], folders["3.14"])


def test_the_setting_outranks_roots_which_outrank_variables(folders, launch):
    def detected(**options):
        return launch(**options).call("detect_python_version")[1].split(",")[0]

    old, new = str(folders["3.11"]), str(folders["3.14"])
    assert (
        detected(roots=["https://example.test", folders[None], new], CLAUDE_PROJECT_DIR=old) == "Python 3.14"
    )
    assert detected(roots=["/no/such/folder\0"], WORKSPACE_FOLDER_PATHS=old) == "Python 3.11"
    assert detected(roots=[new], PYTHON_DOCS_PROJECT=old) == "Python 3.11"


def test_the_stateless_protocol_takes_bare_paths_too(folders):
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
    }
    answers = {"roots": {"roots": [{"uri": str(folders["3.11"])}]}}
    params = {"name": "detect_python_version", "inputResponses": answers, "_meta": meta}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    command = [sys.executable, "-m", "python_docs_mcp_server"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        print(request, file=server.stdin, flush=True)
        result = json.loads(server.stdout.readline())["result"]
    assert result["structuredContent"]["detected_version"] == "3.11"


def test_a_setting_that_names_no_folder_is_reported(call, monkeypatch):
    monkeypatch.setenv("PYTHON_DOCS_PROJECT", "${workspaceFolder}")
    reply = call("get_docs", slug="json").data
    assert (reply["version"], "PYTHON_DOCS_PROJECT names" in reply["note"]) == ("3.13", True)


@pytest.mark.skipif(os.name == "nt", reason="needs a symbolic link")
def test_a_reply_that_depends_on_path_alone_says_so(call, folders, home, monkeypatch):
    (home / "bin").mkdir()
    (home / "bin/python3.11").touch(0o755)
    (home / "bin/python3").symlink_to("python3.11")
    monkeypatch.setenv("PATH", str(home / "bin"))
    monkeypatch.chdir(folders[None])
    for tool, arguments in [("get_docs", {"slug": "json"}), ("search_docs", {"query": "json"})]:
        assert "3.11 is a guess from PATH" in call(tool, **arguments).data["note"]
        assert "PATH" not in call(tool, **arguments, version="3.11").text
    newer = call("get_docs", slug="itertools.batched").data
    assert newer["version"] == "3.13"
    assert newer["note"].startswith("itertools.batched was added in 3.12. Python 3.11 is a guess")


def test_the_cache_folder_can_be_moved(call, indexed, home, monkeypatch):
    indexed.parent.rename(home / "moved")
    monkeypatch.setenv("PYTHON_DOCS_CACHE", "~/moved")
    assert call("get_docs", slug="json").data["content"]
