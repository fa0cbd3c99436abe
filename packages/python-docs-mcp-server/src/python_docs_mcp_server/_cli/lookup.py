"""The look-up commands. Each calls one tool, whose parameters are its arguments, and prints the reply."""

import argparse
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import get_args

from docs_index_core import SearchKind
from python_docs_mcp_server._cli import terminal
from python_docs_mcp_server._client import Client, Waiter
from python_docs_mcp_server._service import Service
from python_docs_mcp_server._tools.base import DEFAULT_CHARS, DEFAULT_HITS, DEFAULT_SECTIONS, Reply

_NOT_FOR_THE_TOOL = ("command", "run", "tool", "json")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # Each function imports its own tool, so that a command does not pay for the others.
    commands = {"search": _search, "show": _show, "compare": _compare, "whatsnew": _whatsnew, "links": _links}
    commands[parser.get_default("command")](parser)


def run(arguments: argparse.Namespace) -> int:
    given = {name: value for name, value in vars(arguments).items() if name not in _NOT_FOR_THE_TOOL}
    if "query" in given:
        given["query"] = " ".join(given["query"])
    with closing(Service(is_serving=False)) as service:
        reply = service.call(partial(arguments.tool, **given), Client(), Waiter(terminal.say))
    if arguments.json:
        terminal.write_json(reply.data)
    else:
        terminal.write_markdown(reply.text)
    return 1 if reply.data.get("hits") == [] else 0


def _search(parser: argparse.ArgumentParser) -> None:
    from python_docs_mcp_server._tools.search import search_docs

    parser.add_argument(
        "query", nargs="+", help="words, a name or an error; put -- before one that starts with -"
    )
    parser.add_argument("--version", help="such as 3.13; default: the project's")
    parser.add_argument("--package", help="search only this package, or a release such as 'django<6'")
    parser.add_argument("--kind", choices=get_args(SearchKind), default="auto", help="default: auto")
    _add_number(parser, "--max-results", default=DEFAULT_HITS, minimum=1)
    _set_tool(parser, search_docs, example="free disk space")


def _show(parser: argparse.ArgumentParser) -> None:
    from python_docs_mcp_server._tools.read import get_docs

    parser.add_argument("slug", help="a page (library/json), a name (json.loads, pandas.merge) or a docs URL")
    parser.add_argument("anchor", nargs="?", help="the entry on that page")
    parser.add_argument("--version", help="Python's, such as 3.13; default: the project's")
    parser.add_argument("--package", help="a release, such as pandas==1.5.3; default: what is installed")
    _add_number(parser, "--max-chars", default=DEFAULT_CHARS, minimum=100)
    _add_number(parser, "--start-index", default=0, minimum=0)
    _set_tool(parser, get_docs, example="asyncio.TaskGroup --version 3.13")


def _compare(parser: argparse.ArgumentParser) -> None:
    from python_docs_mcp_server._tools.compare import compare_versions

    parser.add_argument("symbol", help="a name (pathlib.Path.walk, httpx.Client), or a package")
    for name in ("v1", "v2"):
        parser.add_argument(name, help="a version of Python, or of the symbol's package")
    _set_tool(parser, compare_versions, example="pathlib.Path.walk 3.11 3.14")


def _whatsnew(parser: argparse.ArgumentParser) -> None:
    from docs_index_core.history import WhatsNewKind
    from python_docs_mcp_server._tools.whats_new import whatsnew_for_version

    parser.add_argument("version", help="such as 3.13; for a package, such as 2.3, or latest")
    parser.add_argument("--package", help="read this package's release notes; default: Python's")
    parser.add_argument("--since", help="give every release after this one, breaking changes first")
    parser.add_argument("--kind", choices=get_args(WhatsNewKind), help="default: all")
    _add_number(parser, "--start-index", default=0, minimum=0)
    _add_number(parser, "--max-sections", default=DEFAULT_SECTIONS, minimum=1)
    _set_tool(parser, whatsnew_for_version, example="3.13 --kind removal")


def _links(parser: argparse.ArgumentParser) -> None:
    from python_docs_mcp_server._tools.packages import lookup_package_docs

    parser.add_argument("package", help="the name that pip installs")
    _set_tool(parser, lookup_package_docs, example="requests")


def _set_tool(parser: argparse.ArgumentParser, tool: Callable[..., Reply], *, example: str) -> None:
    parser.epilog = f"example: {parser.prog} {example}"
    parser.add_argument("--json", action="store_true", help="print the tool's result as JSON")
    parser.set_defaults(tool=tool)


def _add_number(parser: argparse.ArgumentParser, option: str, *, default: int, minimum: int) -> None:
    def number(text: str) -> int:
        if int(text) < minimum:
            raise argparse.ArgumentTypeError(f"must be {minimum} or more")
        return int(text)

    parser.add_argument(option, type=number, default=default, metavar="N", help=f"default: {default}")
