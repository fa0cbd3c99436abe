"""Binds the targets of assignments, loops and `with`."""

import ast
from collections.abc import Callable
from dataclasses import replace

from docs_index_core.api import Instance

from .. import guards
from ..flow import Flow
from ..records.values import (
    UNKNOWN_VARIABLE,
    Condition,
    PackageValue,
    StdlibValue,
    SystemInfo,
    UserValue,
    Value,
    Variable,
)
from ..resolving.stdlib_resolver import instance_of


class Assignments:
    def __init__(self, flow: Flow, evaluate: Callable[[ast.expr], Value]) -> None:
        self._flow = flow
        self._evaluate = evaluate

    def assign(self, target: ast.expr, value: Value, source: ast.expr | None = None) -> None:
        """`source` is the expression that gave `value`, if there is one."""
        flow = self._flow
        match target:
            case ast.Name(name):
                flow.bind(name, value, source and flow.seen.origins.get(source, source))
                if name == "pytestmark" and isinstance(value, Condition):
                    flow.narrow(value.true)
            case ast.Attribute():
                owner = self._evaluate(target.value)
                flow.notify_member("assign", target, owner, target.attr, assigned=source)
                self.provide(owner, target.attr, value)
            case ast.Tuple(targets) | ast.List(targets):
                self._unpack(targets, value, source)
            case ast.Starred():
                flow.seen.needs_compiler = True
                self.assign(target.value, None)
            case _:
                self._evaluate(target)

    def provide(self, owner: Value, name: str, value: Value) -> None:
        """The code sets the attribute `name` of `owner`."""
        provided = self._flow.seen.provided
        provided.add(f".{name}")
        if isinstance(owner, StdlibValue):
            provided.add(f"{owner.name}.{name}".removeprefix("builtins."))
        elif isinstance(owner, UserValue) and name not in owner.of.declared:
            # Methods run in any order, so an attribute has a type only if nothing else assigns it.
            is_only = name not in owner.of.members and self._flow.attribute_assignments[name] == 1
            owner.of.members[name] = Variable(_as_attribute(value)) if is_only else UNKNOWN_VARIABLE

    def _unpack(self, targets: list[ast.expr], value: Value, source: ast.expr | None) -> None:
        sources = source.elts if isinstance(source, ast.Tuple) else []
        is_fixed = not any(isinstance(each, ast.Starred) for each in (*targets, *sources))
        for place, target in enumerate(targets):
            if is_fixed and len(sources) == len(targets):
                self.assign(target, self._flow.seen.values.get(sources[place]), sources[place])
            elif is_fixed and isinstance(value, StdlibValue) and len(value.parts) == len(targets):
                self.assign(target, value.parts[place])
            elif isinstance(value, SystemInfo):
                self.assign(target, guards.subscripted(value, ast.Constant(place)))
            else:
                self.assign(target, None)


def _as_attribute(value: Value) -> Value:
    """A subclass elsewhere may put something of a derived class there."""
    if isinstance(value, StdlibValue) and value.is_instance:
        return instance_of(value.name, is_exact=False, exists=value.exists)
    if isinstance(value, PackageValue) and isinstance(value.target, Instance):
        return PackageValue(replace(value.target, is_exact=False), is_declared=True)
    return None
