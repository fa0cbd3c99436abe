"""A hook of type `mcp_tool`, by which a client has the running server check an edit.

It calls `check_code` with the one argument `hook`, which is not declared, since no model has a use for it.
"""

import json
from typing import TYPE_CHECKING, Any

from python_docs_mcp_server._tools.base import Reply
from python_docs_mcp_server._tools.edits import answer, edits_in

if TYPE_CHECKING:
    from python_docs_mcp_server._session import Session

ARGUMENT = "hook"


def check_edit(given: dict[str, Any], session: "Session") -> Reply:
    from python_docs_mcp_server._tools.hook import report_edits

    event = {name: _decoded(value) for name, value in given.items()}
    report = report_edits(session, edits) if (edits := edits_in(event)) else None
    return Reply({}, answer(event, report) if report else "{}")


def _decoded(value: object) -> object:
    """Claude Code fills an object into a hook's input as JSON text."""
    return json.loads(value) if isinstance(value, str) and value.startswith("{") else value
