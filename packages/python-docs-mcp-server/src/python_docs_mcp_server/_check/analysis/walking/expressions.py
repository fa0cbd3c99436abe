"""Evaluates expressions as far as their values are evident."""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from docs_index_core.syntax import (
    MAX_DEPTH,
    TOO_DEEP,
    RefusedError,
    all_parameters,
    features,
    last_name,
    respelled_string,
)

from .. import guards
from ..flow import Flow
from ..records.values import (
    NONE,
    UNDECIDED,
    Condition,
    PackageValue,
    StdlibValue,
    SystemInfo,
    UnknownImport,
    UserFunction,
    UserValue,
    Value,
    is_instance,
    join,
)
from ..records.versions import ALL_VERSIONS, NO_VERSIONS, VersionSet
from ..resolving.resolver import Resolver
from ..resolving.stdlib_resolver import instance_of, iterable_of, lenient
from ..scopes import Scope
from .assignments import Assignments
from .calls import Calls
from .forms import FLAGS, LITERALS, is_bare_unpacking, tests_something
from .keywords import UnpackedKeywords
from .narrowing import Narrowed, Narrowing

_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_SKIPS = ("skipif", "skipIf", "skipUnless", "xfail")


@dataclass(slots=True)
class _OpenComprehension:
    is_async: bool
    async_inner: ast.expr | None = None


class Expressions:
    def __init__(self, flow: Flow, resolver: Resolver) -> None:
        self._flow = flow
        self._values = flow.seen.values
        self._resolver = resolver
        keywords = UnpackedKeywords(flow, resolver)
        self.assignments = Assignments(flow, self.evaluate, keywords)
        self.narrowing = Narrowing(flow, resolver)
        self.calls = Calls(flow, resolver, self.assignments, self.narrowing, keywords)
        self._walruses = 0
        self._callee: ast.expr | None = None
        self._tested: ast.expr | None = None
        self._comprehensions: list[_OpenComprehension] = []
        self._visitors: dict[type, Callable[[Any], Value]] = {
            ast.Attribute: self._attribute,
            ast.Call: self._call,
            ast.Subscript: self._subscript,
            ast.Slice: self._slice,
            ast.Dict: self._dictionary,
            ast.Starred: self._stray_star,
            ast.JoinedStr: self._f_string,
            ast.FormattedValue: self._field,
            ast.BinOp: self._arithmetic,
            ast.BoolOp: self._boolean,
            ast.UnaryOp: self._unary,
            ast.Compare: self._comparison,
            ast.IfExp: self._conditional,
            ast.NamedExpr: self._walrus,
            ast.Lambda: self._lambda,
            **dict.fromkeys((ast.Tuple, ast.List, ast.Set), self._display),
            **dict.fromkeys((ast.Await, ast.Yield, ast.YieldFrom), self._suspension),
            **dict.fromkeys((ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), self._comprehension),
        }

    def evaluate(self, node: ast.expr) -> Value:
        flow = self._flow
        if type(node) is ast.Name:
            flow.mentions[node.id] |= flow.reachable
            if variable := flow.scope.find(node.id):
                value = variable.value
                if variable.origin:
                    flow.seen.origins[node] = variable.origin
            elif value := self._resolver.unbound(node):
                flow.notify("read", node, value)
            else:
                flow.notify_name("read", node, node.id)
        elif type(node) is ast.Constant:
            constant = node.value
            value = (
                FLAGS[constant]
                if constant is None or type(constant) is bool
                else LITERALS.get(type(constant))
            )
        else:
            flow.depth += 1
            if flow.depth > MAX_DEPTH:
                raise RefusedError(TOO_DEEP)
            value = self._visitors[type(node)](node)
            flow.depth -= 1
        if value:
            self._values[node] = value
        return value

    def evaluate_in(self, versions: VersionSet, node: ast.expr) -> Value:
        with self._flow.only_on(versions):
            self._flow.note_guard(node)
            return self.evaluate(node)

    def evaluate_callee(self, node: ast.expr) -> Value:
        self._callee = node
        return self.evaluate(node)

    def evaluate_all(self, nodes: Iterable[ast.expr | None]) -> None:
        for node in nodes:
            if node:
                self.evaluate(node)

    def evaluate_items(self, nodes: list[ast.expr]) -> list[Value]:
        """Where `*items` may stand."""
        return [self._unpacked(node) if type(node) is ast.Starred else self.evaluate(node) for node in nodes]

    def evaluate_keywords(self, keywords: list[ast.keyword]) -> None:
        given: set[str | None] = set()
        for keyword in keywords:
            self._argument(keyword.value)
            if keyword.arg and keyword.arg in given:
                self._flow.reject(keyword, f"keyword argument repeated: {keyword.arg}")
            given.add(keyword.arg)

    def condition(self, node: ast.expr, versions: VersionSet = ALL_VERSIONS) -> Condition:
        """Evaluates an expression whose truth is tested."""
        self._tested = node
        with self._flow.only_on(versions):
            self._flow.note_guard(node)
            if value := self.evaluate(node):
                self._flow.notify("test", node, value)
        return guards.as_condition(node, value)

    def item_of(self, iterable: ast.expr) -> Value:
        return self._resolver.item_of(iterable, self.evaluate(iterable))

    def _unpacked(self, node: ast.Starred) -> None:
        self.item_of(node.value)

    def _stray_star(self, node: ast.Starred) -> None:
        self._flow.seen.needs_compiler = True
        self.evaluate(node.value)

    def _display(self, node: ast.Tuple | ast.List | ast.Set) -> Value:
        items = self.evaluate_items(node.elts)
        if isinstance(node, ast.Set):
            for element, item in zip(node.elts, items, strict=True):
                self._resolver.hashed(element, item)
        elif isinstance(node, ast.Tuple) and SystemInfo in map(type, items):
            return guards.combined(items, is_tuple=True)
        literal = LITERALS[type(node)]
        # Only a display that begins with an instance is worth looking through.
        if items and isinstance(items[0], StdlibValue) and items[0].is_instance:
            return iterable_of(reduce(join, items), like=literal)
        return literal

    def _dictionary(self, node: ast.Dict) -> Value:
        for key, value in zip(node.keys, node.values, strict=True):
            if key and (key_value := self.evaluate(key)) and type(key) is not ast.Constant:
                self._resolver.hashed(key, key_value)
            self.evaluate(value)
        return LITERALS[ast.Dict]

    def _slice(self, node: ast.Slice) -> Value:
        self.evaluate_all((node.lower, node.upper, node.step))
        return LITERALS[ast.Slice]

    def _f_string(self, node: ast.JoinedStr) -> Value:
        fields = [self.evaluate(part) for part in node.values]
        return guards.combined(fields, is_tuple=False) if SystemInfo in map(type, fields) else LITERALS[str]

    def _field(self, node: ast.FormattedValue) -> Value:
        value = self.evaluate(node.value)
        self.evaluate_all([node.format_spec])
        self._flow.notify("format", node, value)
        # The parser of 3.11 takes the field's braces for a generator's parentheses.
        if isinstance(node.value, ast.GeneratorExp) and self._flow.parsed.character_at(node.value) == "{":
            self._flow.note_syntax(features.F_STRING_GENERATOR, node.value)
        return value if isinstance(value, SystemInfo) else None

    def _attribute(self, node: ast.Attribute) -> Value:
        flow, is_called = self._flow, node is self._callee
        flow.mentions[node.attr] |= flow.reachable
        owner = self.evaluate(node.value)
        if type(owner) is PackageValue and type(node.value) is ast.Name and node.value.id in flow.handed_on:
            owner = replace(owner, is_shared=is_instance(owner))
        if flow.options.records_all and _is_of_unknown_class(owner):
            flow.seen.unknown_members.append((node, flow.guard))
        value = owner and self._resolver.member(node, owner, node.attr, "AttributeError", is_called=is_called)
        if owner is None or isinstance(owner, UnknownImport):
            value = self._resolver.by_usual_name(node.attr) or value
        flow.notify_member("read", node, owner, node.attr, member=value)
        return value

    def _call(self, node: ast.Call) -> Value:
        name = last_name(node) if isinstance(node.func, ast.Name | ast.Attribute) else ""
        if not name and (string := respelled_string(node)):
            self.evaluate_all(string.fields)
            return instance_of(string.class_name, is_exact=True)
        if name in _SKIPS and (runs := self._where_test_runs(node, name)):
            return runs
        is_used = node is not self._flow.unused
        function = self.evaluate_callee(node.func)
        # `assertRaises(TypeError, lambda: ...)` is meant to fail.
        if node.args and type(node.args[-1]) is ast.Lambda and "raises" in name.lower():
            self.evaluate_items(node.args[:-1])
            return self.evaluate_in(NO_VERSIONS, node.args[-1])
        is_own = isinstance(function, UserFunction | UserValue)
        arguments = [self._argument(argument, is_followed=is_own) for argument in node.args]
        if node.keywords:
            self.evaluate_keywords(node.keywords)
        self._flow.unused = None if is_used else node
        return self.calls.result(node, name, function, arguments)

    def _argument(self, node: ast.expr, *, is_followed: bool = False) -> Value:
        self._flow.unused = None if is_followed else node
        if type(node) is ast.Name:
            self._flow.handed_on.add(node.id)
        return self._unpacked(node) if type(node) is ast.Starred else self.evaluate(node)

    def _where_test_runs(self, mark: ast.Call, name: str) -> Condition | None:
        tests = mark.args or [keyword.value for keyword in mark.keywords if keyword.arg == "condition"]
        if not tests:
            return None
        condition = self.condition(tests[0])
        return condition if name == "skipUnless" else condition.negated()

    def _subscript(self, node: ast.Subscript) -> Value:
        is_used = node is not self._flow.unused
        owner = self.evaluate(node.value)
        self.evaluate(node.slice)
        self._flow.unused = None if is_used else node
        if type(node.slice) is ast.Tuple and is_bare_unpacking(node.slice):
            self._flow.note_syntax(features.STARRED_SUBSCRIPT, node.slice)
        self._flow.notify("subscript", node, owner)
        return self._resolver.subscripted(node, owner)

    def _arithmetic(self, node: ast.BinOp) -> Value:
        # A long sum nests to the left, and a loop follows it at no cost in depth.
        chain = [node]
        while isinstance(chain[-1].left, ast.BinOp):
            chain.append(chain[-1].left)
        value = self.evaluate(chain[-1].left)
        for operation in reversed(chain):
            right = self.evaluate(operation.right)
            self._flow.notify("operator", operation, value, right)
            if isinstance(operation.op, ast.RShift) and getattr(value, "name", "") == "print":
                self._flow.note_syntax(features.PRINT_TO_FILE, operation, self._flow.reachable)
            if info := next((side for side in (value, right) if isinstance(side, SystemInfo)), None):
                value = SystemInfo(info.unaffected)
            elif isinstance(operation.op, ast.Div) and _is_path(value):
                self._values[operation] = value
            else:
                value = None
        return value

    def _boolean(self, node: ast.BoolOp) -> Value:
        # `a or b` is `not (not a and not b)`.
        is_or = isinstance(node.op, ast.Or)
        whole = Condition(ALL_VERSIONS, NO_VERSIONS)
        narrowed: Narrowed = []
        is_tested = node is self._tested
        for operand in node.values:
            # The last operand is the result, so it is tested only if the whole is.
            if operand is node.values[-1] and not is_tested:
                part = guards.as_condition(operand, self.evaluate_in(whole.true, operand))
            else:
                part = self.condition(operand, whole.true)
            part = part.negated() if is_or else part
            whole = Condition(whole.true & part.true, whole.false | (whole.true & part.false))
            self.narrowing.assume(implied := self.narrowing.implied_by(operand, holds=not is_or))
            narrowed += implied
        self.narrowing.withdraw(narrowed)
        return _if_decided(whole.negated() if is_or else whole) if tests_something(node) else None

    def _unary(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return _if_decided(self.condition(node.operand).negated())
        self._flow.notify("operator", node, self.evaluate(node.operand))
        return None

    def _comparison(self, node: ast.Compare) -> Value:
        sides = [self.evaluate(side) for side in (node.left, *node.comparators)]
        self._flow.notify("operator", node, *sides)
        return guards.compared(node, sides)

    def _conditional(self, node: ast.IfExp) -> Value:
        test = self.condition(node.test)
        values: list[Value] = []
        for holds, versions, result in ((True, test.true, node.body), (False, test.false, node.orelse)):
            self.narrowing.assume(narrowed := self.narrowing.implied_by(node.test, holds=holds))
            values.append(self.evaluate_in(versions, result))
            self.narrowing.withdraw(narrowed)
        # `itertools.batched if NEW else None` must not pass for the function on every version.
        return None if test != UNDECIDED and NONE in values else join(*values)

    def _walrus(self, node: ast.NamedExpr) -> Value:
        self._walruses += 1
        value = self.evaluate(node.value)
        self.assignments.assign(node.target, None)
        return value

    def _lambda(self, node: ast.Lambda) -> None:
        flow = self._flow
        self.evaluate_all((*node.args.defaults, *node.args.kw_defaults))
        outer, self._comprehensions = self._comprehensions, []
        with flow.inside(Scope("function", flow.scope), (*flow.parents, node)), flow.at(flow.reachable, ()):
            for parameter in all_parameters(node):
                flow.seen.needs_compiler |= parameter.arg in flow.scope.settled
                flow.bind(parameter.arg, None)
            self.evaluate(node.body)
        self._comprehensions = outer

    def _suspension(self, node: ast.Await | ast.Yield | ast.YieldFrom) -> Value:
        flow, is_await = self._flow, isinstance(node, ast.Await)
        if is_await and self._comprehensions:
            self._comprehensions[-1].is_async = True
        else:
            flow.require_function(node, "await" if is_await else "yield", is_async=is_await)
        if not is_await:
            flow.scope.yields = True
            is_misplaced = isinstance(node, ast.YieldFrom) and flow.scope.kind == "async function"
            flow.seen.needs_compiler |= is_misplaced or bool(self._comprehensions)
        self.evaluate_all([node.value])
        return self._resolver.awaited(node.value) if is_await and isinstance(node.value, ast.Call) else None

    def _comprehension(self, node: _Comprehension) -> Value:
        flow = self._flow
        walruses = self._walruses
        item = self.item_of(node.generators[0].iter)
        self._comprehensions.append(_OpenComprehension(any(clause.is_async for clause in node.generators)))
        with flow.inside(Scope(flow.scope.kind, flow.scope, is_comprehension=True), flow.parents):
            result = self._comprehension_result(node, item)
        flow.seen.needs_compiler |= self._walruses > walruses
        self._check_asynchrony(node, self._comprehensions.pop())
        return result

    def _comprehension_result(self, node: _Comprehension, item: Value) -> Value:
        passing = ALL_VERSIONS
        for clause in node.generators:
            if clause is not node.generators[0]:
                item = self._resolver.item_of(clause.iter, self.evaluate_in(passing, clause.iter))
            self.assignments.assign(clause.target, None if clause.is_async else item)
            for test in clause.ifs:
                passing &= self.condition(test, passing).true
                self.narrowing.assume(self.narrowing.implied_by(test, holds=True))
        if isinstance(node, ast.DictComp):
            self.evaluate_in(passing, node.key)
            self.evaluate_in(passing, node.value)
            return LITERALS[ast.Dict]
        return iterable_of(lenient(self.evaluate_in(passing, node.elt)), like=LITERALS.get(type(node)))

    def _check_asynchrony(self, node: _Comprehension, closed: _OpenComprehension) -> None:
        if closed.async_inner and not closed.is_async:
            self._flow.note_syntax(features.NESTED_ASYNC_COMPREHENSION, closed.async_inner)
        # A generator expression runs later, so it may await wherever it stands.
        if (closed.is_async or closed.async_inner) and not isinstance(node, ast.GeneratorExp):
            if self._comprehensions:
                self._comprehensions[-1].async_inner = node
            else:
                self._flow.require_function(node, "asynchronous comprehension", is_async=True)


def _if_decided(condition: Condition) -> Condition | None:
    return None if condition == UNDECIDED else condition


def _is_of_unknown_class(value: Value) -> bool:
    return value is None or (
        isinstance(value, PackageValue) and value.definition.kind in ("attribute", "property")
    )


def _is_path(value: Value) -> bool:
    return isinstance(value, StdlibValue) and value.is_instance and value.name.startswith("pathlib.")
