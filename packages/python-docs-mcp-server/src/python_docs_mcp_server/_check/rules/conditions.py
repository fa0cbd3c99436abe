"""Turns a rule's condition into a function. scripts/rules has checked it, and packed it into a plain form.

A condition is spelled as a Python expression, but is never run as one. It starts at one node. Each matcher
in a list maps the nodes so far to other nodes, and the condition holds if some are left at the end.
"""

import ast
from collections.abc import Callable
from functools import cache

from docs_index_core.syntax import COMPARISONS

from .code import Code
from .matchers import STEPS, TESTS
from .matchers.registry import Nodes

Condition = Callable[[Code, ast.AST], Nodes]


@cache
def compile_condition(packed: str) -> Condition:
    return _condition(ast.parse(packed, mode="eval").body)


def _condition(syntax: ast.expr) -> Condition:
    match syntax:
        case ast.List(matchers):
            return _in_turn([_condition(matcher) for matcher in matchers])
        case ast.BoolOp(joiner, parts):
            return _joined([_condition(part) for part in parts], stop_if_found=isinstance(joiner, ast.Or))
        case ast.BinOp(left, ast.BitOr(), right):
            one, other = _condition(left), _condition(right)
            return lambda code, node: [*one(code, node), *other(code, node)]
        case ast.Compare(left, [comparison], [right]):
            holds, first, second = COMPARISONS[type(comparison)], _number(left), _number(right)
            return lambda code, node: (node,) if holds(first(code, node), second(code, node)) else ()
        case ast.Call(ast.Name("where" | "unless" as name), [inner]):
            tested, wanted = _condition(inner), name == "where"
            return lambda code, node: (node,) if bool(tested(code, node)) == wanted else ()
        case ast.Call(ast.Name("first" | "last" as end), [inner]):
            nodes, part = _condition(inner), slice(1) if end == "first" else slice(-1, None)
            return lambda code, node: nodes(code, node)[part]
        case ast.Call(ast.Name("other_than"), [kept, excluded]):
            return _without(_condition(kept), _condition(excluded))
        case ast.Call(ast.Name("remembered"), [inner]):
            return _remembered(_condition(inner))
        case ast.Call(ast.Name(name), arguments):
            return _matcher(name, [ast.literal_eval(argument) for argument in arguments])
        case _:
            raise ValueError(f"{ast.unparse(syntax)} is not a packed condition")


def _number(syntax: ast.expr) -> Callable[[Code, ast.AST], object]:
    """`count(condition)`, or a constant."""
    if isinstance(syntax, ast.Call):
        counted = _condition(syntax.args[0])
        return lambda code, node: len(counted(code, node))
    constant = ast.literal_eval(syntax)
    return lambda code, node: constant


def _matcher(name: str, constants: list[object]) -> Condition:
    if step := STEPS.get(name):
        return lambda code, node: step(code, node, *constants)
    test = TESTS[name]
    return lambda code, node: (node,) if test(code, node, *constants) else ()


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
    """Two nodes count as one if they are the same string, or have the same origin."""

    def without(code: Code, node: ast.AST) -> Nodes:
        values = {code.string(each) or code.origin(each) for each in excluded(code, node)}
        return [each for each in kept(code, node) if (code.string(each) or code.origin(each)) not in values]

    return without
