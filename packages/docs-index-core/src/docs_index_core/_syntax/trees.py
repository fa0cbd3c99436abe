"""Questions about a syntax tree that need nothing but the tree."""

import ast
import operator
from collections.abc import Callable, Iterator
from typing import Any

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef

COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
"""What each operator computes. `is` is left out, since values that are worked out have no identity."""

_COMPOUND = frozenset(
    {ast.If, ast.For, ast.While, ast.AsyncFor, ast.Try, ast.TryStar, ast.With, ast.AsyncWith, ast.Match}
)


def dotted(node: ast.AST | None) -> str:
    """`a.b.c` for that expression, and empty for any other kind."""
    parts: list[str] = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""


def last_name(node: ast.AST | None) -> str:
    """The `c` of `a.b.c`, `a.b.c(...)` or `a.b.c[...]`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def string(node: ast.AST | None) -> str:
    """The value of a string literal or of a statement that is one, and else empty."""
    if isinstance(node, ast.Expr):
        node = node.value
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def blocks(statement: ast.stmt) -> list[list[ast.stmt]]:
    """The blocks of a compound statement that is no definition."""
    match statement:
        case ast.If() | ast.For() | ast.While() | ast.AsyncFor():
            return [statement.body, statement.orelse]
        case ast.Try() | ast.TryStar():
            handlers = [handler.body for handler in statement.handlers]
            return [statement.body + statement.orelse, *handlers, statement.finalbody]
        case ast.With() | ast.AsyncWith():
            return [statement.body]
        case ast.Match():
            return [case.body for case in statement.cases]
        case _:
            return []


def statements(body: list[ast.stmt], *, enters_definitions: bool = False) -> Iterator[ast.stmt]:
    """The statements of one scope, in order. Far quicker than `ast.walk`, as it skips expressions."""
    waiting = body[::-1]
    while waiting:
        statement = waiting.pop()
        yield statement
        if type(statement) in _COMPOUND:
            for block in reversed(blocks(statement)):
                waiting += block[::-1]
        elif enters_definitions and isinstance(statement, Definition):
            waiting += statement.body[::-1]


def is_generator(function: Function) -> bool:
    waiting: list[ast.AST] = list(function.body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Yield | ast.YieldFrom):
            return True
        if not isinstance(node, Function | ast.Lambda):
            waiting += ast.iter_child_nodes(node)
    return False


def parameters(function: Function | ast.Lambda) -> list[tuple[ast.arg, ast.expr | None]]:
    """The named parameters, each with its default."""
    arguments = function.args
    positional = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    return list(zip(positional + arguments.kwonlyargs, defaults + arguments.kw_defaults, strict=True))


def all_parameters(function: Function | ast.Lambda) -> list[ast.arg]:
    """The named parameters, then `*args` and `**kwargs`."""
    arguments = function.args
    variadic = filter(None, (arguments.vararg, arguments.kwarg))
    return [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs, *variadic]


def absolute_module(statement: ast.ImportFrom, package: str) -> str:
    """The module that a `from` statement in `package` imports from."""
    if not statement.level:
        return statement.module or ""
    parts = package.split(".")
    return ".".join(filter(None, [*parts[: max(len(parts) - statement.level + 1, 0)], statement.module]))
