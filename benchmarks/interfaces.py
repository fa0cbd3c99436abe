"""Times the three interfaces: MCP tools, commands and library calls."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from client import EMPTY, OURS, Result, Server, environment, plain_project
from docs_index_core import Index
from report import Row
from workloads import Workload, library_folder

Launch = tuple[Sequence[str], Path]
"""A server's command and its cache folder."""

_STARTS = 9
_TURN = 20


def tools(loads: list[Workload], ours: Launch, large: Launch | None, peer: Launch | None) -> list[Row]:
    rows: list[Row] = []
    with ExitStack() as stack:
        empty = stack.enter_context(Server(EMPTY, ours[1]))
        servers = [launch and stack.enter_context(Server(*launch)) for launch in (ours, large, peer)]
        rows.append(
            Row(
                "An empty SDK tool",
                "ms",
                statistics.median(empty.call("nothing").seconds for _ in range(200)) * 1000,
            )
        )
        for load in loads:
            times = list(map(_milliseconds, _in_turns(servers, load)))
            rows.append(Row(load.label, "ms", *(statistics.median(each) if each else None for each in times)))
            if len(load.calls) >= 100:
                rows.append(
                    Row(
                        f"{load.label}, p95",
                        "ms",
                        *(each[len(each) * 95 // 100] if each else None for each in times),
                    )
                )
        rows.append(
            Row("Tool list", "bytes", *(server and len(json.dumps(server.tools)) for server in servers))
        )
        rows.append(
            Row("Memory after these calls", "MiB", *(server and server.mebibytes() for server in servers))
        )
        rows.append(Row("Memory of an empty SDK server", "MiB", empty.mebibytes()))
    return rows


def _in_turns(servers: list[Server | None], load: Workload) -> list[list[Result]]:
    """Each server's results. Taking turns spreads the machine's changes of speed evenly."""
    results: list[list[Result]] = [[] for _ in servers]
    for start in range(0, len(load.calls), _TURN):
        for server, own in zip(servers, results, strict=True):
            own += [server.call(load.tool, **each) for each in load.calls[start : start + _TURN] if server]
    return results


def _milliseconds(results: list[Result]) -> list[float]:
    """Sorted; empty if the server lacks the tool or refuses most of the calls."""
    answered = sorted(result.seconds * 1000 for result in results if not result.is_error)
    return answered if 2 * len(answered) > len(results) else []


def start_up(ours: Launch, large: Launch | None, peer: Launch | None) -> list[Row]:
    launches = [ours, large, peer, (EMPTY, ours[1])]
    rounds = [[launch and _start(launch) for launch in launches] for _ in range(_STARTS)]
    *servers, empty = (column[0] and statistics.median(column) for column in zip(*rounds, strict=True))
    return [
        Row("Start-up to tools/list", "ms", *servers),
        Row("Start-up of an empty SDK server", "ms", empty),
    ]


def _start(launch: Launch) -> float:
    with Server(*launch) as server:
        return server.startup_seconds * 1000


def commands(caches: list[Path]) -> list[Row]:
    lines = {
        "show asyncio.TaskGroup": ["show", "asyncio.TaskGroup"],
        "show, large page": ["show", "library/os", "--max-chars", "50000"],
        "search": ["search", "free disk space"],
        "compare": ["compare", "pathlib.Path.walk", "3.11", "3.14"],
        "whatsnew": ["whatsnew", "3.13"],
        "check, one file": ["check", str(library_folder() / "bisect.py")],
        "check, asyncio and email": [
            "check",
            str(library_folder() / "asyncio"),
            str(library_folder() / "email"),
        ],
        "doctor": ["doctor"],
        "validate-corpus": ["validate-corpus"],
    }

    def run(arguments: list[str], cache: Path) -> float:
        return median_milliseconds(
            lambda: subprocess.run(
                [*OURS, *arguments],
                cwd=plain_project(),
                env=environment(cache),
                capture_output=True,
                check=False,
            ),
            5,
        )

    return [
        Row(f"`{label}`", "ms", *(run(arguments, cache) for cache in caches))
        for label, arguments in lines.items()
    ]


def library(paths: list[Path]) -> list[Row]:
    calls: dict[str, Callable[[Index], object]] = {
        "Index.open": lambda index: Index.open(index.path).close(),
        "lookup": lambda index: index.lookup("json.loads"),
        "read, entry": lambda index: index.read("json.loads"),
        "read, 50,000 characters": lambda index: index.read("library/os", max_chars=50_000),
        "search": lambda index: index.search("how much free space is left on the drive"),
        "compare": lambda index: index.compare("tarfile.TarFile.extractall", "3.11", "3.14"),
        "whats_new": lambda index: index.whats_new("3.13"),
    }
    with ExitStack() as stack:
        indexes = [stack.enter_context(Index.open(path)) for path in paths]
        return [
            Row(f"`{label}`", "ms", *(median_milliseconds(partial(call, index), 50) for index in indexes))
            for label, call in calls.items()
        ]


def median_milliseconds(action: Callable[[], object], repeats: int) -> float:
    times: list[float] = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        times.append((time.perf_counter() - started) * 1000)
    return statistics.median(times)
