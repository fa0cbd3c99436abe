"""What one walk has seen."""

import ast
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum

from docs_index_core.api import Instance
from docs_index_core.history import Symbol

from .events import Event
from .uses import Position, SyntaxUse, Use
from .values import Flag, PackageValue, StdlibValue, UnknownImport, UserFunction, UserValue, Value

_MAX_LITERAL_PARTS = 200


class _Unknown(Enum):
    UNKNOWN = "unknown"


UNKNOWN = _Unknown.UNKNOWN
"""In place of a literal, which may be None."""


@dataclass(frozen=True, slots=True)
class Operand:
    """What is known of an expression."""

    origin: ast.expr
    """The expression that made it, through variables."""
    name: str | None = None
    """The module, class, function or constant of a library that it is."""
    class_name: str | None = None
    """The class of a library that it is an instance of; also `NoneType`, `function`, `generator` and
    `coroutine`."""
    literal: object = UNKNOWN
    made_by: str | None = None
    """The library's function or class whose call gave it."""
    definition: ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef | None = None
    """The code's own class or function that it is, or is an instance of."""
    bases: tuple[str, ...] = ()
    """The libraries' classes that the code's own class derives from."""
    is_instance: bool = False


@dataclass(slots=True)
class Observations:
    tree: ast.Module
    uses: list[Use] = field(default_factory=list[Use])
    events: list[Event] = field(default_factory=list[Event])
    syntax: list[SyntaxUse] = field(default_factory=list[SyntaxUse])
    syntax_errors: list[tuple[str, Position]] = field(default_factory=list)
    """The common ones that Python's compiler finds, and its parser does not."""
    needs_compiler: bool = False
    """Whether the code has one of the rarer constructs that only the compiler can judge."""
    postpones_annotations: bool = False
    """Whether it has `from __future__ import annotations`."""
    members_of_absent: defaultdict[str, dict[str, Symbol]] = field(default_factory=lambda: defaultdict(dict))
    """For each standard module that some version lacks, the members that the code uses, by name."""
    calls: defaultdict[ast.AST, list[ast.Call]] = field(default_factory=lambda: defaultdict(list))
    """The calls of each of the code's own functions and undecorated methods."""
    unknown_imports: dict[str, int] = field(default_factory=dict[str, int])
    """Each top-level module that nothing is known of, and the versions that import it."""
    provided: set[str] = field(default_factory=set[str])
    """What the code binds: `name`, `.attribute`, `module.attribute`, and a subclass's `.method()`."""
    values: dict[ast.AST, Value] = field(default_factory=dict[ast.AST, Value])
    origins: dict[ast.AST, ast.expr] = field(default_factory=dict[ast.AST, ast.expr])
    """For a variable that is read: the expression that made its value."""

    def describe(self, node: ast.expr) -> Operand:
        origin = self.origins.get(node, node)
        value = self.values.get(node)
        callee = self.values.get(origin.func) if isinstance(origin, ast.Call) else None
        is_user_class = isinstance(value, UserValue)
        class_name = _class_name(value) or _class_made_by(origin, callee)
        return Operand(
            origin,
            name=_name(value),
            class_name=class_name,
            literal=self.literal(origin),
            made_by=_name(callee),
            definition=value.of.node if is_user_class else getattr(value, "node", None),
            bases=tuple(filter(None, map(_name, value.of.foreign_bases))) if is_user_class else (),
            is_instance=value.is_instance if is_user_class else class_name is not None,
        )

    def literal(self, node: ast.expr) -> object:
        """The constant that an expression stands for, or `UNKNOWN`."""
        parts_left = _MAX_LITERAL_PARTS

        def read(node: ast.expr) -> object:
            nonlocal parts_left
            parts_left -= 1
            if parts_left < 0:
                return UNKNOWN
            match self.origins.get(node, node):
                case ast.Constant(constant):
                    return constant
                case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
                    return -number
                case ast.Tuple(items):
                    parts = tuple(map(read, items))
                    return UNKNOWN if UNKNOWN in parts else parts
                case ast.BinOp(left, ast.Add(), right):
                    return _joined([read(left), read(right)])
                case ast.JoinedStr(pieces):
                    return _joined([read(piece) for piece in pieces])
                case ast.FormattedValue(inner, -1, None):
                    return read(inner)
                case _:
                    return UNKNOWN

        return read(node)


def _joined(parts: list[object]) -> object:
    texts = [part for part in parts if isinstance(part, str)]
    return "".join(texts) if len(texts) == len(parts) else UNKNOWN


def _name(value: Value) -> str | None:
    if isinstance(value, StdlibValue):
        return value.held_by if value.is_instance else value.name
    if isinstance(value, PackageValue) and not isinstance(value.target, Instance):
        return value.target.name
    return value.name if isinstance(value, UnknownImport) else None


def _class_name(value: Value) -> str | None:
    match value:
        case StdlibValue(name, is_instance=True):
            return name
        case PackageValue(Instance(class_)):
            return class_.name
        case Flag(constant):
            return type(constant).__name__
        case UserFunction(node) if not node.decorator_list:
            return "function"
        case _:
            return None


def _class_made_by(origin: ast.expr, callee: Value) -> str | None:
    if isinstance(origin, ast.Lambda | ast.GeneratorExp):
        return "function" if isinstance(origin, ast.Lambda) else "generator"
    if not isinstance(callee, UserFunction) or callee.node.decorator_list:
        return None
    if isinstance(callee.node, ast.AsyncFunctionDef):
        return None if _yields(callee.node) else "coroutine"
    return "generator" if _yields(callee.node) else None


def _yields(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    pending: list[ast.AST] = list(function.body)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Yield | ast.YieldFrom):
            return True
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            pending += ast.iter_child_nodes(node)
    return False
