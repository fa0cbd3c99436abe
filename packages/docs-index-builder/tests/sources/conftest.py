import os
import threading
import zipfile
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from urllib.parse import unquote

import pytest


@pytest.fixture(autouse=True)
def no_inherited_network_settings(monkeypatch):
    """These tests talk to their own servers, so neither offline mode nor a proxy may stand between."""
    for name in list(os.environ):
        if name == "PYTHON_DOCS_OFFLINE" or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


@pytest.fixture
def scratch(tmp_path):
    """Its name has the characters that break a path which is taken for a URL."""
    folder = tmp_path / ("scratch é #%20" if os.name == "nt" else "scratch é #%20?")
    folder.mkdir(mode=0o700)
    return folder


@pytest.fixture(scope="session")
def docs_files():
    """`docs_files("3.13")` is the least that counts as Python's docs, by path."""

    def make(version="3.13", prefix=""):
        header = f"# Sphinx inventory version 2\n# Project: Python\n# Version: {version}\n# zlib\n"
        return {
            f"{prefix}objects.inv": header.encode() + zlib.compress(b""),
            f"{prefix}index.html": f"<h1>Python {version}</h1>".encode(),
        }

    return make


@pytest.fixture(scope="session")
def write_files():
    def write(folder, files):
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    return write


@pytest.fixture(scope="session")
def zipped():
    def pack(files):
        buffer = BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return pack


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(self.path)
        self.server.requests.append(path)
        reply = self.server.routes.get(path, 404)
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        if callable(reply):
            reply(self)
        elif isinstance(reply, int):
            self.reply(b"<html>Sorry</html>", reply)
        else:
            self.reply(reply)

    def reply(self, body, status=200, length=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": length or len(body), "Connection": "close", **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    """`routes` maps a path to a body, a status, a function of the handler, or a list of those in turn."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.routes, httpd.requests = {}, []
        httpd.url = f"http://127.0.0.1:{httpd.server_port}"
        httpd.handle_error = lambda *_: None  # Clients hang up on purpose.
        thread = threading.Thread(target=httpd.serve_forever, args=(0.01,))
        thread.start()
        yield httpd
        httpd.shutdown()
        thread.join()
