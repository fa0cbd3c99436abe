"""What a client's hook event says was edited, and the form of the answer to it.

A hook runs after every edit of any file, and in VS Code after every tool, so this imports little.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

# A test holds these equal to what `check` reads.
SUFFIXES = (".py", ".pyw", ".pyi", ".ipynb")

Event = dict[str, Any]

_MAX_PLACES = 50
"""Text that stands in more places than this does not tell where the edit was."""
_EDITING_TOOL = re.compile(r"edit|write|create|replace|patch", re.IGNORECASE)
_CURSOR_EVENTS = ("postToolUse", "afterFileEdit")
_PATCHED_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)\n(?:\*\*\* Move to: (.+)\n)?", re.M)
_HUNK_BREAK = re.compile(r"^(?:@@|\*\*\* End ).*\n?", re.M)


class Change(NamedTuple):
    old: str | None
    """None if the client does not say what `new` took the place of."""
    new: str


class Edit(NamedTuple):
    """What one call of a tool did to one file. With no changes, it wrote the whole file."""

    path: Path
    changes: list[Change]
    original: str | None = None
    """The file before the edit, where the client sends that."""

    def undo(self, text: str) -> str | None:
        """What the file held before it held `text`, if that can be told."""
        if self.original is not None or not self.changes:
            return self.original or ""
        # Each of a patch's hunks starts and ends with a line break.
        text = f"\n{text}\n"
        for old, new in reversed(self.changes):
            if old is None or not new.strip() or not 0 < text.count(new) <= _MAX_PLACES:
                return None
            text = text.replace(new, old)
        return text[1:-1]


def edits_in(event: Event) -> list[Edit]:
    """The edits of Python files that exist."""
    if not _EDITING_TOOL.search(event.get("tool_name", "edit")):
        return []
    given = event.get("tool_input") or event
    patch = _text(given, "command", "input")
    edits = _patched(patch) if patch else _written(given, _original(event.get("tool_response")))
    found = (edit._replace(path=Path(event.get("cwd") or "", edit.path)) for edit in edits)
    return [edit for edit in found if edit.path.suffix.lower() in SUFFIXES and edit.path.is_file()]


def answer(event: Event, report: str) -> str:
    name = event.get("hook_event_name", "PostToolUse")
    if name in _CURSOR_EVENTS:
        return json.dumps({"additional_context": report})
    return json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": report}})


def _written(given: Event, original: str | None) -> Iterator[Edit]:
    """Claude Code, Gemini CLI and Cursor spell their fields in snake case, and VS Code in camel case."""
    files: dict[str, list[Change]] = {}
    for part in given.get("edits") or given.get("replacements") or [given]:
        if name := _text(given | part, "file_path", "filePath", "notebook_path"):
            changes = files.setdefault(name, [])
            if (new := _text(part, "new_string", "newString", "code", "new_source", "newCode")) is not None:
                changes.append(Change(_text(part, "old_string", "oldString"), new))
    return (Edit(Path(name), changes, original) for name, changes in files.items())


def _original(response: object) -> str | None:
    if not isinstance(response, dict):
        return None
    from_gemini = _text(response.get("returnDisplay"), "originalContent")
    return _text(response, "originalFile", "original_file") or from_gemini


def _patched(patch: str) -> Iterator[Edit]:
    """Reads the `apply_patch` format of Codex and VS Code."""
    parts = _PATCHED_FILE.split(patch)[1:]
    for start in range(0, len(parts), 4):
        action, name, new_name, body = parts[start : start + 4]
        path = Path((new_name or name).strip())
        hunks = (hunk.removesuffix("\n").split("\n") for hunk in _HUNK_BREAK.split(body) if hunk.strip())
        changes = [Change(_side(lines, without="+"), _side(lines, without="-")) for lines in hunks]
        if action != "Delete":
            yield Edit(path, changes if action == "Update" else [])


def _side(hunk: list[str], *, without: str) -> str:
    return "\n".join(["", *(line[1:] for line in hunk if not line.startswith(without)), ""])


def _text(fields: object, *names: str) -> str | None:
    """The first of the fields `names` that holds text."""
    values = map(fields.get, names) if isinstance(fields, dict) else ()
    return next((value.replace("\r\n", "\n") for value in values if isinstance(value, str)), None)
