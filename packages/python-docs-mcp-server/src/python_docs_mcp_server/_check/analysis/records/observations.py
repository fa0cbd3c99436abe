"""What one walk has seen."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from docs_index_core.api import Instance
from docs_index_core.history import Symbol
from docs_index_core.syntax import GAP, UNKNOWN, Constant, ConstantFolder, Definition, is_generator

from .events import Event, Guard
from .stdlib import Stdlib
from .uses import Position, SyntaxUse, Use
from .values import Flag, PackageValue, StdlibValue, UnknownImport, UserClass, UserFunction, UserValue, Value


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
    definition: Definition | None = None
    """The code's own class or function that it is, or is an instance of."""
    bases: tuple[str, ...] = ()
    """The libraries' classes that the code's own class derives from."""
    is_instance: bool = False
    has_unseen_base: bool = False
    """Whether the code's own class has an ancestor in another file, whose members the tree does not show."""


class PackageCall(NamedTuple):
    node: ast.Call
    function: PackageValue
    guard: Guard


@dataclass(slots=True)
class Observations:
    tree: ast.Module
    stdlib: Stdlib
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
    """For a variable that is read, or a helper's call: the expression that made its value."""
    guards: dict[ast.AST, Guard] = field(default_factory=dict[ast.AST, Guard])
    """For each statement, and each part of an expression that a test decides on."""
    passed_over: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))
    """Each test of the version that could not be worked out, and the versions that reach it."""
    imported: set[str] = field(default_factory=set[str])
    """The installed top-level modules that it imports."""
    package_calls: list[PackageCall] = field(default_factory=list[PackageCall])
    """With `Options.records_all`: each call into a package."""
    unknown_members: list[tuple[ast.Attribute, Guard]] = field(default_factory=list)
    """With `Options.records_all`: each attribute that is read from a value of unknown class."""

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
            definition=_definition(value),
            bases=tuple(filter(None, map(_name, value.of.foreign_bases))) if is_user_class else (),
            is_instance=value.is_instance if is_user_class else class_name is not None,
            has_unseen_base=is_user_class and any(each.is_imported for each in value.of.classes),
        )

    def literal(self, node: ast.expr) -> object:
        """The constant or the tuple of constants that an expression stands for, or `UNKNOWN`."""
        return _Literals(self.origins).literal(node)

    def text(self, node: ast.expr) -> str | None:
        """The string or bytes that it stands for, with `GAP` for each unknown part. None if none is known."""
        value = _Literals(self.origins).evaluate(node)
        text = value.decode("latin-1") if isinstance(value, bytes) else value
        return text if isinstance(text, str) and (text.strip(GAP) or not text) else None

    def moved(self, event: Event, enclosing: Iterable[ast.AST]) -> Event:
        """`event` under the guards of a later use too. `enclosing` is that node, then its ancestors."""
        guard = next(filter(None, map(self.guards.get, enclosing)), None)
        if guard is None:
            return event
        reachable = event.reachable & guard.reachable
        versions = self.stdlib.versions_in(reachable)
        return replace(event, reachable=reachable, versions=versions, caught=event.caught | guard.caught)


class _Literals(ConstantFolder):
    """Follows variables to the expressions that made their values."""

    max_steps = 200

    def __init__(self, origins: Mapping[ast.AST, ast.expr]) -> None:
        super().__init__()
        self._origins = origins

    def fold(self, node: ast.expr) -> Constant:
        origin = self._origins.get(node, node)
        # A dictionary may have been changed since.
        return UNKNOWN if origin is not node and isinstance(origin, ast.Dict) else super().fold(origin)

    def literal(self, node: ast.expr) -> object:
        value = self.evaluate(node)
        if value is not UNKNOWN and isinstance(origin := self._origins.get(node, node), ast.Tuple):
            parts = tuple(map(self.literal, origin.elts))
            return UNKNOWN if UNKNOWN in parts else parts
        is_partial = isinstance(value, str) and GAP in value
        return UNKNOWN if is_partial or isinstance(value, list | dict) else value


def _definition(value: Value) -> Definition | None:
    defined = value.of if isinstance(value, UserValue) else value
    return defined.node if isinstance(defined, UserClass | UserFunction) and not defined.is_imported else None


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
        case UserFunction(node, is_imported=False) if not node.decorator_list:
            return "function"
        case _:
            return None


def _class_made_by(origin: ast.expr, callee: Value) -> str | None:
    if isinstance(origin, ast.Lambda | ast.GeneratorExp):
        return "function" if isinstance(origin, ast.Lambda) else "generator"
    if not isinstance(callee, UserFunction) or callee.node.decorator_list or callee.is_imported:
        return None
    if isinstance(callee.node, ast.AsyncFunctionDef):
        return None if is_generator(callee.node) else "coroutine"
    return "generator" if is_generator(callee.node) else None
