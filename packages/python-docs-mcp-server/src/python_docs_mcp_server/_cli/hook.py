"""`hook`: reads a client's event for an edit, and tells the agent what the edit broke."""

import argparse
import json
import sys

from python_docs_mcp_server._cli import terminal
from python_docs_mcp_server._tools.edits import answer, edits_in


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "It reads the JSON that Claude Code, Codex, VS Code (PostToolUse), Gemini CLI (AfterTool) or "
        "Cursor (postToolUse) sends on stdin, and always exits with 0."
    )
    parser.add_argument("--target", metavar="RANGE", help="as for check; default: the project's range")
    parser.set_defaults(usage_error=parser.error)


def run(arguments: argparse.Namespace) -> int:
    if sys.stdin.isatty():
        arguments.usage_error("a client runs this with an event on stdin; to check a file, use `check`")
    try:
        event = json.loads(sys.stdin.buffer.read())
        if edits := edits_in(event):
            # Imported late: most events concern no Python file.
            from python_docs_mcp_server._session import Session
            from python_docs_mcp_server._tools.hook import report_edits

            with Session() as session:
                if report := report_edits(session, edits, arguments.target):
                    terminal.write(answer(event, terminal.printable(report)))
    except Exception as error:  # To a client, another exit code can mean that the edit is refused.
        terminal.say(f"python-docs: the edit was not checked: {error!r:.300}")
    return 0
