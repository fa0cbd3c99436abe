"""`whatsnew`: `whatsnew_for_version` at a terminal."""

import argparse
from functools import partial
from typing import get_args

from docs_index_core.history import WhatsNewKind
from python_docs_mcp_server._cli.lookup import add_common_arguments, add_number, print_reply
from python_docs_mcp_server._tools.base import DEFAULT_SECTIONS
from python_docs_mcp_server._tools.whats_new import whatsnew_for_version


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("version", help="such as 3.13")
    parser.add_argument("--kind", choices=get_args(WhatsNewKind), help="default: all")
    add_number(parser, "--start-index", default=0, minimum=0)
    add_number(parser, "--max-sections", default=DEFAULT_SECTIONS, minimum=1)
    add_common_arguments(parser, "3.13 --kind removal")


def run(given: argparse.Namespace) -> int:
    tool = partial(
        whatsnew_for_version,
        version=given.version,
        kind=given.kind,
        start_index=given.start_index,
        max_sections=given.max_sections,
    )
    return print_reply(given, tool)
