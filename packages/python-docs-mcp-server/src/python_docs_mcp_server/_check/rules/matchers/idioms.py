"""Shapes of code that the general matchers cannot spell out."""

import ast
import re
from functools import cache
from itertools import takewhile
from typing import Literal

from docs_index_core.syntax import Definition

from ..code import Code, field, identifier
from .calls import argument, keyword, lacks
from .context import earlier, function, is_under_main_guard
from .registry import Nodes, step, test
from .values import equals, items, receiver, value

_NODE_FIELD = re.compile(r"(\w+)([?*]*) (\w+)")
_POSITION_FIELDS = ("lineno", "col_offset", "end_lineno", "end_col_offset")
_NEWER_FIELDS = ("type_params", "default_value", "is_lazy")
"""The Python that runs us may not know these."""
_MUTATORS = ("append", "extend", "update", "add", "setdefault", "insert")


@test
def is_repeated(code: Code, node: ast.AST) -> bool:
    """An earlier statement of the block makes this call too, with the same receiver and first argument."""

    def key(call: ast.AST) -> list[object]:
        parts = [code.origin(each) for each in (*receiver(code, call), *argument(code, call, 0))]
        return [
            *map(identifier, field(call, "func")),
            *(getattr(each, "value", each) if isinstance(each, ast.Constant) else each for each in parts),
        ]

    statements = earlier(code, node)
    calls = (call for each in statements for call in field(each, "value") if isinstance(call, ast.Call))
    return key(node) in map(key, calls)


@test
def is_in_earlier_decorator(code: Code, node: ast.AST) -> bool:
    """It is a constant that is passed to a decorator, and to one above that."""
    call = code.parent(node)
    definition = call and code.parent(call)
    if not isinstance(node, ast.Constant) or not isinstance(definition, Definition):
        return False
    above = takewhile(lambda each: each is not call, definition.decorator_list)
    return any(equals(code, given, node.value) for each in above for given in field(each, "args"))


@test
def has_equal_keywords(code: Code, node: ast.AST, *keywords: str) -> bool:
    texts = [code.describe(each).literal for each in keyword(code, node, *keywords)]
    return any(isinstance(text, str) and texts.count(text) > 1 for text in texts)


@test
def follows_lower_value(code: Code, node: ast.AST) -> bool:
    """The last number that the block assigned before this statement is not the highest."""
    assigned = [
        code.describe(each).literal for statement in earlier(code, node) for each in value(code, statement)
    ]
    numbers = [each for each in assigned if isinstance(each, int)]
    return bool(numbers) and numbers[-1] < max(numbers)


@test
def is_ragged(code: Code, node: ast.AST) -> bool:
    """It is a list of lists that differ in length."""
    rows = [field(row, "elts") for row in field(node, "elts") if isinstance(row, ast.List | ast.Tuple)]
    return len({len(row) for row in rows if not any(isinstance(item, ast.Starred) for item in row)}) > 1


@test
def is_reversed_box(code: Code, node: ast.AST) -> bool:
    """It is `x0, y0, x1, y1`, or two such points, and the second is left of or above the first."""
    match [code.describe(part).literal for part in _coordinates(code, node)]:
        case [int(left), int(top), int(right), int(bottom)]:
            return right < left or bottom < top
        case _:
            return False


@test
def is_box_drawn_backwards(code: Code, node: ast.AST) -> bool:
    """Its second corner is the first less something, as in `x, y, x + 5, y - height`."""
    parts = _coordinates(code, node)
    for start, end in zip(parts[:2], parts[2:], strict=True) if len(parts) == 4 else ():
        match code.origin(end):
            case ast.BinOp(base, ast.Sub()) if ast.dump(base) == ast.dump(start):
                return True
            case _:
                pass
    return False


def _coordinates(code: Code, box: ast.AST) -> list[ast.AST]:
    return [part for corner in items(code, box) for part in items(code, corner) or [corner]]


@step
def jumps_out_of_finally(code: Code, node: ast.AST) -> Nodes:
    """The `return`, `break` and `continue` statements that leave a `try` statement's `finally` block."""
    found: list[ast.AST] = []
    pending = [(statement, False) for statement in field(node, "finalbody")]
    for statement, is_in_loop in pending:
        if isinstance(statement, ast.Return) or (
            isinstance(statement, ast.Break | ast.Continue) and not is_in_loop
        ):
            found.append(statement)
        elif not isinstance(statement, Definition):
            is_loop = isinstance(statement, ast.For | ast.AsyncFor | ast.While)
            for block in ("body", "orelse", "handlers", "cases"):
                pending += [
                    (each, is_in_loop or (is_loop and block == "body")) for each in field(statement, block)
                ]
    return found


@test
def reads_global_set_at_run_time(code: Code, node: ast.AST) -> bool:
    """A function reads a global that the main guard, or another function, assigns or fills."""
    inside = code.descendants(node)
    own = {identifier(each) for each in inside if isinstance(each, ast.arg) or _is_bound(each)}
    read = {each.id for each in inside if isinstance(each, ast.Name)} - own
    key = reads_global_set_at_run_time, code.tree
    if key not in code.remembered:
        code.remembered[key] = [each for each in code.descendants(code.tree) if _sets_global_late(code, each)]
    return any(read.intersection(getattr(each, "names", [identifier(each)])) for each in code.remembered[key])


def _sets_global_late(code: Code, node: ast.AST) -> bool:
    if isinstance(node, ast.Name) and (_is_bound(node) or _is_filled(code, node)):
        return not function(code, node) and is_under_main_guard(code, node)
    return isinstance(node, ast.Global)


def _is_bound(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)


def _is_filled(code: Code, variable: ast.Name) -> bool:
    outer = code.parent(variable)
    if not isinstance(outer, ast.Attribute | ast.Subscript) or outer.value is not variable:
        return False
    return isinstance(outer.ctx, ast.Store) or identifier(outer) in _MUTATORS


@cache
def _node_fields(class_name: str | None) -> dict[str, str]:
    """Each field of a class of `ast`, in order, with its kind. Its docstring is its grammar."""
    grammar = getattr(ast, (class_name or "").removeprefix("ast."), ast.Pass).__doc__ or ""
    kinds = {"": "required", "?": "optional"}
    return {
        name: "context" if type_ == "expr_context" else kinds.get(mark, "list")
        for type_, mark, name in _NODE_FIELD.findall(grammar)
        if name not in _NEWER_FIELDS
    }


@test
def omits_node_field(code: Code, node: ast.AST, kind: Literal["required", "list", "context"]) -> bool:
    """The call makes an AST node without one of its fields of a kind."""
    fields = _node_fields(code.describe(node).made_by)
    return any(fields[name] == kind and lacks(code, node, place, name) for place, name in enumerate(fields))


@test
def passes_unknown_node_field(code: Code, node: ast.AST) -> bool:
    known = (None, *_node_fields(code.describe(node).made_by), *_POSITION_FIELDS, *_NEWER_FIELDS)
    return isinstance(node, ast.Call) and any(each.arg not in known for each in node.keywords)
