"""`hook`: reads a client's event for an edit, and tells the agent of the errors in the edited file."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from python_docs_mcp_server._cli import terminal

MAX_ERRORS = 10

# A test holds these equal to what `check` reads. Importing that would slow each edit of any other file.
SUFFIXES = (".py", ".pyw", ".pyi", ".ipynb")
_CURSOR_EVENTS = ("postToolUse", "afterFileEdit")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "It reads the JSON that Claude Code (PostToolUse), Gemini CLI (AfterTool) or Cursor (postToolUse) "
        "sends on stdin, and always exits with 0."
    )
    parser.add_argument("--target", metavar="RANGE", help="as for check; default: the project's range")
    parser.set_defaults(usage_error=parser.error)


def run(arguments: argparse.Namespace) -> int:
    if sys.stdin.isatty():
        arguments.usage_error("a client runs this with an event on stdin; to check a file, use `check`")
    try:
        event = json.loads(sys.stdin.buffer.read())
        if (path := _edited_file(event)) and (report := _report(path, arguments.target)):
            terminal.write(json.dumps(_reply(event, report)))
    except Exception as error:  # To a client, another exit code can mean that the edit is refused.
        terminal.say(f"python-docs: the edit was not checked: {error!r:.300}")
    return 0


def _edited_file(event: dict[str, Any]) -> Path | None:
    fields = event.get("tool_input") or event
    name = fields.get("file_path") or fields.get("notebook_path")
    if not name or not name.lower().endswith(SUFFIXES):
        return None
    path = Path(event.get("cwd") or "", name)
    return path if path.is_file() else None


def _report(path: Path, target: str | None) -> str | None:
    """Warnings are left out: most are older than the edit, and would come back after each one."""
    from python_docs_mcp_server._check import span, tally
    from python_docs_mcp_server._check.edge.file_checker import FileChecker
    from python_docs_mcp_server._check.edge.project_checker import ProjectChecker
    from python_docs_mcp_server._cli.findings import as_line
    from python_docs_mcp_server._errors import UserError
    from python_docs_mcp_server._session import Session

    with Session() as session:
        report = FileChecker(ProjectChecker(session, target)).check_file(path)
        if report.choice is None:
            raise UserError(report.findings[0].finding.message)
        versions = span(report.choice.targets, session.history.versions)
    errors = [each for each in report.findings if each.finding.severity == "error"]
    if not errors:
        return None
    first_mentions = {each.finding.message: each for each in reversed(errors)}
    shown = [each for each in errors if first_mentions[each.finding.message] is each][:MAX_ERRORS]
    lines = [
        f"python-docs found {tally(len(errors), 0)} in {path}, for Python {versions}:",
        *(as_line(path.name, each) for each in shown),
        *([f"And {len(errors) - len(shown)} more."] if len(errors) > len(shown) else []),
        *report.choice.notes,
    ]
    return "\n".join(lines)


def _reply(event: dict[str, Any], report: str) -> dict[str, object]:
    name = event.get("hook_event_name", "PostToolUse")
    if name in _CURSOR_EVENTS:
        return {"additional_context": report}
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": report}}
