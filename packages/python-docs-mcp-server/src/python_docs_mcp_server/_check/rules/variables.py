"""The values that an expression may have, where the analysis knows no single one."""

import ast
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from docs_index_core.syntax import UNKNOWN, Function, parameters

from ..analysis import given_to
from .code import Code, field, identifier

_MAX_VALUES = 20
_MAX_STEPS = 3


def inputs_of(node: ast.AST) -> list[ast.expr]:
    """A call's receiver and arguments, or the operands of another expression."""
    if isinstance(node, ast.Call):
        parts = [*node.args, *(keyword.value for keyword in node.keywords), getattr(node.func, "value", None)]
    else:
        parts = ast.iter_child_nodes(node) if isinstance(node, ast.expr) else ()
    return [part for part in parts if isinstance(part, ast.expr) and not isinstance(part, ast.Constant)]


def values_given_to(code: Code, node: ast.expr, scope: ast.AST, steps: int = _MAX_STEPS) -> list[ast.expr]:
    """Those of which something is known. `scope` is the function or module that `node` is read in."""
    known: list[ast.expr] = []
    for value, around in _alternatives(code, code.origin(node), scope)[:_MAX_VALUES] if steps else ():
        is_known = code.origin(value) is not value or not isinstance(value, ast.Name)
        known += values_given_to(code, value, around, steps - 1) or ([value] if is_known else [])
    is_in_doubt = known and _is_changed_or_tested(code, node, scope)
    return [] if is_in_doubt else known[:_MAX_VALUES]


def _alternatives(code: Code, node: ast.AST, scope: ast.AST) -> list[tuple[ast.expr, ast.AST]]:
    """Each with the scope that it stands in."""
    match node:
        case ast.Name(name) if passed := _passed(code, name, scope):
            return [(each, scope_of(code, each)) for each in passed]
        case ast.Name():
            return [(each, scope) for each in _looped_over(code, node)]
        case ast.Attribute(ast.Name("self"), name):
            return _assigned_by_constructor(code, node, name)
        case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
            return [(each, scope) for each in _held_under(code, table, key)]
        case ast.BoolOp(ast.Or(), [*_, fallback]):
            return [(fallback, scope)]
        case _:
            return []


def scope_of(code: Code, node: ast.AST) -> ast.AST:
    return next(iter(code.definitions_around(node)), code.tree)


def _assigned_by_constructor(code: Code, node: ast.AST, name: str) -> list[tuple[ast.expr, ast.AST]]:
    classes = [each for each in code.definitions_around(node) if isinstance(each, ast.ClassDef)][:1]
    return _attributes_of(classes[0]).get(name, []) if classes else []


@lru_cache(maxsize=4)  # Each method of a class asks in turn.
def _attributes_of(class_: ast.ClassDef) -> dict[str, list[tuple[ast.expr, ast.AST]]]:
    """What its constructor assigns to each attribute of `self`."""
    assigned: dict[str, list[tuple[ast.expr, ast.AST]]] = {}
    for constructor in (each for each in class_.body if identifier(each) == "__init__"):
        for statement in getattr(constructor, "body", ()):
            match statement:
                case ast.Assign([ast.Attribute(ast.Name("self"), name), *_], value):
                    assigned.setdefault(name, []).append((value, constructor))
    return assigned


def _held_under(code: Code, table: ast.expr, key: ast.expr) -> list[ast.expr]:
    """The values of a dict that is spelled out, but for those under another constant."""
    display, wanted = code.origin(table), code.describe(key).literal
    if not isinstance(display, ast.Dict):
        return []
    entries = zip(display.keys[:_MAX_VALUES], display.values, strict=False)
    return [held for each, held in entries if each and wanted in (UNKNOWN, code.describe(each).literal)]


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
    """What the file's own calls pass for a parameter, or else its default."""
    calls = code.calls_of(function)[:_MAX_VALUES]
    if not isinstance(function, Function):
        return []
    defaults = [default for parameter, default in parameters(function) if parameter.arg == name and default]
    given = [given_to(function, call) for call in calls] or [{}]
    return [value for each in given for value in ([each[name]] if name in each else defaults)]


def _is_changed_or_tested(code: Code, node: ast.AST, scope: ast.AST) -> bool:
    """Code that tests a variable, as for None or for its class, keeps some values from going further."""
    doubtful = _names_in(code, scope, "test")
    # A variable with an origin holds just what was last assigned to it.
    if code.origin(node) is node:
        doubtful = [*doubtful, *_names_in(code, scope, "targets")]
    return any(type(each) is type(node) and identifier(each) == identifier(node) for each in doubtful)


def _names_in(code: Code, scope: ast.AST, field_name: str) -> Sequence[ast.AST]:
    """One of each name and attribute that stands in this field of any node in the scope."""
    if (field_name, scope) not in code.remembered:
        parts = (part for outer in code.descendants(scope) for part in field(outer, field_name))
        named = (each for part in parts for each in ast.walk(part) if identifier(each))
        code.remembered[field_name, scope] = list(
            {(type(each), identifier(each)): each for each in named}.values()
        )
    return code.remembered[field_name, scope]
