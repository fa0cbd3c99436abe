"""A package index on this machine."""

import hashlib
import json
import os
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class LocalIndex(ThreadingHTTPServer):
    """Answers each path from `routes`, where a route is a function of the handler, and others with 404."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes = {}
        self.requests = []
        self.closing = threading.Event()

    def publish(self, name, **info):
        body = json.dumps({"info": {"name": name, "version": "1.0", **info}}).encode()
        self.answer(name, 200, body)

    def list_files(self, name, files):
        """Serve a page of the simple API, in its JSON form, and the files on it."""
        entries = []
        for filename, content in files.items():
            self.serve(f"/files/{filename}", content)
            hashes = {"sha256": hashlib.sha256(content).hexdigest()}
            entries.append({"filename": filename, "url": f"../../files/{filename}", "hashes": hashes})
        headers = {"Content-Type": "application/vnd.pypi.simple.v1+json"}
        self.serve(f"/simple/{name}/", json.dumps({"files": entries}).encode(), headers=headers)

    def serve(self, path, body=b"", status=200, headers=None):
        self.routes[path] = lambda handler: handler.reply(status, body, headers)

    def answer(self, name, status, body=b"", headers=None):
        self.serve(f"/pypi/{name}/json", body, status, headers)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        with suppress(OSError):  # The client hangs up on answers that are too slow or too large.
            self.server.routes.get(self.path, lambda handler: handler.reply(404))(self)

    def reply(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        """Keep the tests' output quiet."""


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A user with no settings."""
    folder = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_", "XDG_CONFIG", "NETRC"))]:
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("APPDATA", str(folder / ".config"))
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(folder / "system"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return folder


@pytest.fixture
def local_index():
    yield from _running_index()


@pytest.fixture
def other_site():
    yield from _running_index()


def _running_index():
    with LocalIndex() as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
