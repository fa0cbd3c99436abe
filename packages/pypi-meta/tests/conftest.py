"""A package index on this machine."""

import json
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

    def answer(self, name, status, body=b"", headers=None):
        self.routes[f"/pypi/{name}/json"] = lambda handler: handler.reply(status, body, headers)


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


@pytest.fixture
def local_index(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with LocalIndex() as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
