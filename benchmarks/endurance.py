"""Eight servers on one cache folder answer mixed calls while the index is rebuilt under them."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from client import OURS, Server
from indexes import start_build
from report import Row
from workloads import Workload

SERVERS = 8
CALLS = 10_000
_ROUND = 125


def endure(loads: list[Workload], archives: list[Path], cache_home: Path) -> list[Row]:
    """Runs until `CALLS` are answered and the index has been replaced twice."""
    calls = [(load.tool, arguments) for load in loads for arguments in load.calls]
    pick = random.Random(0)
    memory: list[float] = []
    errors = rebuilds = 0

    def one_round(server: Server) -> int:
        return sum(server.call(tool, **arguments).is_error for tool, arguments in pick.sample(calls, _ROUND))

    with ExitStack() as stack, ThreadPoolExecutor(SERVERS) as pool:
        servers = [stack.enter_context(Server(OURS, cache_home)) for _ in range(SERVERS)]
        build = stack.enter_context(start_build(archives, cache_home))
        while len(memory) * _ROUND * SERVERS < CALLS or rebuilds < 2:
            if build.poll() is not None:
                errors, rebuilds = errors + bool(build.returncode), rebuilds + 1
                build = stack.enter_context(start_build(archives, cache_home))
            errors += sum(pool.map(one_round, servers))
            memory.append(max(server.mebibytes() for server in servers))
    return [
        Row("Calls", "count", len(memory) * _ROUND * SERVERS),
        Row("Rebuilds meanwhile", "count", rebuilds),
        Row("Errors", "count", errors),
        Row("Largest server after a quarter of the calls", "MiB", memory[len(memory) // 4]),
        Row("Largest server at its peak", "MiB", max(memory)),
    ]
