"""`compare`: `compare_versions` at a terminal."""

import argparse
from functools import partial

from python_docs_mcp_server._cli.lookup import add_common_arguments, print_reply
from python_docs_mcp_server._tools.compare import compare_versions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name in ("symbol", "v1", "v2"):
        parser.add_argument(name)
    add_common_arguments(parser, "pathlib.Path.walk 3.11 3.14")


def run(given: argparse.Namespace) -> int:
    return print_reply(given, partial(compare_versions, symbol=given.symbol, v1=given.v1, v2=given.v2))
