"""Evaluates expressions as far as their values are evident."""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from docs_index_core.syntax import MAX_DEPTH, TOO_DEEP, RefusedError, features, respelled_string

from . import guards
from .flow import Flow
from .resolver import Resolver, holder_of, instance_of
from .scopes import Scope
from .stdlib import ALL_VERSIONS, NO_VERSIONS, VersionSet
from .values import UNDECIDED, Condition, Flag, StdlibValue, SystemInfo, UserClass, Value, join

_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_LITERALS: dict[type, Value] = {
    kind: StdlibValue(name, is_instance=True)
    for name, kinds in {
        "str": (str, ast.JoinedStr),
        "bytes": (bytes,),
        "int": (int,),
        "float": (float,),
        "complex": (complex,),
        "tuple": (ast.Tuple,),
        "list": (ast.List, ast.ListComp),
        "set": (ast.Set, ast.SetComp),
        "dict": (ast.Dict, ast.DictComp),
    }.items()
    for kind in kinds
}
_NARROWING_CALLS = ("isinstance", "type", "cast", "assertIsInstance")
_SKIPS = ("skipif", "skipIf", "skipUnless", "xfail")


@dataclass(slots=True)
class _Asynchrony:
    """Of a comprehension that is being read."""

    is_async: bool
    async_inner: ast.expr | None = None


class Expressions:
    def __init__(self, flow: Flow, resolver: Resolver) -> None:
        self._flow = flow
        self._resolver = resolver
        self._comprehensions: list[_Asynchrony] = []
        self._visitors: dict[type, Callable[[Any], Value]] = {
            ast.Attribute: self._attribute,
            ast.Call: self._call,
            ast.Subscript: self._subscript,
            ast.BinOp: self._arithmetic,
            ast.BoolOp: self._boolean,
            ast.UnaryOp: self._unary,
            ast.Compare: self._comparison,
            ast.IfExp: self._conditional,
            ast.NamedExpr: self._walrus,
            ast.Lambda: self._lambda,
            ast.Await: self._suspension,
            ast.Yield: self._suspension,
            ast.YieldFrom: self._suspension,
            **dict.fromkeys((ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), self._comprehension),
        }

    def evaluate(self, node: ast.expr) -> Value:
        flow = self._flow
        if type(node) is ast.Name:
            flow.mentions[node.id] |= flow.reach
            bindings = flow.scope.find(node.id)
            return self._resolver.unbound(node) if bindings is None else bindings[node.id]
        if type(node) is ast.Constant:
            constant = node.value
            return (
                Flag(constant)
                if constant is None or type(constant) is bool
                else _LITERALS.get(type(constant))
            )
        flow.depth += 1
        if flow.depth > MAX_DEPTH:
            raise RefusedError(TOO_DEEP)
        value = self._visitors.get(type(node), self._parts)(node)
        flow.depth -= 1
        return value

    def evaluate_in(self, reach: VersionSet, node: ast.expr) -> Value:
        outer = self._flow.reach
        self._flow.reach &= reach
        value = self.evaluate(node)
        self._flow.reach = outer
        return value

    def evaluate_all(self, nodes: Iterable[ast.expr | None]) -> None:
        for node in nodes:
            if node:
                self.evaluate(node)

    def condition(self, node: ast.expr, reach: VersionSet = ALL_VERSIONS) -> Condition:
        return guards.as_condition(node, self.evaluate_in(reach, node))

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name():
                self._flow.bind(target.id, value)
                if target.id == "pytestmark" and isinstance(value, Condition):
                    self._flow.reach &= value.true
            case ast.Attribute():
                self._provide(self.evaluate(target.value), target.attr, value)
            case ast.Tuple() | ast.List():
                for place, item in enumerate(target.elts):
                    is_trait = isinstance(value, SystemInfo)
                    self.assign(item, guards.subscripted(value, ast.Constant(place)) if is_trait else None)
            case ast.Starred():
                self.assign(target.value, None)
            case _:
                self.evaluate(target)

    def forget_type(self, node: ast.expr) -> None:
        """After a test of its class, a declared value may be used as a narrower one."""
        if isinstance(node, ast.Attribute):
            self._resolver.narrowed_attributes.add(node.attr)
        elif isinstance(node, ast.Name) and (bindings := self._flow.scope.find(node.id)):
            value = bindings[node.id]
            if isinstance(value, UserClass) or (isinstance(value, StdlibValue) and value.is_instance):
                self._flow.bind(node.id, None)

    def _provide(self, owner: Value, name: str, value: Value) -> None:
        self._flow.seen.provided.add(f".{name}")
        if isinstance(owner, StdlibValue):
            self._flow.seen.provided.add(f"{owner.name}.{name}".removeprefix("builtins."))
        elif isinstance(owner, UserClass) and name not in owner.declared:
            # Methods run in any order, so an attribute has a type only if nothing else assigns it.
            is_first = name not in owner.members
            owner.members[name] = None
            if (
                is_first
                and isinstance(value, StdlibValue)
                and value.is_instance
                and self._flow.is_assigned_once(name)
            ):
                owner.members[name] = instance_of(value.name, is_exact=False, exists=value.exists)

    def _parts(self, node: ast.expr) -> Value:
        parts = [self.evaluate(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        if isinstance(node, ast.Tuple | ast.JoinedStr | ast.FormattedValue) and SystemInfo in map(
            type, parts
        ):
            return guards.combined(parts, is_tuple=isinstance(node, ast.Tuple))
        return _LITERALS.get(type(node))

    def _attribute(self, node: ast.Attribute) -> Value:
        self._flow.mentions[node.attr] |= self._flow.reach
        owner = self.evaluate(node.value)
        return owner and self._resolver.member(node, owner, node.attr, "AttributeError")

    def _call(self, node: ast.Call) -> Value:
        called = guards.last_name(node)
        if not called and (string := respelled_string(node)):
            self.evaluate_all(string.fields)
            return instance_of(string.class_name, is_exact=True)
        if called in _SKIPS and (runs := self._where_test_runs(node, called)):
            return runs
        function = self.evaluate(node.func)
        arguments = [self.evaluate(argument) for argument in node.args]
        if node.keywords:
            self._keywords(node.keywords)
        if called in _NARROWING_CALLS and node.args:
            self.forget_type(node.args[0])
        match called, arguments, node.args:
            case "getattr", [StdlibValue() as owner, _], [_, ast.Constant(str(name))] if name.isidentifier():
                return self._resolver.member(node, owner, name, "AttributeError")
            case "hasattr" | "getattr", [StdlibValue() | UserClass() as owner, *_], [
                _,
                ast.Constant(str(name)),
                *_,
            ]:
                holder = holder_of(owner, name)
                return (
                    guards.probed(self._flow.library, holder, name)
                    if isinstance(holder, StdlibValue)
                    else None
                )
            case "setattr", [owner, *_], [_, ast.Constant(str(name)), *_]:
                self._provide(owner, name, None)
            case "find_spec", _, [ast.Constant(str(name))]:
                return guards.probed(self._flow.library, None, name)
            case "importorskip", _, [ast.Constant(str(name)), *_] if fact := self._flow.library.fact(name):
                self._flow.reach &= ~fact.absent
            case "dir" | "vars" | "signature", [StdlibValue()], _:
                return SystemInfo(NO_VERSIONS)
            case _:
                pass
        result = self._resolver.called(function, node.keywords) if isinstance(function, StdlibValue) else None
        for value in (function, *arguments):
            if isinstance(value, SystemInfo):
                return SystemInfo(value.reach)
        return function if isinstance(function, UserClass | Condition) else result

    def _where_test_runs(self, mark: ast.Call, called: str) -> Condition | None:
        tests = mark.args or [keyword.value for keyword in mark.keywords if keyword.arg == "condition"]
        if not tests:
            return None
        condition = self.condition(tests[0])
        return condition if called == "skipUnless" else condition.negated()

    def _keywords(self, keywords: list[ast.keyword]) -> None:
        given: set[str | None] = set()
        for keyword in keywords:
            self.evaluate(keyword.value)
            if keyword.arg and keyword.arg in given:
                self._flow.reject(keyword, f"keyword argument repeated: {keyword.arg}")
            given.add(keyword.arg)

    def _subscript(self, node: ast.Subscript) -> Value:
        owner = self.evaluate(node.value)
        self.evaluate(node.slice)
        if _is_bare_unpacking(node.slice):
            self._flow.note_syntax(features.STARRED_SUBSCRIPT, node.slice)
        if isinstance(owner, SystemInfo):
            return guards.subscripted(owner, node.slice)
        if isinstance(owner, StdlibValue) and not owner.is_instance:
            return self._resolver.subscripted(node, owner)
        return None

    def _arithmetic(self, node: ast.BinOp) -> Value:
        # A long sum nests to the left, and a loop follows it at no cost in depth.
        chain = [node]
        while isinstance(chain[-1].left, ast.BinOp):
            chain.append(chain[-1].left)
        value = self.evaluate(chain[-1].left)
        for operation in reversed(chain):
            right = self.evaluate(operation.right)
            if trait := next((side for side in (value, right) if isinstance(side, SystemInfo)), None):
                value = SystemInfo(trait.reach)
            elif not (isinstance(operation.op, ast.Div) and _is_path(value)):
                value = None
        return value

    def _boolean(self, node: ast.BoolOp) -> Value:
        # `a or b` is `not (not a and not b)`.
        is_or = isinstance(node.op, ast.Or)
        whole = Condition(ALL_VERSIONS, NO_VERSIONS)
        for operand in node.values:
            part = self.condition(operand, whole.true)
            part = part.negated() if is_or else part
            whole = Condition(whole.true & part.true, whole.false | (whole.true & part.false))
        return _if_decided(whole.negated() if is_or else whole) if _tests_something(node) else None

    def _unary(self, node: ast.UnaryOp) -> Value:
        condition = self.condition(node.operand)
        return _if_decided(condition.negated()) if isinstance(node.op, ast.Not) else None

    def _comparison(self, node: ast.Compare) -> Value:
        return guards.compared(node, [self.evaluate(side) for side in (node.left, *node.comparators)])

    def _conditional(self, node: ast.IfExp) -> Value:
        test = self.condition(node.test)
        return join(self.evaluate_in(test.true, node.body), self.evaluate_in(test.false, node.orelse))

    def _walrus(self, node: ast.NamedExpr) -> Value:
        value = self.evaluate(node.value)
        self.assign(node.target, None)
        return value

    def _lambda(self, node: ast.Lambda) -> None:
        flow = self._flow
        self.evaluate_all((*node.args.defaults, *node.args.kw_defaults))
        outer = flow.scope, flow.attempts
        flow.scope, flow.attempts = Scope("function", flow.scope), []
        for parameter in parameters_of(node.args):
            flow.bind(parameter.arg, None)
        self.evaluate(node.body)
        flow.scope, flow.attempts = outer

    def _suspension(self, node: ast.Await | ast.Yield | ast.YieldFrom) -> None:
        is_await = isinstance(node, ast.Await)
        if is_await and self._comprehensions:
            self._comprehensions[-1].is_async = True
        else:
            self._flow.require_function(node, "await" if is_await else "yield", is_async=is_await)
        self.evaluate_all([node.value])

    def _comprehension(self, node: _Comprehension) -> Value:
        flow = self._flow
        self.evaluate(node.generators[0].iter)
        outer = flow.scope, flow.reach
        flow.scope = Scope(flow.scope.kind, flow.scope, is_comprehension=True)
        self._comprehensions.append(_Asynchrony(any(clause.is_async for clause in node.generators)))
        for clause in node.generators:
            if clause is not node.generators[0]:
                self.evaluate(clause.iter)
            self.assign(clause.target, None)
            for test in clause.ifs:
                flow.reach &= self.condition(test).true
        self.evaluate_all((node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,))
        flow.scope, flow.reach = outer

        own = self._comprehensions.pop()
        if own.async_inner and not own.is_async:
            flow.note_syntax(features.NESTED_ASYNC_COMPREHENSION, own.async_inner)
        # A generator expression runs later, so it may await wherever it stands.
        if (own.is_async or own.async_inner) and not isinstance(node, ast.GeneratorExp):
            if self._comprehensions:
                self._comprehensions[-1].async_inner = node
            else:
                flow.require_function(node, "asynchronous comprehension", is_async=True)
        return _LITERALS.get(type(node))


def parameters_of(arguments: ast.arguments) -> list[ast.arg]:
    variadic = filter(None, (arguments.vararg, arguments.kwarg))
    return [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs, *variadic]


def _tests_something(node: ast.BoolOp) -> bool:
    """False for `name or "default"`, which is always true but is no test."""
    return not any(
        isinstance(operand, ast.Constant) and operand.value not in (0, 1) for operand in node.values
    )


def _if_decided(condition: Condition) -> Condition | None:
    return None if condition == UNDECIDED else condition


def _is_path(value: Value) -> bool:
    return isinstance(value, StdlibValue) and value.is_instance and value.name.startswith("pathlib.")


def _is_bare_unpacking(index: ast.expr) -> bool:
    if not (isinstance(index, ast.Tuple) and any(isinstance(item, ast.Starred) for item in index.elts)):
        return False
    first, last = index.elts[0], index.elts[-1]
    starts_earlier = (index.lineno, index.col_offset) != (first.lineno, first.col_offset)
    ends_later = (index.end_lineno, index.end_col_offset) != (last.end_lineno, last.end_col_offset)
    return not (starts_earlier and ends_later)
