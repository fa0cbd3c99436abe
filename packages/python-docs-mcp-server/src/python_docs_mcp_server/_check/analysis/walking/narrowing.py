"""What a test of a variable's class says of it."""

import ast
from collections.abc import Iterable

from ..flow import Flow
from ..records.values import UNKNOWN_VARIABLE, Value, Variable, is_instance
from ..resolving.resolver import Resolver

Narrowed = list[tuple[str, Value]]


class Narrowing:
    def __init__(self, flow: Flow, resolver: Resolver) -> None:
        self._flow = flow
        self._resolver = resolver
        self._class_tests: dict[ast.AST, tuple[str, Value]] = {}

    def forget(self, node: ast.expr) -> None:
        """After a test of its class, a declared value may be used as a narrower one."""
        if isinstance(node, ast.Attribute):
            self._resolver.narrowed_attributes.add(node.attr)
        elif isinstance(node, ast.Name) and is_instance(self._flow.seen.values.get(node)):
            self._flow.bind(node.id, None)

    def note_class_test(self, test: ast.AST, subject: ast.expr, class_: Value) -> None:
        """`test` holds if `subject`, which has been forgotten, is an instance of `class_`."""
        if not isinstance(subject, ast.Name) or subject.id in self._flow.volatile:
            return
        variable = self._flow.scope.find(subject.id)
        if not (variable and variable.value) and (value := self._resolver.tested_as(class_)):
            self._flow.scope.layers[-1][subject.id] = UNKNOWN_VARIABLE
            self._class_tests[test] = subject.id, value

    def implied_by(self, test: ast.AST, *, holds: bool) -> Narrowed:
        """The variables whose class is known once `test` has come out so."""
        if not self._class_tests:
            return []
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return self.implied_by(test.operand, holds=not holds)
        if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) == holds:
            return [each for operand in test.values for each in self.implied_by(operand, holds=holds)]
        return [self._class_tests[test]] if holds and test in self._class_tests else []

    def assume(self, narrowed: Iterable[tuple[str, Value]]) -> None:
        for name, value in narrowed:
            self._flow.scope.layers[-1][name] = Variable(value)

    def withdraw(self, narrowed: Iterable[tuple[str, Value]]) -> None:
        for name, _ in narrowed:
            self._flow.scope.layers[-1][name] = UNKNOWN_VARIABLE
