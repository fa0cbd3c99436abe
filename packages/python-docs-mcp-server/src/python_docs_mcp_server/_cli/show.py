"""`show`: `get_docs` at a terminal."""

import argparse
from functools import partial

from python_docs_mcp_server._cli.lookup import add_common_arguments, add_number, print_reply
from python_docs_mcp_server._tools.base import DEFAULT_CHARS
from python_docs_mcp_server._tools.read import get_docs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("slug", help="a page (library/json), a name (json.loads, pandas.merge) or a docs URL")
    parser.add_argument("anchor", nargs="?", help="the entry on that page")
    parser.add_argument("--version", help="Python's, such as 3.13; default: the project's")
    add_number(parser, "--max-chars", default=DEFAULT_CHARS, minimum=100)
    add_number(parser, "--start-index", default=0, minimum=0)
    add_common_arguments(parser, "asyncio.TaskGroup --version 3.13")


def run(given: argparse.Namespace) -> int:
    tool = partial(
        get_docs,
        slug=given.slug,
        anchor=given.anchor,
        version=given.version,
        max_chars=given.max_chars,
        start_index=given.start_index,
    )
    return print_reply(given, tool)
