"""A minimal MCP client on stdio, so that every server is measured over the same wire."""

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

OURS = (sys.executable, "-m", "python_docs_mcp_server")
EMPTY = (sys.executable, str(Path(__file__).with_name("empty_server.py")))


def environment(cache_home: Path) -> dict[str, str]:
    """Keeps this server, and the peer, off the network and on the given index."""
    offline = {"PYTHON_DOCS_OFFLINE": "1", "PYTHON_DOCS_MCP_DISABLE_AUTO_INDEX": "1"}
    return os.environ | offline | {"XDG_CACHE_HOME": str(cache_home)}


@cache
def plain_project() -> Path:
    """A folder that names its Python and has no packages, wherever the benchmark is run from."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    (folder / ".git").mkdir()
    (folder / ".python-version").write_text("3.13")
    return folder


class Result(NamedTuple):
    data: dict[str, Any]
    text: str
    is_error: bool
    seconds: float

    @property
    def size(self) -> int:
        """What a model reads: the larger of the two forms, in bytes."""
        compact = json.dumps(self.data, separators=(",", ":"), ensure_ascii=False)
        return max(len(self.text.encode()), len(compact.encode()))


class Server:
    def __init__(self, command: Sequence[str], cache_home: Path, project: Path | None = None) -> None:
        started = time.perf_counter()
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
            env=environment(cache_home),
            cwd=project or plain_project(),
        )
        self._last_id = 0
        client = {"name": "benchmarks", "version": "1"}
        self._request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")
        self.tools: list[dict[str, Any]] = self._request("tools/list")["tools"]
        self.startup_seconds = time.perf_counter() - started

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._process:
            self._process.kill()

    def call(self, tool: str, **arguments: object) -> Result:
        started = time.perf_counter()
        result = self._request("tools/call", name=tool, arguments=arguments)
        seconds = time.perf_counter() - started
        text = "".join(block.get("text", "") for block in result.get("content", ()))
        return Result(result.get("structuredContent") or {}, text, bool(result.get("isError")), seconds)

    def mebibytes(self) -> float:
        return resident_mebibytes(self._process.pid)

    def _send(self, **message: object) -> None:
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()

    def _request(self, method: str, **params: object) -> dict[str, Any]:
        self._last_id += 1
        self._send(id=self._last_id, method=method, params=params)
        for line in self._process.stdout:
            if (reply := json.loads(line)).get("id") == self._last_id:
                return reply.get("result", {"isError": True})
        raise EOFError(f"the server exited before it answered {method}")


def resident_mebibytes(pid: int, *, with_children: bool = False) -> float:
    """Linux only. A process that has gone counts as nothing."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        tasks = Path(f"/proc/{pid}/task").glob("*/children") if with_children else ()
        children = [int(child) for task in tasks for child in task.read_text().split()]
    except OSError:
        return 0
    own = pages * os.sysconf("SC_PAGE_SIZE") / 2**20
    return own + sum(resident_mebibytes(child, with_children=True) for child in children)
