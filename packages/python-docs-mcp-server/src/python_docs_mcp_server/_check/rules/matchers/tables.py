"""What is in a table that the code spells out, as `DataFrame({"a": [1, 2]})` does."""

import ast

from docs_index_core.syntax import last_name

from ..code import Code
from .calls import argument, keyword, lacks
from .context import scope, uses
from .registry import Nodes, step
from .values import entries, index, items, made_by, sources, value

_ROW_SELECTORS = (ast.Compare, ast.BinOp, ast.Constant)

Columns = list[tuple[str, ast.AST]]
"""Each cell with its column's name."""


@step
def cells(code: Code, node: ast.AST, *keeping: str) -> Nodes:
    """Those that are left after selecting and grouping. `keeping` are the members that keep every column."""
    columns: Columns = []
    for stage in reversed(sources(code, node)):
        match stage:
            case ast.Call() if made_by(code, stage, "pandas.DataFrame", "pandas.Series"):
                columns = _spelled_out(code, stage) if lacks(code, stage, "dtype", "columns") else []
            case ast.Subscript() if names := _names(code, index(code, stage)[-1:]):
                columns = [(name, cell) for name, cell in columns if name in names]
            case ast.Subscript() if not isinstance(code.origin(stage.slice), _ROW_SELECTORS):
                columns = []
            case ast.Call(ast.Attribute(attr="groupby" | "set_index" | "drop")):
                names = _names(code, argument(code, stage, 0, "by", "keys", "columns"))
                columns = [(name, cell) for name, cell in columns if names and name not in names]
            case ast.Call(ast.Attribute(attr=name)) | ast.Attribute(attr=name) if name not in keeping:
                columns = []
            case _:
                pass
        if isinstance(stage, ast.Call):
            columns = _as_changed(code, stage, columns)
    return [cell for _, cell in columns]


def _spelled_out(code: Code, call: ast.Call) -> Columns:
    columns: Columns = []
    for data in argument(code, call, 0, "data"):
        columns += [(name, cell) for name, column in entries(code, data) for cell in _parts(code, column)]
        columns += [pair for row in items(code, data) for pair in entries(code, row) or [("", row)]]
    return columns


def _as_changed(code: Code, table: ast.AST, columns: Columns) -> Columns:
    """After what the lines before the event's assign to the table's columns, or take out."""
    event = code.event.node
    for use in uses(code, table):
        outer = code.parent(use)
        if not isinstance(outer, ast.expr):
            continue
        is_stored = isinstance(outer, ast.Subscript) and not isinstance(outer.ctx, ast.Load)
        if not (
            is_stored or last_name(outer) == "pop" or keyword(code, code.parent(outer) or outer, "inplace")
        ):
            continue
        is_later = outer.lineno >= getattr(event, "lineno", 0)
        if is_later and scope(code, use) == scope(code, event):
            continue
        # The lines of different functions do not run in the order in which they stand.
        if not is_stored or is_later or scope(code, use) not in (scope(code, event), scope(code, table)):
            return []
        names = _names(code, index(code, outer))
        assigned = [cell for column in value(code, outer) for cell in _parts(code, column)]
        columns = [(name, cell) for name, cell in columns if name not in names]
        columns += [(name, cell) for name in names for cell in assigned]
    return columns


def _parts(code: Code, column: ast.AST) -> Nodes:
    """A column that is no list stands for all its cells."""
    return items(code, column) or [column]


def _names(code: Code, keys: Nodes) -> set[str]:
    """The strings among them, or in their lists."""
    literals = (code.describe(each).literal for key in keys for each in _parts(code, key))
    return {literal for literal in literals if isinstance(literal, str)}
