"""`search`: `search_docs` at a terminal."""

import argparse
from functools import partial
from typing import get_args

from docs_index_core import SearchKind
from python_docs_mcp_server._cli.lookup import add_common_arguments, add_number, print_reply
from python_docs_mcp_server._tools.base import DEFAULT_HITS
from python_docs_mcp_server._tools.search import search_docs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query", nargs="+", help="words, a name or an error; put -- before one that starts with -"
    )
    parser.add_argument("--version", help="such as 3.13; default: the project's")
    parser.add_argument("--package", help="search only this installed package; default: the query decides")
    parser.add_argument("--kind", choices=get_args(SearchKind), default="auto", help="default: auto")
    add_number(parser, "--max-results", default=DEFAULT_HITS, minimum=1)
    add_common_arguments(parser, "free disk space")


def run(given: argparse.Namespace) -> int:
    query = " ".join(given.query)
    tool = partial(
        search_docs,
        query=query,
        version=given.version,
        kind=given.kind,
        max_results=given.max_results,
        package=given.package,
    )
    return print_reply(given, tool)
