"""The values that a parameter or a loop's variable is given, which the analysis does not follow."""

import ast
from itertools import takewhile

from docs_index_core.syntax import Function, parameters

from ..analysis import given_to
from .code import Code, identifier

_MAX_VALUES = 20


def variables_in(node: ast.AST) -> list[ast.Name]:
    """Those that are a call's receiver or arguments, or the operands of another expression."""
    if isinstance(node, ast.Call):
        parts = [*node.args, *(keyword.value for keyword in node.keywords), getattr(node.func, "value", None)]
    else:
        parts = ast.iter_child_nodes(node) if isinstance(node, ast.expr) else ()
    return [part for part in parts if isinstance(part, ast.Name)]


def values_given_to(code: Code, variable: ast.Name, scope: ast.AST) -> list[ast.expr]:
    """Those of which something is known. `scope` is the function or module that the variable is read in."""
    if code.origin(variable) is not variable:
        return []
    given = _passed(code, variable.id, scope) or _looped_over(code, variable)
    known = [
        each
        for each in given[:_MAX_VALUES]
        if code.origin(each) is not each or not isinstance(each, ast.Name)
    ]
    return [] if known and _is_changed_or_tested(code, variable.id, scope) else known


def loop_that_binds(code: Code, variable: ast.Name) -> ast.For | ast.comprehension | None:
    if f"{variable.id} in " not in code.text:
        return None
    for outer in takewhile(
        lambda outer: not isinstance(outer, Function | ast.Lambda), code.ancestors(variable)
    ):
        for loop in [outer] if isinstance(outer, ast.For) else getattr(outer, "generators", ()):
            last = (
                loop.target.elts[-1]
                if isinstance(loop.target, ast.Tuple) and loop.target.elts
                else loop.target
            )
            if identifier(last) == variable.id:
                return loop
    return None


def _looped_over(code: Code, variable: ast.Name) -> list[ast.expr]:
    loop = loop_that_binds(code, variable)
    match loop and (loop.target, code.origin(loop.iter)):
        case ast.Name(), ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return items
        case (ast.Name(), ast.Call(ast.Attribute(table, "values"))) | (
            ast.Tuple(),
            ast.Call(ast.Attribute(table, "items")),
        ):
            display = code.origin(table)
            return display.values if isinstance(display, ast.Dict) else []
        case _:
            return []


def _passed(code: Code, name: str, function: ast.AST) -> list[ast.expr]:
    """What the file's own calls pass for a parameter, or its default where they pass nothing."""
    calls = code.calls_of(function)[:_MAX_VALUES]
    if not calls or not isinstance(function, Function):
        return []
    defaults = [default for parameter, default in parameters(function) if parameter.arg == name and default]
    given = (given_to(function, call) for call in calls)
    return [value for each in given for value in ([each[name]] if name in each else defaults)]


def _is_changed_or_tested(code: Code, name: str, scope: ast.AST) -> bool:
    """Code that tests a variable, as for None or for its class, keeps some values from going further."""
    key = _is_changed_or_tested, scope
    if key not in code.remembered:
        statements = code.descendants(scope)
        parts = [each.test for each in statements if isinstance(each, ast.If | ast.IfExp)]
        parts += (target for each in statements if isinstance(each, ast.Assign) for target in each.targets)
        names = {each.id: each for part in parts for each in ast.walk(part) if isinstance(each, ast.Name)}
        code.remembered[key] = list(names.values())
    return name in map(identifier, code.remembered[key])
