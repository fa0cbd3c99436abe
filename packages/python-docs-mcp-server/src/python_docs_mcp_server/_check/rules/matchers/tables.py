"""What is in a table that the code spells out, as `DataFrame({"a": [1, 2]})` or a string of CSV does."""

import ast
import csv
from contextlib import suppress

from docs_index_core.syntax import GAP, last_name

from ..code import Code, identifier
from ..variables import scope_of, values_given_to
from .calls import argument, keyword, lacks
from .context import uses
from .registry import Nodes, step
from .values import entries, index, items, made_by, receiver, sources, value

_CONSTRUCTORS = ("pandas.DataFrame", "pandas.Series", "pandas.DataFrame.from_records")
_MERGERS = ("merge", "concat")
_MAX_MERGED = 2
_MAX_CHANGES = 50
"""A table that is changed more often counts as unknown, since each event goes through them all."""
_PLAIN_CSV_KEYWORDS = {"parse_dates", "index_col", "sep", "encoding"}
_SEPARATORS = (",", ";", "\t", "|")
_CSV_GAPS = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null")
_MAX_CSV_LINES = 50
_MAX_CSV_WIDTH = 1000
_ROW_SELECTORS = (ast.Compare, ast.BinOp, ast.UnaryOp, ast.Constant, ast.Slice)
_MASKS = ("isin", "isna", "notna", "isnull", "notnull", "between", "contains", "startswith")

Columns = list[tuple[str, ast.AST]]
"""Each cell with its column's name."""


@step
def cells(code: Code, node: ast.AST, *keeping: str) -> Nodes:
    """Those that are left after selecting and grouping. `keeping` are the members that keep every column."""
    return [cell for _, cell in _columns(code, node, keeping, follows_merges=True)]


@step
def column_name(code: Code, node: ast.AST) -> Nodes:
    """The string of `table["a"]`, or one that stands for the name in `table.a`."""
    is_attribute = isinstance(node, ast.Attribute)
    return [ast.copy_location(ast.Constant(node.attr), node)] if is_attribute else index(code, node)


def _columns(code: Code, node: ast.AST, keeping: tuple[str, ...], *, follows_merges: bool) -> Columns:
    """Following the merges of merged tables could take exponential time."""
    columns: Columns = []
    for stage in reversed(sources(code, node)):
        if code.origin(stage) is not stage:
            continue
        columns = _after(code, stage, columns, keeping)
        if follows_merges and isinstance(stage, ast.Call) and last_name(stage) in _MERGERS:
            for table in (each for given in stage.args[:2] for each in _parts(code, given)[:_MAX_MERGED]):
                columns += _columns(code, table, keeping, follows_merges=False)
        columns = _as_changed(code, stage, columns, keeping)
    return columns


def _after(code: Code, stage: ast.AST, columns: Columns, keeping: tuple[str, ...]) -> Columns:
    """The columns of an expression, from those of its receiver."""
    match stage:
        case ast.Call() if made_by(code, stage, *_CONSTRUCTORS):
            return _spelled_out(code, stage) if lacks(code, stage, "dtype") else []
        case ast.Call() if made_by(code, stage, "pandas.read_csv"):
            return _read_from_csv(code, stage)
        case ast.Call(ast.Attribute(attr="groupby" | "set_index" | "drop")):
            keys = argument(code, stage, 0, "by", "keys", "columns")
            return _without(columns, names) if (names := _keys(code, keys)) else []
        case ast.Call(ast.Attribute(attr="pivot_table"), []):
            keys = keyword(code, stage, "index", "columns")
            return _without(columns, names) if (names := _keys(code, keys)) else []
        case ast.Call(ast.Attribute(attr="assign"), [], assigned):
            added = [(each.arg or "", cell) for each in assigned for cell in _parts(code, each.value)]
            return _without(columns, {name for name, _ in added}) + added
        case ast.Call(ast.Attribute(attr=name)):
            return columns if name in keeping else []
        case ast.Attribute(attr=name):
            return columns if name in keeping else [each for each in columns if each[0] == name]
        case ast.Subscript() if names := _names(code, index(code, stage)[-1:]):
            return [each for each in columns if each[0] in names]
        case ast.Subscript(slice=rows):
            mask = code.origin(rows)
            return columns if isinstance(mask, _ROW_SELECTORS) or last_name(mask) in _MASKS else []
        case _:
            return []


def _spelled_out(code: Code, call: ast.Call) -> Columns:
    given = (each for names in keyword(code, call, "columns") for each in items(code, names))
    header = [code.string(each) or "" for each in given]
    columns: Columns = []
    for written in argument(code, call, 0, "data"):
        data = _sole_value(code, written)
        columns += [(name, cell) for name, column in entries(code, data) for cell in _parts(code, column)]
        for row in items(code, data):
            columns += entries(code, row) or [*zip(header, items(code, row), strict=False)] or [("", row)]
        # An array stands for the cells of all its columns.
        columns = columns or [(name, data) for name in header or [""]]
    return columns if lacks(code, call, "columns") else [each for each in columns if each[0] in header]


def _given(code: Code, node: ast.AST) -> Nodes:
    return values_given_to(code, node, scope_of(code, node)) if isinstance(node, ast.Name) else ()


def _sole_value(code: Code, node: ast.AST) -> ast.AST:
    """What the file passes for a parameter, if that is one thing."""
    return given[0] if len(given := _given(code, node)) == 1 else node


def _read_from_csv(code: Code, call: ast.Call) -> Columns:
    """A column of dates has the keyword `parse_dates` for its cells."""
    if any(each.arg not in _PLAIN_CSV_KEYWORDS for each in call.keywords):
        return []
    separator = next((code.string(each) for each in keyword(code, call, "sep")), ",")
    if separator not in _SEPARATORS:
        return []
    written = _csv_text(code, call).strip().splitlines()[:_MAX_CSV_LINES]
    lines = (line[:_MAX_CSV_WIDTH].strip() for line in written if GAP not in line)
    header, *rows = list(csv.reader(lines, delimiter=separator)) or [[]]
    columns: Columns = [
        (name, ast.copy_location(ast.Constant(_csv_value(text)), call))
        for row in rows
        for name, text in zip(header, row, strict=False)
    ]
    for option in sorted(call.keywords, key=lambda each: each.arg == "index_col"):
        names = _names(code, [option.value])
        if option.arg == "index_col":
            columns = _without(columns, names or set(header[:1]))
        elif option.arg == "parse_dates":
            columns = _without(columns, names) + [(name, option) for name in sorted(names)]
    return columns


def _csv_text(code: Code, call: ast.Call) -> str:
    """That of its buffer. Code that reads one file, and writes one text, is taken to read that."""
    holders = [code.origin(_sole_value(code, each)) for each in call.args[:1]]
    if not any(last_name(each) == "StringIO" for each in holders):
        writers = [*code.reads.get("write", ()), *code.reads.get("write_text", ())]
        is_round_trip = len(writers) == len(code.reads.get("read_csv", ())) == 1
        holders = [code.parent(each) or each for each in writers if is_round_trip]
    texts = (_sole_value(code, text) for each in holders for text in argument(code, each, 0))
    return "".join(code.string(text) or "" for text in texts)


def _csv_value(text: str) -> str | float | None:
    if text in _CSV_GAPS:
        return None
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _as_changed(code: Code, table: ast.AST, columns: Columns, keeping: tuple[str, ...]) -> Columns:
    """After what the lines before the event's assign to the table's columns, or take out."""
    if (_changes, table) not in code.remembered:
        code.remembered[_changes, table] = _changes(code, table)
    if len(changes := code.remembered[_changes, table]) > _MAX_CHANGES:
        return []
    for part in changes:
        # The lines of different functions do not run in the order in which they stand.
        around, outer = scope_of(code, part), code.parent(part) or part
        reached = _line_that_reaches_event(code, around)
        if reached and _line(part) >= reached:
            continue
        if not reached and around is not scope_of(code, table):
            return []
        if isinstance(outer, ast.Call):
            columns = _after(code, outer, columns, keeping)
        elif names := _names(code, index(code, part)):
            # What `+=` gives is not known, so the statement stands for it.
            assigned = [outer] if isinstance(outer, ast.AugAssign) else value(code, part)
            added = [(name, cell) for name in names for each in assigned for cell in _parts(code, each)]
            columns = _without(columns, names) + added
        else:
            columns = []
    return columns


def _changes(code: Code, table: ast.AST) -> Nodes:
    """Its subscripts and members that are assigned, deleted or called in place, in the order of the lines."""
    found = uses(code, table)
    if isinstance(table, ast.Name):  # A parameter has no expression whose uses they would be.
        namesakes = (each for each in code.reads.get(table.id, ()) if code.origin(each) is each)
        found = [each for each in namesakes if scope_of(code, each) is scope_of(code, table)]
    parts = (part for use in found if (part := code.parent(use)) and use in receiver(code, part))
    return sorted((part for part in parts if _is_change(code, part)), key=_line)


def _is_change(code: Code, part: ast.AST) -> bool:
    if isinstance(part, ast.Subscript | ast.Attribute) and not isinstance(part.ctx, ast.Load):
        return identifier(part) != "index"
    call = code.parent(part)
    if not isinstance(call, ast.Call) or call.func is not part:
        return False
    return identifier(part) == "pop" or bool(keyword(code, call, "inplace"))


def _line_that_reaches_event(code: Code, around: ast.AST) -> int:
    """The event's own line, or the first that calls its function. 0 if neither stands in this scope."""
    event = code.event.node
    steps = (event, *code.calls_of(scope_of(code, event)))
    return min((_line(each) for each in steps if scope_of(code, each) is around), default=0)


def _line(node: ast.AST) -> int:
    return getattr(node, "lineno", 0)


def _without(columns: Columns, names: set[str]) -> Columns:
    return [each for each in columns if each[0] not in names]


def _parts(code: Code, column: ast.AST) -> Nodes:
    """A column that is no list stands for all its cells."""
    return items(code, column) or [column]


def _names(code: Code, keys: Nodes) -> set[str]:
    """The strings among them, in their lists, or that a loop or a caller gives them."""
    given = (each for key in keys for each in _given(code, key) or [key])
    literals = (code.describe(each).literal for key in given for each in _parts(code, key))
    return {literal for literal in literals if isinstance(literal, str)}


def _keys(code: Code, keys: Nodes) -> set[str]:
    """The columns that they name, also as in `Grouper(key="day")` or `table.day.dt.year`.

    Empty if one of them names none.
    """
    found: set[str] = set()
    for key in (code.origin(each) for given in keys for each in _parts(code, given)):
        parts = code.descendants(key)
        dated = (each for part in parts if identifier(part) == "dt" for each in receiver(code, part))
        if not (names := _names(code, parts) | set(map(identifier, dated))):
            return set()
        found |= names
    return found
