"""`serve`: MCP on stdio."""

import argparse
import gc
import os
import signal

from python_docs_mcp_server._mcp import serve_stdio


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With no index, the server builds one in the background, unless PYTHON_DOCS_OFFLINE=1."


def run(arguments: argparse.Namespace) -> int:
    # There is nothing to save, and an orderly exit would wait for the thread that reads stdin.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()
    gc.enable()
    serve_stdio()
    # A call may still be running on a thread, for a client that is no longer there.
    os._exit(0)
