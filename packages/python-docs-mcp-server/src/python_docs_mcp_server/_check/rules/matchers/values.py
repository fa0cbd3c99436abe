"""What an expression is, and its parts."""

import ast
import fnmatch
import re
from functools import lru_cache

from docs_index_core.syntax import UNKNOWN, Function, parameters

from ...analysis import given_to
from ..code import Code, field, identifier
from .registry import Nodes, step, test

_NUMBERS = {"float", "complex", "decimal.Decimal", "fractions.Fraction"}
_MAX_SOURCES = 50
_CONTAINER_CALLS = ("list", "tuple", "set", "frozenset", "sorted")
_REPLACING_METHODS = ("pop", "popitem", "remove", "discard", "clear", "update")
_GROWING_METHODS = ("append", "extend", "insert", "add", "setdefault")

_Access = ast.Attribute | ast.Subscript


@lru_cache(maxsize=4096)
def is_among(name: str | None, patterns: tuple[str, ...]) -> bool:
    """The patterns are dotted names, with the shell's wildcards."""
    return name is not None and (name in patterns or any(_fits(name, each) for each in patterns))


def _fits(name: str, pattern: str) -> bool:
    return ("*" in pattern or "[" in pattern) and fnmatch.fnmatchcase(name, pattern)


@test
def names(code: Code, node: ast.AST, *patterns: str) -> bool:
    """It is one of these modules, classes, functions or constants, however it was imported."""
    return is_among(code.describe(node).name, patterns)


@test
def is_a(code: Code, node: ast.AST, *patterns: str) -> bool:
    """It is an instance of one of these classes, or of the code's own subclass of one."""
    operand = code.describe(node)
    if isinstance(operand.origin, ast.GeneratorExp):
        return "generator" in patterns
    if isinstance(operand.origin, ast.BinOp) and not operand.class_name:
        return is_among(_class_of_arithmetic(code, operand.origin), patterns)
    classes = (operand.class_name, *operand.bases) if operand.is_instance else ()
    return any(is_among(each, patterns) for each in classes)


def _class_of_arithmetic(code: Code, expression: ast.BinOp) -> str | None:
    """Two numbers of one class, or one of them and an int, give that class."""
    classes = {code.describe(side).class_name for side in (expression.left, expression.right)} - {"int"}
    is_arithmetic = isinstance(expression.op, ast.Add | ast.Sub | ast.Mult | ast.Div)
    return classes.pop() if is_arithmetic and len(classes) == 1 and classes <= _NUMBERS else None


@test
def made_by(code: Code, node: ast.AST, *patterns: str) -> bool:
    """It is the result of calling one of these."""
    return is_among(code.describe(node).made_by, patterns)


@test
def is_instance(code: Code, node: ast.AST) -> bool:
    return code.describe(node).is_instance


@test
def is_literal(code: Code, node: ast.AST) -> bool:
    return code.describe(node).literal is not UNKNOWN


@test
def is_unknown(code: Code, node: ast.AST) -> bool:
    operand = code.describe(node)
    return not (operand.name or operand.class_name or operand.definition)


@test
def equals(code: Code, node: ast.AST, *constants: object) -> bool:
    return code.describe(node).literal in constants


@test
def named(code: Code, node: ast.AST, *identifiers: str) -> bool:
    """Its last name in the source is one of these, whatever that stands for."""
    return identifier(node) in identifiers


@test
def syntax(code: Code, node: ast.AST, *kinds: str) -> bool:
    """Its class in `ast`, or that of its operator, is one of these."""
    if type(node).__name__ in kinds:
        return True
    if isinstance(node, ast.Compare):
        return any(type(each).__name__ in kinds for each in node.ops)
    return hasattr(node, "op") and type(field(node, "op")[0]).__name__ in kinds


@test
def spelled(code: Code, node: ast.AST, pattern: str) -> bool:
    """Its source, as `ast.unparse` writes it, starts with a match. That of a definition lacks the body."""
    if isinstance(node, Function):
        source = f"def {node.name}({ast.unparse(node.args)})"
    else:
        source = f"class {node.name}" if isinstance(node, ast.ClassDef) else ast.unparse(node)
    return bool(re.match(pattern, source))


@step
def this(code: Code, node: ast.AST) -> Nodes:
    return [node]


@step
def part(code: Code, node: ast.AST, field_name: str) -> Nodes:
    """What `ast` keeps in a field of the node."""
    return field(node, field_name)


@step
def origin(code: Code, node: ast.AST) -> Nodes:
    """The expression that made a variable's value, or else the node itself."""
    return [code.origin(node)]


@step
def receiver(code: Code, node: ast.AST) -> Nodes:
    """The `x` of `x.name`, `x.name()` and `x[key]`."""
    taken = node.func if isinstance(node, ast.Call) else node
    return [taken.value] if isinstance(taken, ast.Attribute | ast.Subscript) else ()


@step
def sources(code: Code, node: ast.AST) -> Nodes:
    """It, and all that it was derived from by members, calls and subscripts: for `a.b()[0]`, down to `a`."""
    found = [node]
    for derived in found:
        made = code.origin(derived)
        if len(found) < _MAX_SOURCES:
            found += [made] if made is not derived else receiver(code, made) or field(made, "func")
    return found


@step
def index(code: Code, node: ast.AST) -> Nodes:
    """What stands between the commas of a subscript."""
    if not isinstance(node, ast.Subscript):
        return ()
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


@step
def left(code: Code, node: ast.AST) -> Nodes:
    return field(node, "left") or field(node, "target")


@step
def right(code: Code, node: ast.AST) -> Nodes:
    if isinstance(node, ast.AugAssign):
        return [node.value]
    return field(node, "right") or field(node, "comparators") or field(node, "operand")


@step
def value(code: Code, node: ast.AST) -> Nodes:
    """What is assigned, returned, unpacked or formatted, or a parameter's default."""
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
        statement = code.parent(node) if isinstance(node.ctx, ast.Store) else None
        return field(statement, "value") if statement else ()
    if isinstance(node, ast.arg) and isinstance(owner := code.definitions_around(node)[0], Function):
        return [default for parameter, default in parameters(owner) if parameter is node and default]
    return field(node, "value")


@step
def items(code: Code, node: ast.AST) -> Nodes:
    """What a list, tuple, set or comprehension is made of, with what the code appends to it.

    Nothing is known of one whose items the code replaces or takes out.
    """
    found: list[ast.AST] = []
    containers = [code.origin(node)]
    for container in containers:
        match container:
            case ast.List([_, *_]) | ast.Set() if _replacements(code, container):
                pass
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                found += parts or _appended(code, container)
            case ast.ListComp(item) | ast.SetComp(item) | ast.GeneratorExp(item):
                found.append(item)
            case ast.BinOp(repeated, ast.Mult()):
                containers.append(code.origin(repeated))
            case ast.Call(_, [inner]) if made_by(code, container, *_CONTAINER_CALLS):
                containers.append(code.origin(inner))
            case _:
                pass
    return found


def _appended(code: Code, container: ast.AST) -> Nodes:
    methods = [code.parent(variable) for variable in code.readers.get(container, ())]
    calls = [code.parent(each) for each in methods if each and identifier(each) in ("append", "add")]
    return [argument for call in calls if call for argument in field(call, "args")]


def _accesses(code: Code, container: ast.AST) -> list[_Access]:
    """The `x.name` and `x[key]` of each variable that holds it, also in a helper that is given it."""
    variables = code.readers.get(container, ())
    inside = (each for variable in variables for each in _in_helper(code, variable))
    around = ((each, code.parent(each)) for each in (*variables, *inside))
    return [outer for variable, outer in around if isinstance(outer, _Access) and outer.value is variable]


def _in_helper(code: Code, variable: ast.AST) -> Nodes:
    """The uses of the parameter for which it is passed to one of the code's own functions."""
    call = code.parent(variable)
    if not isinstance(call, ast.Call):
        return ()
    helper = code.describe(call.func).definition
    if not isinstance(helper, Function):
        return ()
    taking = {name for name, given in given_to(helper, call).items() if given is variable}
    return [each for each in code.descendants(helper) if isinstance(each, ast.Name) and each.id in taking]


def _replacements(code: Code, container: ast.AST) -> Nodes:
    """The accesses that may replace or take out what it was made with."""
    if (_replacements, container) not in code.remembered:
        found = [each for each in _accesses(code, container) if _is_write(each, _REPLACING_METHODS)]
        code.remembered[_replacements, container] = found
    return code.remembered[_replacements, container]


def _is_write(access: _Access, methods: tuple[str, ...]) -> bool:
    return not isinstance(access.ctx, ast.Load) or identifier(access) in methods


@test
def is_changed(code: Code, node: ast.AST) -> bool:
    """Somewhere, the code adds to this list, set or dict, or replaces or takes out an item."""
    accesses = _accesses(code, code.origin(node))
    return any(_is_write(each, _REPLACING_METHODS + _GROWING_METHODS) for each in accesses)


@step
def entry(code: Code, node: ast.AST, *wanted: str) -> Nodes:
    """What a dict holds under these keys."""
    return [held for key, held in entries(code, node) if key in wanted]


def entries(code: Code, node: ast.AST) -> list[tuple[str, ast.AST]]:
    """Those of a display or a call of dict() whose keys are known strings, and that the code leaves alone."""
    made = code.origin(node)
    if not (written := _written_entries(code, made)):
        return []
    changed = [key for each in _replacements(code, made) for key in _keys_changed_by(code, each)]
    return [] if UNKNOWN in changed else [(key, held) for key, held in written if key not in changed]


def _keys_changed_by(code: Code, access: ast.AST) -> list[object]:
    match access, code.parent(access):
        case (ast.Subscript(slice=key), _) | (ast.Attribute(attr="pop"), ast.Call(args=[key, *_])):
            return [code.describe(key).literal]
        case ast.Attribute(attr="update"), ast.Call(args=[], keywords=keywords):
            return [each.arg or UNKNOWN for each in keywords]
        case _:
            return [UNKNOWN]


def _written_entries(code: Code, made: ast.AST) -> list[tuple[str, ast.AST]]:
    match made:
        case ast.Dict(keys, values):
            pairs = zip((key and code.describe(key).literal for key in keys), values, strict=True)
            return [(key, held) for key, held in pairs if isinstance(key, str)]
        case ast.Call(ast.Name("dict"), [], keywords):
            return [(each.arg, each.value) for each in keywords if each.arg]
        case _:
            return []
