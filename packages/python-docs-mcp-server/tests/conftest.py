import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from docs_index_builder import IndexBuild, build_index
from docs_index_builder._providers.cpython.sources.installed import usual_folders
from python_docs_mcp_server._docsets import Cache, jobs
from python_docs_mcp_server._mcp.tools import TOOLS
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._settings import KNOWN_VERSIONS

RELEASES = {"3.11": "3.11.2", "3.13": "3.13.1", "3.14": "3.14.0"}
NOT_THE_USERS = ("CLAUDE_PROJECT_DIR", "WORKSPACE_FOLDER_PATHS", "VIRTUAL_ENV", "CONDA_PREFIX")
SPHINX = [sys.executable, "-m", "sphinx", "-Q", Path(__file__).parent / "docs"]


@pytest.fixture(scope="session")
def html_docs(tmp_path_factory):
    """The folder of HTML for each version of the miniature docs."""
    root = tmp_path_factory.mktemp("html")
    runs = [
        subprocess.Popen([*SPHINX, root / version, "-D", f"{version=!s}", "-D", f"{release=!s}"])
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
    for name in [name for name in os.environ if name.startswith(("PYTHON_DOCS_", *NOT_THE_USERS))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PYTHON_DOCS_OFFLINE", "1")
    assert Cache().python.path.is_relative_to(tmp_path)
    return tmp_path


@pytest.fixture
def indexed(home, built_index):
    """The same user with 3.11, 3.13 and 3.14 indexed. Gives the index's path."""
    Cache().folder.mkdir(parents=True)
    return Path(shutil.copy(built_index, Cache().python.path))


@pytest.fixture
def call(indexed):
    """Calls a tool in this process, and returns its `Reply`."""

    def call_tool(name, **arguments):
        with Session() as session:
            return TOOLS[name].read(arguments).run(session)

    return call_tool


@pytest.fixture(scope="session")
def archives(html_docs, tmp_path_factory):
    """3.13, 3.14 and 3.15 by their paths on docs.python.org."""
    folder = tmp_path_factory.mktemp("archives")
    html = html_docs | {"3.15": folder / "3.15"}
    subprocess.run([*SPHINX, html["3.15"], "-D", "version=3.15", "-D", "release=3.15.0"], check=True)
    return {
        f"/{version}/archives/python-{version}-docs-html.zip": Path(
            shutil.make_archive(folder / version, "zip", html[version].parent, version)
        ).read_bytes()
        for version in ("3.13", "3.14", "3.15")
    }


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.authorizations.add(self.headers["Authorization"])
        self.server.is_open.wait()
        content = self.server.files.get(self.path, 404)
        status, body = (content, b"") if isinstance(content, int) else (200, content)
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if self.path.endswith("/"):
            self.send_header("Content-Type", "text/html")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def do_HEAD(self):
        self.do_GET()

    def do_CONNECT(self):
        """As a proxy, it lets nothing through."""
        self.server.other_hosts.append(self.path)
        self.send_error(403)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def serving():
    """A context manager for a local server. By default it serves its `files`, and records its `requests`.

    A number among the files is a status to answer with.
    """

    @contextmanager
    def serve(handler=Files, tls=None):
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            if tls:
                server.socket = tls.wrap_socket(server.socket, server_side=True)
            server.files, server.requests, server.is_open = {}, [], threading.Event()
            server.authorizations, server.other_hosts = set(), []
            server.is_open.set()
            thread = threading.Thread(target=server.serve_forever, args=(0.01,))
            thread.start()
            yield server
            server.shutdown()
            thread.join()

    return serve


@pytest.fixture
def mirror(home, archives, monkeypatch, serving):
    if any((folder / "objects.inv").exists() for each in KNOWN_VERSIONS for folder in usual_folders(each)):
        pytest.skip("this machine has Python's docs installed, which would stand in for the mirror's")
    with serving() as server:
        server.files |= archives
        monkeypatch.delenv("PYTHON_DOCS_OFFLINE")
        monkeypatch.setenv("PYTHON_DOCS_MIRROR", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "*")
        yield server
        server.is_open.set()
        with IndexBuild(Cache().python.path):  # Waits for any build.
            pass


@pytest.fixture
def started(monkeypatch):
    """The builds' processes."""
    processes, real = [], jobs.start_process

    def recording(*arguments, **options):
        processes.append(real(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(jobs, "start_process", recording)
    yield processes
    for each in processes:
        each.wait()


class Wire:
    """The server as a process, spoken to line by line."""

    def __init__(self, *command, roots=None, **environment):
        self.process = subprocess.Popen(
            command or [sys.executable, "-m", "python_docs_mcp_server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | environment,
        )
        self.notifications = []
        self._last_id = 0
        self._roots = [{"uri": str(root)} for root in roots or []]
        offered = {"roots": {}} if roots else {}
        client = {"name": "tests", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities=offered, clientInfo=client)
        self._write(method="notifications/initialized")

    def send(self, method, **params):
        self._last_id += 1
        self._write(id=self._last_id, method=method, params=params)
        return self._last_id

    def receive(self):
        while "method" in (message := json.loads(self.process.stdout.readline())):
            if message["method"] == "roots/list":
                self._write(id=message["id"], result={"roots": self._roots})
            else:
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
