"""`validate-corpus`: integrity, counts, and sample look-ups in each version."""

import argparse
from pathlib import Path

from docs_index_core import Index
from python_docs_mcp_server._cli import terminal
from python_docs_mcp_server._docsets import Cache
from python_docs_mcp_server._settings import BUILD_COMMAND


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--db-path", type=Path, metavar="FILE", help="the index to check (default: the one in use)"
    )


def run(arguments: argparse.Namespace) -> int:
    with Index.open(arguments.db_path or Cache().python.path) as index:
        problems = index.verify()
        for release in () if problems else index.releases:
            counts = ", ".join(f"{count:,} {what}" for what, count in index.counts(release.version).items())
            terminal.write(terminal.printable(f"{release.label}: {counts}"))
    for problem in problems:
        terminal.say(f"error: {problem}")
    if problems:
        terminal.say(f"Replace the index with `{BUILD_COMMAND}`.")
        return 1
    terminal.write(terminal.printable(f"{index.path} is whole, and every sample look-up succeeded."))
    return 0
