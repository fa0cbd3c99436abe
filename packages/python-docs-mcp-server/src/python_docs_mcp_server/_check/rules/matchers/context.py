"""Where a node stands, and what the code does with its value."""

import ast
from itertools import chain, pairwise, takewhile

from docs_index_core.syntax import Function

from ..code import CATCH_ALL, Code, field, identifier
from .calls import is_argument
from .registry import Nodes, step, test
from .values import syntax

_MAX_NEIGHBOURS = 50


@step
def parent(code: Code, node: ast.AST) -> Nodes:
    found = code.parent(node)
    return [found] if found else ()


@step
def ancestors(code: Code, node: ast.AST) -> Nodes:
    return list(code.ancestors(node))


@step
def descendants(code: Code, node: ast.AST) -> Nodes:
    """The node and all below it."""
    return code.descendants(node)


@step
def module(code: Code, node: ast.AST) -> Nodes:
    return [code.tree]


@step
def function(code: Code, node: ast.AST) -> Nodes:
    """The innermost one around it."""
    return [each for each in code.definitions_around(node) if isinstance(each, Function | ast.Lambda)][:1]


@step
def enclosing_class(code: Code, node: ast.AST) -> Nodes:
    return [each for each in code.definitions_around(node) if isinstance(each, ast.ClassDef)][:1]


@step
def scope(code: Code, node: ast.AST) -> Nodes:
    return function(code, node) or [code.tree]


@test
def is_in_coroutine(code: Code, node: ast.AST) -> bool:
    return any(isinstance(each, ast.AsyncFunctionDef) for each in code.definitions_around(node))


@test
def mentions(code: Code, node: ast.AST, *words: str) -> bool:
    """The file has one of these words."""
    return any(map(code.mentions, words))


@test
def has_future_annotations(code: Code, node: ast.AST) -> bool:
    return code.postpones_annotations


def _block_around(code: Code, node: ast.AST) -> tuple[list[ast.AST], int]:
    """The block that holds the node's statement or handler, and its place there."""
    path = chain([node], code.ancestors(node))
    statement = next((each for each in path if isinstance(each, ast.stmt | ast.ExceptHandler)), None)
    owner = statement and code.parent(statement)
    for name in ("body", "orelse", "finalbody", "handlers"):
        if statement in (block := getattr(owner, name, [])):
            return block, block.index(statement)
    return [], 0


@step
def earlier(code: Code, node: ast.AST) -> Nodes:
    """The nearest statements before its own, in the same block."""
    block, place = _block_around(code, node)
    return block[max(place - _MAX_NEIGHBOURS, 0) : place]


@step
def later(code: Code, node: ast.AST) -> Nodes:
    block, place = _block_around(code, node)
    return block[place + 1 : place + 1 + _MAX_NEIGHBOURS]


@step
def handlers(code: Code, node: ast.AST) -> Nodes:
    """Those of a `try` statement, or of the ones that guard an expression, innermost first."""
    if isinstance(node, ast.Try):
        return node.handlers
    if not code.event.caught:
        return ()
    path = [node, *code.ancestors(node)]
    tries = (outer for inner, outer in pairwise(path) if inner in field(outer, "body"))
    return [handler for each in tries for handler in field(each, "handlers")]


@step
def caught(code: Code, node: ast.AST) -> Nodes:
    """The classes that a handler names."""
    named = field(node, "type")
    return named[0].elts if named and isinstance(named[0], ast.Tuple) else named


@test
def catches(code: Code, node: ast.AST, *exceptions: str) -> bool:
    """A `try` statement, or one around the event, names one of these classes, and has no catch-all."""
    expected = code.event.caught
    if isinstance(node, ast.Try):
        expected = {identifier(each) for handler in node.handlers for each in caught(code, handler)}
        expected |= {"BaseException" for handler in node.handlers if not handler.type}
    return not expected.isdisjoint(exceptions) and expected.isdisjoint(CATCH_ALL)


@step
def uses(code: Code, node: ast.AST) -> Nodes:
    """The expression, and each variable that is read while it holds the expression's value."""
    found = [node, *code.readers.get(node, ())]
    return [*found, *(variable for use in found for variable in _bound_by_block(code, use))]


def _bound_by_block(code: Code, node: ast.AST) -> Nodes:
    """The uses of `x` in `with node as x`, and in `for x in (node, ...)`."""
    outer = code.parent(node)
    statement = code.parent(outer) if isinstance(outer, ast.withitem | ast.Tuple | ast.List) else None
    match outer, statement:
        case (ast.withitem(_, ast.Name(name)), ast.AST() as block) | (_, ast.For(ast.Name(name)) as block):
            return [
                each for each in code.descendants(block) if isinstance(each, ast.Name) and each.id == name
            ]
        case _:
            return ()


@step
def references(code: Code, node: ast.AST) -> Nodes:
    """Each name or attribute in the file that is spelled as the one that a statement defines."""
    return code.reads.get(identifier(node), ())


@step
def local_references(code: Code, node: ast.AST) -> Nodes:
    """Those of a parameter in its function, or of a loop's variable in its loop, until it is assigned."""
    binders = Function | ast.Lambda | ast.For | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
    binder = next((each for each in code.ancestors(node) if isinstance(each, binders)), code.tree)
    variables = (each for each in code.descendants(binder) if isinstance(each, ast.Name))
    return [
        each
        for each in variables
        if each.id == identifier(node) and is_read(code, each) and isinstance(code.origin(each), ast.Name)
    ]


@step
def attribute(code: Code, node: ast.AST, *wanted: str) -> Nodes:
    """The `x.name` around `x`."""
    return [each for each in parent(code, node) if isinstance(each, ast.Attribute) and each.attr in wanted]


@test
def is_read(code: Code, node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Load)


@test
def is_assigned(code: Code, node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store)


@test
def stands_in(code: Code, node: ast.AST, *field_names: str) -> bool:
    """Its parent holds it in one of these fields."""
    return any(node in field(outer, name) for outer in parent(code, node) for name in field_names)


@test
def is_tested(code: Code, node: ast.AST) -> bool:
    """Its truth is asked for."""
    outer = code.parent(node)
    if isinstance(outer, ast.BoolOp):
        return node is not outer.values[-1] or is_tested(code, outer)
    is_negated = outer is not None and syntax(code, outer, "Not")
    return is_negated or stands_in(code, node, "test", "ifs") or is_argument(code, node, 0, "bool")


@test
def is_under_main_guard(code: Code, node: ast.AST) -> bool:
    tests = (each.test for each in code.ancestors(node) if isinstance(each, ast.If))
    return any(identifier(part) == "__name__" for each in tests for part in code.descendants(each))


@test
def is_in_comprehension(code: Code, node: ast.AST) -> bool:
    """It runs in the scope of a list, set or dict comprehension, which the first iterable does not."""
    path = [
        node,
        *takewhile(lambda outer: not isinstance(outer, ast.stmt | ast.Lambda), code.ancestors(node)),
    ]
    return any(
        isinstance(outer, ast.ListComp | ast.SetComp | ast.DictComp) and outer.generators[0].iter not in path
        for outer in path
    )
