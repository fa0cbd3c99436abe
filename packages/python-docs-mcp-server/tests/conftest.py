import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from docs_index_builder import build_index
from python_docs_mcp_server._mcp.tools import TOOLS
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._shelf import Shelf

RELEASES = {"3.11": "3.11.2", "3.13": "3.13.1", "3.14": "3.14.0"}


@pytest.fixture(scope="session")
def html_docs(tmp_path_factory):
    """The folder of HTML for each version of the miniature docs."""
    root = tmp_path_factory.mktemp("html")
    sphinx = [sys.executable, "-m", "sphinx", "-Q", Path(__file__).parent / "docs"]
    runs = [
        subprocess.Popen([*sphinx, root / version, "-D", f"{version=!s}", "-D", f"{release=!s}"])
        for version, release in RELEASES.items()
    ]
    assert [run.wait() for run in runs] == [0] * len(runs)
    return {version: root / version for version in RELEASES}


@pytest.fixture(scope="session")
def built_index(html_docs, tmp_path_factory):
    path = tmp_path_factory.mktemp("index") / "index.db"
    build_index(list(html_docs.values()), path)
    return path


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An offline user with an empty cache, at work in a project that uses Python 3.13."""
    project = tmp_path / "project"
    (project / ".git").mkdir(parents=True)
    (project / ".python-version").write_text("3.13\n")
    monkeypatch.chdir(project)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "cache"))
    for name in [name for name in os.environ if name.startswith("PYTHON_DOCS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PYTHON_DOCS_OFFLINE", "1")
    assert Shelf().python.path.is_relative_to(tmp_path)
    return tmp_path


@pytest.fixture
def indexed(home, built_index):
    """The same user with 3.11, 3.13 and 3.14 indexed. Gives the index's path."""
    Shelf().folder.mkdir(parents=True)
    return Path(shutil.copy(built_index, Shelf().python.path))


@pytest.fixture
def call(indexed):
    """Calls a tool in this process, and returns its `Reply`."""

    def call_tool(name, **arguments):
        with Session() as session:
            return TOOLS[name].read(arguments).run(session)

    return call_tool


class Wire:
    """The server as a process, spoken to line by line."""

    def __init__(self, *command, **environment):
        self.process = subprocess.Popen(
            command or [sys.executable, "-m", "python_docs_mcp_server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | environment,
        )
        self.notifications = []
        self._last_id = 0
        client = {"name": "tests", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._write(method="notifications/initialized")

    def send(self, method, **params):
        self._last_id += 1
        self._write(id=self._last_id, method=method, params=params)
        return self._last_id

    def receive(self):
        while "id" not in (message := json.loads(self.process.stdout.readline())):
            self.notifications.append(message)
        return message

    def request(self, method, **params):
        self.send(method, **params)
        return self.receive()["result"]

    def call(self, tool, **arguments):
        """Whether the call succeeded, and its text."""
        result = self.request("tools/call", name=tool, arguments=arguments, _meta={"progressToken": 1})
        return not result.get("isError"), result["content"][0]["text"]

    def _write(self, **message):
        self.process.stdin.write(
            json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode() + b"\n"
        )
        self.process.stdin.flush()


@pytest.fixture
def launch(home):
    """Starts a server process, and gives its `Wire` once the handshake is done."""
    wires = []

    def start(*command, **environment):
        wires.append(Wire(*command, **environment))
        return wires[-1]

    yield start
    for wire in wires:
        with wire.process:
            wire.process.kill()


@pytest.fixture
def anyio_backend():
    return "asyncio"
