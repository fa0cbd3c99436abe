"""Calls and their arguments. A class statement has keywords too."""

import ast

from ..code import Code
from .registry import Nodes, step, test
from .values import entries, names


def _keywords(code: Code, node: ast.AST) -> list[tuple[str | None, ast.AST]]:
    """Each keyword and its value, also from a dict that is spelled out. None stands for an unknown `**`."""
    found: list[tuple[str | None, ast.AST]] = []
    for each in node.keywords if isinstance(node, ast.Call | ast.ClassDef) else ():
        found.append((each.arg, each.value))
        found += () if each.arg else entries(code, each.value)
    return found


@step
def positionals(code: Code, node: ast.AST) -> Nodes:
    return node.args if isinstance(node, ast.Call) else ()


@step
def keywords(code: Code, node: ast.AST) -> Nodes:
    """The values that are passed by name."""
    return [value for name, value in _keywords(code, node) if name]


@step
def keyword(code: Code, node: ast.AST, *wanted: str) -> Nodes:
    return [value for name, value in _keywords(code, node) if name in wanted]


@step
def arguments(code: Code, node: ast.AST) -> Nodes:
    return [*positionals(code, node), *(value for _, value in _keywords(code, node))]


@step
def argument(code: Code, node: ast.AST, position: int, *spellings: str) -> Nodes:
    """The argument at a position, from 0, or under one of these keywords."""
    leading = positionals(code, node)[: position + 1]
    if len(leading) > position and not any(isinstance(each, ast.Starred) for each in leading):
        return [leading[position]]
    return keyword(code, node, *spellings)


@test
def lacks(code: Code, node: ast.AST, *places: int | str) -> bool:
    """The call surely has no argument at these positions or keywords, not even through `*` or `**`."""
    given = positionals(code, node)
    is_unpacked = any(isinstance(each, ast.Starred) for each in given)
    passed = {name for name, _ in _keywords(code, node)}
    return not any(
        is_unpacked or place < len(given) if isinstance(place, int) else passed & {place, None}
        for place in places
    )


@test
def is_argument(code: Code, node: ast.AST, position: int, *callees: str) -> bool:
    call = code.parent(node)
    return (
        isinstance(call, ast.Call)
        and node in argument(code, call, position)
        and names(code, call.func, *callees)
    )
