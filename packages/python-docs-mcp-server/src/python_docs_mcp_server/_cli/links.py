"""`links`: `lookup_package_docs` at a terminal."""

import argparse
from functools import partial

from python_docs_mcp_server._cli.lookup import add_common_arguments, print_reply
from python_docs_mcp_server._tools.packages import lookup_package_docs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("package", help="the name that pip installs")
    add_common_arguments(parser, "requests")


def run(given: argparse.Namespace) -> int:
    return print_reply(given, partial(lookup_package_docs, package=given.package))
