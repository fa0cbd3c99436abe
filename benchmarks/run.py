"""Measures every tool, command and library call, and prints the tables of docs/benchmarks.md. Linux only."""

import argparse
import shlex
import tempfile
from contextlib import nullcontext
from pathlib import Path

import interfaces
from client import OURS, Server
from endurance import endure
from indexes import build, enlarge, index_in
from quality import scores
from questions import HELD_OUT
from report import Row, chart, table
from workloads import workloads


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpus", type=Path, help="a folder with the HTML archives of 3.11, 3.13, 3.14 and 3.15"
    )
    parser.add_argument(
        "--peer", nargs=2, metavar=("COMMAND", "CACHE_HOME"), help="another server, and its index"
    )
    parser.add_argument("--questions", type=Path, action="append", default=[], help="a further set to score")
    parser.add_argument("--chart", type=Path, help="where to write the chart; needs --peer")
    parser.add_argument("--quick", action="store_true", help="skip the large index and the endurance run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(arguments, Path(scratch))


def measure(arguments: argparse.Namespace, scratch: Path) -> None:
    archives = sorted(arguments.corpus.glob("python-3.*-docs-html.*"))
    caches = [scratch / "usual"] if arguments.quick else [scratch / "usual", scratch / "large"]
    show("Building", build(archives, caches[0]))
    if not arguments.quick:
        enlarge(index_in(caches[0]), index_in(caches[1]), 10)
    ours, large = (OURS, caches[0]), None if arguments.quick else (OURS, caches[1])
    peer = arguments.peer and (shlex.split(arguments.peer[0]), Path(arguments.peer[1]))
    loads = workloads(index_in(caches[0]))
    tool_rows = interfaces.tools(loads, ours, large, peer)
    show("Tools over stdio", tool_rows + interfaces.start_up(ours, large, peer))
    if arguments.chart and peer:
        arguments.chart.write_text(chart(tool_rows), "utf-8")
    with Server(*ours) as mine, Server(*peer) if peer else nullcontext() as theirs:
        show(
            "Search quality",
            [row for name in (*HELD_OUT, *arguments.questions) for row in scores(name, mine, theirs)],
        )
    show("Commands", interfaces.commands(caches))
    show("Library calls", interfaces.library(list(map(index_in, caches))))
    if not arguments.quick:
        show("Eight servers during rebuilds", endure(loads, archives, caches[0]))


def show(title: str, rows: list[Row]) -> None:
    print(table(title, rows), flush=True)


if __name__ == "__main__":
    main()
