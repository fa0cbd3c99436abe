"""What is in a table that the code spells out, as `DataFrame({"a": [1, 2]})` does."""

import ast

from ..code import Code
from .calls import argument, keyword, lacks
from .context import uses
from .registry import Nodes, step
from .values import entries, index, items, made_by, sources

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
            case ast.Subscript() if not isinstance(code.origin(stage.slice), ast.Compare | ast.BinOp):
                columns = []
            case ast.Call(ast.Attribute(attr="groupby" | "set_index" | "drop")):
                names = _names(code, argument(code, stage, 0, "by", "keys", "columns"))
                columns = [(name, cell) for name, cell in columns if names and name not in names]
            case ast.Call(ast.Attribute(attr=name)) | ast.Attribute(attr=name) if name not in keeping:
                columns = []
            case _:
                pass
    return [cell for _, cell in columns]


def _spelled_out(code: Code, call: ast.Call) -> Columns:
    """Without the columns that the code replaces or takes out later."""
    columns: Columns = []
    for data in argument(code, call, 0, "data"):
        columns += [(name, cell) for name, column in entries(code, data) for cell in items(code, column)]
        columns += [pair for row in items(code, data) for pair in entries(code, row) or [("", row)]]
    changed: set[str] = set()
    for outer in map(code.parent, uses(code, call)):
        if isinstance(outer, ast.Subscript) and not isinstance(outer.ctx, ast.Load):
            changed |= _names(code, index(code, outer))
        elif isinstance(outer, ast.Attribute):
            caller = code.parent(outer) or outer
            if outer.attr == "pop" or keyword(code, caller, "inplace"):
                return []
    return [(name, cell) for name, cell in columns if name not in changed]


def _names(code: Code, keys: Nodes) -> set[str]:
    """The strings among them, or in their lists."""
    literals = (code.describe(each).literal for key in keys for each in items(code, key) or [key])
    return {literal for literal in literals if isinstance(literal, str)}
