"""Names and what they hold, at each point of the code."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import Literal, NamedTuple

from .records.values import (
    UNKNOWN_GUARD,
    UNKNOWN_VARIABLE,
    Condition,
    Flag,
    PackageValue,
    StdlibValue,
    UnknownImport,
    Value,
    Variable,
    is_instance,
    join_variables,
)
from .records.versions import ASSUMPTIONS, INSTALLED_PACKAGES, NO_VERSIONS, VersionSet

Variables = dict[str, Variable]
ScopeKind = Literal["module", "class", "function", "async function"]

_SHARED = re.compile(r"(?:global|nonlocal)[ \t]+((?:\w+[ \t]*,[ \t\\\n]*)*+\w+)[ \t]*(?=[\n;#])")
_ATTRIBUTE_ASSIGNMENT = re.compile(r"\.(\w++) *+(?::[^=\n]{1,200}+)?=(?!=)")
_NAME_AT_END = re.compile(r"\b(\w++)\s*+\Z")
_MAX_NAME = 200


class Branch(NamedTuple):
    start: VersionSet
    end: VersionSet
    variables: Variables | None
    """`None` if it never gets to its end."""


class Scope:
    def __init__(
        self, kind: ScopeKind, parent: "Scope | None" = None, *, is_comprehension: bool = False
    ) -> None:
        self.kind: ScopeKind = kind
        self.runs_at_once = is_comprehension or kind == "class"
        self.is_class_body = kind == "class" and not is_comprehension
        self.parent = parent
        self.open_loops = 0
        self.open_tries = 0
        self.yields = False
        self.returned: list[Value] = []
        """What each `return` with an expression gives."""
        self.global_names: set[str] = set()
        self.layers: list[Variables] = [{}]
        """The bindings so far, with a layer for each branch that has been entered."""
        self.settled: Variables = {}
        """What all of a name's bindings agree on: an inner function may run after any of them."""

    def bind(self, name: str, variable: Variable) -> None:
        self.layers[-1][name] = variable
        self.settled[name] = (
            join_variables(self.settled[name], variable) if name in self.settled else variable
        )

    def find(self, name: str) -> Variable | None:
        """What `name` holds here, or None if it is not bound."""
        if found := self._current(name):
            return found
        scope, runs_now = self, True
        while scope.parent:
            scope, runs_now = scope.parent, runs_now and scope.runs_at_once
            if not scope.is_class_body and name in scope.settled:
                return (runs_now and scope._current(name)) or scope.settled[name]
        # It was bound only in a branch that has ended the block.
        return UNKNOWN_VARIABLE if name in self.settled else None

    def is_bound_in_outer_function(self, name: str) -> bool:
        scope = self.parent
        while scope and name not in scope.global_names:
            if "function" in scope.kind and name in scope.settled:
                return True
            scope = scope.parent
        return False

    def _current(self, name: str) -> Variable | None:
        for layer in reversed(self.layers):
            if name in layer:
                return layer[name]
        return None

    def merge(self, branches: Sequence[Branch], *, by_probe: bool) -> None:
        """Continues after one of `branches`. If a probe chose it, the flags that it set become guards."""
        for name in {name: None for branch in branches for name in branch.variables or ()}:
            earlier = self._current(name)
            outcomes = [
                (branch.end, variable)
                for branch in branches
                if (variable := (branch.variables or {}).get(name, earlier))
            ]
            if installed := _as_installed(outcomes):
                self.layers[-1][name] = self.settled[name] = installed
            elif by_probe and any(isinstance(variable.value, Flag) for _, variable in outcomes):
                # This stands for the bindings that it was made from, in inner functions too.
                self.layers[-1][name] = self.settled[name] = _remembered_probe(outcomes)
            else:
                self.bind(name, reduce(join_variables, (variable for _, variable in outcomes)))


def _as_installed(outcomes: list[tuple[VersionSet, Variable]]) -> Variable | None:
    """Of several imports of one name, the one that works with the installed packages."""
    working = [
        variable
        for end, variable in outcomes
        if end & INSTALLED_PACKAGES and end & ~ASSUMPTIONS and not isinstance(variable.value, UnknownImport)
    ]
    is_chosen = len(working) == 1 < len(outcomes) and isinstance(working[0].value, PackageValue)
    return working[0] if is_chosen and not is_instance(working[0].value) else None


def _remembered_probe(outcomes: list[tuple[VersionSet, Variable]]) -> Variable:
    """What `HAS_SSL = True` and `HAS_SSL = False` come to, or `import ssl` and `ssl = None`."""
    truthy = falsy = NO_VERSIONS
    for end, variable in outcomes:
        if isinstance(variable.value, Flag) and not variable.value.value:
            falsy |= end
        else:
            truthy |= end
    if all(isinstance(variable.value, Flag) for _, variable in outcomes):
        return Variable(Condition(truthy, falsy))
    value = reduce(join_variables, (variable for _, variable in outcomes)).value
    if isinstance(value, StdlibValue) and not value.is_instance:
        return Variable(replace(value, exists=value.exists & (truthy | ASSUMPTIONS), is_optional=True))
    if isinstance(value, PackageValue):
        return Variable(value)
    depends_on_version = Condition(truthy, falsy).depends_on_version
    return Variable(UNKNOWN_GUARD if depends_on_version else value)


def volatile_names(text: str) -> set[str]:
    """Names that may be rebound out of sight, by another function or in the middle of an expression.

    Reading the text is much quicker than another pass over the tree, and a name too many only loses findings.
    """
    declarations = _SHARED.findall(text) if "global" in text or "nonlocal" in text else []
    names = {name for listed in declarations for name in re.findall(r"\w+", listed)}
    for before_walrus in text.split(":=")[:-1]:
        names.update(_NAME_AT_END.findall(before_walrus[-_MAX_NAME:]))
    return names


def attribute_assignments(text: str) -> Counter[str]:
    """How often each attribute is assigned with `=`, on any object."""
    return Counter(_ATTRIBUTE_ASSIGNMENT.findall(text))


def sets_any_attribute(text: str) -> bool:
    """Whether a class in it may give itself members whose names are computed."""
    return any(each in text for each in ("setattr(self", "setattr(cls", "self.__dict__", "self.__class__ ="))


def updating_method(node: ast.Assign) -> ast.Attribute | None:
    """An update gives a variable the result of one of its own methods: `table = table.append(row)`."""
    match node:
        case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(ast.Name(receiver)) as method)):
            return method if name == receiver else None
        case _:
            return None


def names_bound_in(statements: Iterable[ast.AST], *, with_updates: bool = True) -> Iterator[str]:
    """The names that `statements` bind in their own scope, but for volatile ones."""
    pending = list(statements)
    while pending:
        match node := pending.pop():
            case ast.Name(name) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.alias():
                yield node.asname or node.name.partition(".")[0]
            case ast.Assign() if not with_updates and updating_method(node):
                pass
            case ast.Assign():
                pending += node.targets
            case ast.Tuple() | ast.List():
                pending += node.elts
            case ast.Import() | ast.ImportFrom():
                pending += node.names
            case ast.Expr() | ast.Attribute() | ast.Subscript():
                pass
            case _:
                for field in ("target", "optional_vars"):
                    if target := getattr(node, field, None):
                        pending.append(target)
                for field in ("body", "orelse", "finalbody", "handlers", "cases", "items"):
                    pending += getattr(node, field, ())
