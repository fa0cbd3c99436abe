"""Where a finding belongs, when a condition has led from its event to other nodes."""

import ast
import re
from collections.abc import Sequence

from .code import Code, identifier

_WHOLE_STATEMENTS = ("class", "try", "annotation")
_GUARD_NAME = re.compile(r"(?i)version|^py_?\d|^hasattr$|^has_")
_MAX_EARLIER_STATEMENTS = 50


def lines_of(node: ast.AST) -> range:
    return range(getattr(node, "lineno", 0), getattr(node, "end_lineno", -1) + 1)


def places_of(code: Code, found: Sequence[ast.AST]) -> list[ast.AST]:
    """The later uses that a condition found, or the parts of a class or the like, or else the event."""
    event = code.event
    own = lines_of(event.node)
    uses = [node for node in found if isinstance(node, ast.expr) and node.lineno >= own.stop]
    if uses:
        return [use for use in uses if not _may_be_guarded(code, use)]
    parts = [node for node in found if event.action in _WHOLE_STATEMENTS and lines_of(node).start in own]
    return parts or [event.node]


def _may_be_guarded(code: Code, use: ast.AST) -> bool:
    """The analysis knows only the event's guards, so for another node any sign of a guard is enough."""
    shared = set(code.ancestors(code.event.node))
    inner = use
    for outer in code.ancestors(use):
        body: list[ast.AST] = getattr(outer, "body", []) if isinstance(inner, ast.stmt) else []
        place = body.index(inner) if inner in body else 0
        if outer not in shared and isinstance(outer, ast.Try) and outer.handlers and inner in body:
            return True
        exits = [each for each in body[max(place - _MAX_EARLIER_STATEMENTS, 0) : place] if _can_exit(each)]
        tests = [getattr(each, "test", None) for each in (*exits, *([] if outer in shared else [outer]))]
        if any(_GUARD_NAME.search(identifier(part)) for test in tests if test for part in ast.walk(test)):
            return True
        inner = outer
    return False


def _can_exit(statement: ast.AST) -> bool:
    if isinstance(statement, ast.If):
        return isinstance(statement.body[-1], ast.Return | ast.Raise | ast.Continue)
    return isinstance(statement, ast.Assert)
