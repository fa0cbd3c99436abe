"""Turns a rule's condition, such as `argument(1, "mode").matches("U")`, into a function.

A condition is spelled as a Python expression, but is never run as one. It starts at one node. Each matcher
in a chain maps the nodes so far to other nodes, and the condition holds if some are left at the end.
"""

import ast
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

from .code import Code
from .matchers import STEPS, TESTS
from .matchers.registry import Nodes

Condition = Callable[[Code, ast.AST], Nodes]

_WIDE_STEPS = ("module", "scope", "function", "enclosing_class")
"""Many events lead through these to one node. Searching it for each would take quadratic time."""
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.Gt: operator.gt,
    ast.In: lambda count, counts: count in counts,
}


@cache
def compile_condition(text: str) -> Condition:
    """Raises ValueError or SyntaxError if `text` is no condition."""
    return _condition(ast.parse(f"({text})", mode="eval").body)


def _condition(syntax: ast.expr) -> Condition:
    match syntax:
        case ast.BoolOp(joiner, parts):
            return _joined([_condition(part) for part in parts], stop_if_found=isinstance(joiner, ast.Or))
        case ast.UnaryOp(ast.Not(), operand):
            negated = _condition(operand)
            return lambda code, node: () if negated(code, node) else (node,)
        case ast.Compare(left, [comparison], [right]):
            holds, first, second = _COMPARISONS[type(comparison)], _number(left), _number(right)
            return lambda code, node: (node,) if holds(first(code, node), second(code, node)) else ()
        case ast.Attribute(earlier, "first" | "last" as end):
            nodes, part = _condition(earlier), slice(1) if end == "first" else slice(-1, None)
            return lambda code, node: nodes(code, node)[part]
        case ast.Call(ast.Attribute(earlier, "other_than"), [excluded]):
            return _without(_condition(earlier), _condition(excluded))
        case _:
            return _chain(syntax)


def _chain(syntax: ast.expr) -> Condition:
    """Matchers joined by dots. The first may also be a condition in brackets."""
    matchers: list[Condition] = []
    while True:
        called, arguments = (syntax.func, syntax.args) if isinstance(syntax, ast.Call) else (syntax, [])
        if isinstance(called, ast.Name):
            first = _matcher(called.id, arguments)
            break
        if not isinstance(called, ast.Attribute):
            raise ValueError(f"{ast.unparse(syntax)} is not a condition")
        matchers.insert(0, _matcher(called.attr, arguments))
        syntax = called.value
        if not _is_matcher(syntax):
            first = _condition(syntax)
            break
    if matchers and isinstance(syntax, ast.Name) and syntax.id in _WIDE_STEPS:
        matchers = [_remembered(_in_turn(matchers))]
    return _in_turn([first, *matchers]) if matchers else first


def _is_matcher(syntax: ast.expr) -> bool:
    called = syntax.func if isinstance(syntax, ast.Call) else syntax
    return isinstance(called, ast.Name) or (
        isinstance(called, ast.Attribute) and called.attr not in ("first", "last", "other_than")
    )


def _number(syntax: ast.expr) -> Callable[[Code, ast.AST], object]:
    if isinstance(syntax, ast.Attribute) and syntax.attr == "count":
        counted = _condition(syntax.value)
        return lambda code, node: len(counted(code, node))
    constant = ast.literal_eval(syntax)
    return lambda code, node: constant


def _matcher(name: str, arguments: list[ast.expr]) -> Condition:
    if name in ("where", "unless"):
        inner, wanted = _condition(arguments[0]), name == "where"
        return lambda code, node: (node,) if bool(inner(code, node)) == wanted else ()
    constants = [ast.literal_eval(argument) for argument in arguments]
    if step := STEPS.get(name):
        return lambda code, node: step(code, node, *constants)
    if test := TESTS.get(name):
        return lambda code, node: (node,) if test(code, node, *constants) else ()
    raise ValueError(f"There is no matcher {name}")


def _in_turn(matchers: list[Condition]) -> Condition:
    def in_turn(code: Code, node: ast.AST) -> Nodes:
        found: Nodes = (node,)
        for matcher in matchers:
            if len(found) == 1:
                found = matcher(code, found[0])
            else:
                # Many nodes can lead to one, such as their parent, which the next matcher should see once.
                found = list(dict.fromkeys(result for each in found for result in matcher(code, each)))
            if not found:
                break
        return found

    return in_turn


def _remembered(condition: Condition) -> Condition:
    def remembered(code: Code, node: ast.AST) -> Nodes:
        if (condition, node) not in code.remembered:
            code.remembered[condition, node] = condition(code, node)
        return code.remembered[condition, node]

    return remembered


def _joined(parts: list[Condition], *, stop_if_found: bool) -> Condition:
    """As Python's `and` and `or` do, it gives the part that decided."""

    def joined(code: Code, node: ast.AST) -> Nodes:
        found: Nodes = ()
        for part in parts:
            found = part(code, node)
            if bool(found) == stop_if_found:
                break
        return found

    return joined


def _without(kept: Condition, excluded: Condition) -> Condition:
    def without(code: Code, node: ast.AST) -> Nodes:
        origins = set(map(code.origin, excluded(code, node)))
        return [each for each in kept(code, node) if code.origin(each) not in origins]

    return without
