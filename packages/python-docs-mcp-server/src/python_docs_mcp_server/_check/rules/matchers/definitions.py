"""The classes and functions that the code defines."""

import ast

from docs_index_core.syntax import Definition, Function
from docs_index_core.syntax import is_generator as has_yield
from docs_index_core.syntax import parameters as parameters_of

from ..code import Code, identifier
from ..variables import loop_that_binds, scope_of, values_given_to
from .registry import Nodes, step, test
from .values import is_among, is_unknown, made_by, names

_MAX_ANCESTORS = 50
_LIBRARY_ENUMS = ("http.HTTPStatus", "http.HTTPMethod", "signal.Signals")
_ENUM_FACTORIES = ("enum.*Enum", "enum.*Flag")


@step
def definition(code: Code, node: ast.AST) -> Nodes:
    """The class, function or lambda that it is, or is an instance of."""
    made = code.origin(node)
    found = made if isinstance(made, Definition | ast.Lambda) else code.describe(node).definition
    return [found] if found else ()


@step
def classes(code: Code, node: ast.AST) -> Nodes:
    """All those of the file."""
    return [each for each in code.definitions if isinstance(each, ast.ClassDef)]


@step
def decorated(code: Code, node: ast.AST) -> Nodes:
    """The definitions that have a call of this one as a decorator."""
    name = identifier(node)
    return [
        each
        for each in code.definitions
        if any(isinstance(call, ast.Call) and identifier(call.func) == name for call in each.decorator_list)
    ]


def lineage(code: Code, node: ast.AST) -> list[ast.ClassDef]:
    """A class, or that of an instance, and its ancestors in the code."""
    found = [each for each in definition(code, node) if isinstance(each, ast.ClassDef)]
    for class_ in found:
        parents = (parent for base in class_.bases for parent in definition(code, _unsubscripted(base)))
        if len(found) < _MAX_ANCESTORS:
            found += [each for each in parents if isinstance(each, ast.ClassDef) and each not in found]
    return found


def _unsubscripted(base: ast.expr) -> ast.expr:
    return base.value if isinstance(base, ast.Subscript) else base


@step
def member(code: Code, node: ast.AST, *wanted: str) -> Nodes:
    """The statements that define these names in a class, or in its ancestors in the code."""
    return [each for class_ in lineage(code, node) for each in class_.body if identifier(each) in wanted]


@test
def has_unseen_base(code: Code, node: ast.AST) -> bool:
    """A class has an ancestor that is neither in the file nor a library's, and so may have any member."""
    all_bases = (_unsubscripted(base) for class_ in lineage(code, node) for base in class_.bases)
    return code.describe(node).has_unseen_base or any(is_unknown(code, base) for base in all_bases)


@test
def inherits(code: Code, node: ast.AST, *patterns: str) -> bool:
    """A class, or an ancestor in the code, has one of these as a base."""
    all_bases = (_unsubscripted(base) for class_ in lineage(code, node) for base in class_.bases)
    return any(is_among(code.describe(base).name, patterns) for base in all_bases)


@step
def parameters(code: Code, node: ast.AST) -> Nodes:
    return [each for each, _ in parameters_of(node)] if isinstance(node, Function | ast.Lambda) else ()


@test
def is_generator(code: Code, node: ast.AST) -> bool:
    return isinstance(node, Function) and has_yield(node)


@test
def is_enum(code: Code, node: ast.AST) -> bool:
    """It is an enum class."""
    if names(code, node, *_LIBRARY_ENUMS) or made_by(code, node, *_ENUM_FACTORIES):
        return True
    return not code.describe(node).is_instance and inherits(code, node, *_ENUM_FACTORIES)


@step
def enum(code: Code, node: ast.AST) -> Nodes:
    """The code's own enum class of which it is a member, or a combination of members."""
    made = code.origin(node)
    # The origin of `Color.RED` is the value that the class's body assigns.
    statement = code.parent(made) if made is not node else None
    if isinstance(statement, ast.Assign) and isinstance(owner := code.parent(statement), ast.ClassDef):
        return [owner] if identifier(statement)[:1] != "_" and is_enum(code, owner) else ()
    match made:
        case ast.BinOp(_, ast.BitOr() | ast.BitAnd() | ast.BitXor(), last) if not isinstance(
            code.origin(last), ast.BinOp
        ):
            return enum(code, last)
        case ast.Attribute(owner, name) if name[0] != "_" and is_enum(code, owner):
            return (
                definition(code, owner)
                if any(isinstance(each, ast.Assign) for each in member(code, owner, name))
                else ()
            )
        case ast.Call(owner) | ast.Subscript(owner) if is_enum(code, owner):
            return definition(code, owner)
        case ast.Name() if not code.describe(made).is_instance:
            return _enum_of_variable(code, made)
        case _:
            is_member = code.describe(made).is_instance and inherits(code, made, *_ENUM_FACTORIES)
            return definition(code, made) if is_member else ()


def _enum_of_variable(code: Code, variable: ast.Name) -> Nodes:
    if (loop := loop_that_binds(code, variable)) and is_enum(code, loop.iter):
        return definition(code, loop.iter)
    given = values_given_to(code, variable, scope_of(code, variable))
    return [class_ for each in given if isinstance(each, ast.Attribute) for class_ in enum(code, each)]
