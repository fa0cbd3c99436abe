"""What the look-up commands share: they call one tool, and print its reply."""

import argparse
from contextlib import closing

from python_docs_mcp_server._cli import terminal
from python_docs_mcp_server._client import Client, Waiter
from python_docs_mcp_server._service import Service, Tool


def add_common_arguments(parser: argparse.ArgumentParser, example: str) -> None:
    parser.epilog = f"example: {parser.prog} {example}"
    parser.add_argument("--json", action="store_true", help="print the tool's result as JSON")


def add_number(parser: argparse.ArgumentParser, option: str, *, default: int, minimum: int) -> None:
    def number(text: str) -> int:
        if int(text) < minimum:
            raise argparse.ArgumentTypeError(f"must be {minimum} or more")
        return int(text)

    parser.add_argument(option, type=number, default=default, metavar="N", help=f"default: {default}")


def print_reply(arguments: argparse.Namespace, tool: Tool) -> int:
    with closing(Service(is_serving=False)) as service:
        reply = service.call(tool, Client(), Waiter(terminal.say))
    if arguments.json:
        terminal.write_json(reply.data)
    else:
        terminal.write_markdown(reply.text)
    return 1 if reply.data.get("hits") == [] else 0
