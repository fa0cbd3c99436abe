"""Names and what they hold, at each point of the code."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import Literal

from .values import UNKNOWN_GUARD, Flag, Value, join

Bindings = dict[str, Value]
ScopeKind = Literal["module", "class", "function", "async function"]

_SHARED = re.compile(r"(?:global|nonlocal)[ \t]+((?:\w+[ \t]*,[ \t\\\n]*)*+\w+)[ \t]*(?=[\n;#])")
_ATTRIBUTE_ASSIGNMENT = re.compile(r"\.(\w++) *+(?::[^=\n]{1,200}+)?=(?!=)")
_WALRUS = re.compile(r"\b(\w++)\s*+:=")


class Scope:
    def __init__(
        self, kind: ScopeKind, parent: "Scope | None" = None, *, is_comprehension: bool = False
    ) -> None:
        self.kind: ScopeKind = kind
        self.runs_at_once = is_comprehension or kind == "class"
        self.is_class_body = kind == "class" and not is_comprehension
        self.parent = parent
        self.open_loops = 0
        self.layers: list[Bindings] = [{}]
        """The bindings so far, with a layer for each branch that has been entered."""
        self.settled: Bindings = {}
        """What all of a name's bindings agree on: an inner function may run after any of them."""

    def bind(self, name: str, value: Value) -> None:
        self.layers[-1][name] = value
        self.settled[name] = join(self.settled[name], value) if name in self.settled else value

    def find(self, name: str) -> Bindings | None:
        """The bindings from which `name` is read here."""
        if (found := self._layer_of(name)) is not None:
            return found
        scope, runs_now = self, True
        while scope.parent:
            scope, runs_now = scope.parent, runs_now and scope.runs_at_once
            if not scope.is_class_body and name in scope.settled:
                return (runs_now and scope._layer_of(name)) or scope.settled
        # It was bound only in a branch that has ended the block.
        return {name: None} if name in self.settled else None

    def _layer_of(self, name: str) -> Bindings | None:
        for layer in reversed(self.layers):
            if name in layer:
                return layer
        return None

    def merge(self, branches: Sequence[Bindings], *, by_version: bool = False) -> None:
        """Continues after one of `branches`. If the version chose it, the flags that it set are guards."""
        candidates: defaultdict[str, list[Value]] = defaultdict(list)
        for branch in branches:
            for name, value in branch.items():
                candidates[name].append(value)
        for name, values in candidates.items():
            if len(values) < len(branches) and (earlier := self._layer_of(name)):
                values.append(earlier[name])
            if by_version and any(isinstance(value, Flag) for value in values):
                self.bind(name, UNKNOWN_GUARD)
            else:
                self.bind(name, reduce(join, values))


def volatile_names(text: str) -> set[str]:
    """Names that may be rebound out of sight, by another function or in the middle of an expression.

    Reading the text is much quicker than another pass over the tree, and a name too many only loses findings.
    """
    names = {name for listed in _SHARED.findall(text) for name in re.findall(r"\w+", listed)}
    return names.union(_WALRUS.findall(text)) if ":=" in text else names


def attribute_assignments(text: str) -> Counter[str]:
    """How often each attribute is assigned with `=`, on any object."""
    return Counter(_ATTRIBUTE_ASSIGNMENT.findall(text))


def names_bound_in(statements: Iterable[ast.AST]) -> Iterator[str]:
    """The names that `statements` bind in their own scope, but for volatile ones."""
    pending = list(statements)
    while pending:
        match node := pending.pop():
            case ast.Name(id=name) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                yield name
            case ast.alias():
                yield node.asname or node.name.partition(".")[0]
            case ast.Assign():
                pending += node.targets
            case ast.Tuple() | ast.List():
                pending += node.elts
            case ast.Import() | ast.ImportFrom():
                pending += node.names
            case ast.Expr() | ast.Attribute() | ast.Subscript() | ast.AsyncFunctionDef():
                pass
            case _:
                for field in ("target", "optional_vars"):
                    if target := getattr(node, field, None):
                        pending.append(target)
                for field in ("body", "orelse", "finalbody", "handlers", "cases", "items"):
                    pending += getattr(node, field, ())
