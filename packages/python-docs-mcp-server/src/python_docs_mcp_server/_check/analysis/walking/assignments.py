"""Binds the targets of assignments, loops and `with`."""

import ast
from collections.abc import Callable
from dataclasses import replace

from .. import guards
from ..flow import Flow
from ..records.values import (
    UNKNOWN_VARIABLE,
    Condition,
    StdlibValue,
    SystemInfo,
    UserValue,
    Value,
    Variable,
    is_instance,
    shared,
)
from ..resolving.stdlib_resolver import instance_of
from .keywords import UnpackedKeywords


class Assignments:
    def __init__(self, flow: Flow, evaluate: Callable[[ast.expr], Value], keywords: UnpackedKeywords) -> None:
        self._flow = flow
        self._evaluate = evaluate
        self._keywords = keywords

    def assign(self, target: ast.expr, value: Value, source: ast.expr | None = None) -> None:
        """`source` is the expression that gave `value`, if there is one."""
        flow = self._flow
        match target:
            case ast.Name(name):
                flow.bind(name, value, source and flow.seen.origins.get(source, source))
                flow.notify_name("assign", target, name, assigned=source)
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
                flow.unused = target
                self._evaluate(target)
                if source and isinstance(target, ast.Subscript):
                    self._keywords.note_stored(target, source)

    def provide(self, owner: Value, name: str, value: Value) -> None:
        """The code sets the attribute `name` of `owner`."""
        provided = self._flow.seen.provided
        provided.add(f".{name}")
        if isinstance(owner, StdlibValue):
            provided.add(f"{owner.name}.{name}".removeprefix("builtins."))
        elif isinstance(owner, UserValue) and not owner.of.is_imported and name not in owner.of.declared:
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
    if isinstance(value, StdlibValue) and value.is_instance:
        # It is often a placeholder, such as `""` or `[]`, for what is set from outside.
        held = instance_of(value.name, is_exact=False, exists=value.exists)
        return held and replace(held, is_declared=True)
    return shared(value) if is_instance(value) else None
