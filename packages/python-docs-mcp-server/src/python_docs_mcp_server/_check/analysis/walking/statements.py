"""Follows statements in order, and narrows at each guard the versions that reach them."""

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from textwrap import shorten
from typing import Any

from docs_index_core.syntax import Function, Parsed, features, last_name

from .. import guards
from ..flow import Flow, Libraries, Options, TryBlock
from ..records.observations import Observations
from ..records.uses import MissingFromPackage, position_of
from ..records.values import UNKNOWN_VARIABLE, PackageValue, StdlibValue, UserValue, Value, is_instance
from ..records.versions import ASSUMPTIONS, INSTALLED_PACKAGES, SOME_VERSION, VersionSet
from ..resolving.resolver import Resolver
from ..scopes import Branch, names_bound_in, updating_method
from . import handlers
from .definitions import Definitions
from .expressions import Expressions
from .imports import Imports, comes_first
from .narrowing import Narrowed

_MAX_SPELLING = 60
_EXITS = ("exit", "_exit", "abort", "skip", "skipTest")


def observe(parsed: Parsed, libraries: Libraries, options: Options) -> Observations:
    flow = Flow(parsed, libraries, options)
    _Statements(flow, Resolver(flow, libraries.packages)).run()
    listed = cache(flow.stdlib.versions_in)
    for event in flow.seen.events:
        event.versions = listed(event.reachable)
    flow.seen.events = [event for event in flow.seen.events if event.versions]
    flow.seen.needs_compiler |= "__debug__" in parsed.text
    return flow.seen


def value_after(parsed: Parsed, name: ast.Name, libraries: Libraries, options: Options) -> Value:
    """What a name holds once the code has run. No function's body is read until its result is asked for."""
    flow = Flow(parsed, libraries, options)
    flow.seen.postpones_annotations = True
    walk = _Statements(flow, Resolver(flow, libraries.packages))
    walk.block(parsed.tree.body)
    return walk.expressions.evaluate(name)


def _spelling(test: ast.expr) -> str:
    return shorten(ast.unparse(test), _MAX_SPELLING, placeholder=" …")


class _Statements:
    """A visitor that returns true has left its block, as `return` does."""

    def __init__(self, flow: Flow, resolver: Resolver) -> None:
        self._flow = flow
        self._resolver = resolver
        self.expressions = Expressions(flow, resolver)
        self._assign = self.expressions.assignments.assign
        self._narrowing = self.expressions.narrowing
        self._definitions = Definitions(flow, resolver, self.expressions, self.block)
        imports = Imports(flow, resolver)
        self._visitors: dict[type, Callable[[Any], bool | None]] = {
            ast.Expr: self._expression,
            ast.Assign: self._assignment,
            ast.AugAssign: self._augmented_assignment,
            ast.AnnAssign: self._definitions.annotated_assignment,
            ast.Delete: self._deletion,
            ast.Import: imports.import_,
            ast.ImportFrom: imports.import_from,
            ast.FunctionDef: self._definitions.function,
            ast.AsyncFunctionDef: self._definitions.function,
            ast.ClassDef: self._definitions.class_,
            ast.If: self._if,
            ast.Assert: self._assert,
            ast.Match: self._match,
            ast.Return: self._return,
            ast.Raise: self._raise,
            **dict.fromkeys((ast.Global, ast.Nonlocal), self._declaration),
            **dict.fromkeys((ast.Break, ast.Continue), self._jump),
            **dict.fromkeys((ast.For, ast.AsyncFor, ast.While), self._loop),
            **dict.fromkeys((ast.With, ast.AsyncWith), self._with),
            **dict.fromkeys((ast.Try, ast.TryStar), self._try),
        }

    def run(self) -> None:
        self.block(self._flow.parsed.tree.body)
        self._definitions.finish()
        self.expressions.calls.unpacked_keywords.check_forwarded()

    def block(self, statements: list[ast.stmt]) -> bool:
        has_left = False
        for statement in statements:
            self._flow.options.checkpoint()
            self._flow.note_guard(statement)
            visit = self._visitors.get(type(statement))
            if visit and visit(statement):
                has_left = True
        return has_left

    def _branch(
        self, versions: VersionSet, statements: list[ast.stmt], narrowed: Narrowed | None = None
    ) -> Branch:
        flow = self._flow
        flow.enter(versions)
        if narrowed:
            self._narrowing.assume(narrowed)
        return flow.leave(versions, self.block(statements))

    def _expression(self, node: ast.Expr) -> bool:
        self._flow.unused = node.value
        self.expressions.evaluate(node.value)
        return isinstance(node.value, ast.Call) and last_name(node.value) in _EXITS

    def _assignment(self, node: ast.Assign) -> None:
        value = self.expressions.evaluate(node.value) or self._after_failed_update(node)
        for target in node.targets:
            self._assign(target, value, node.value)

    def _after_failed_update(self, node: ast.Assign) -> Value:
        """Once `table = table.append(row)` is mended it is still a table, so later uses are checked."""
        seen, method = self._flow.seen, updating_method(node)
        last = seen.uses[-1] if seen.uses else None
        if method and last and isinstance(last.problem, MissingFromPackage):
            return seen.values.get(method.value) if last.position == position_of(method) else None
        return None

    def _augmented_assignment(self, node: ast.AugAssign) -> None:
        is_name = isinstance(node.target, ast.Name)
        operands = (
            self.expressions.evaluate(node.target) if is_name else None,
            self.expressions.evaluate(node.value),
        )
        self._flow.notify("operator", node, *operands)
        self._assign(node.target, None)

    def _deletion(self, node: ast.Delete) -> None:
        for target in node.targets:
            self._assign(target, None)

    def _declaration(self, node: ast.Global | ast.Nonlocal) -> None:
        """The compiler is asked unless a function declares names before it has used them."""
        flow, names = self._flow, set(node.names)
        function = flow.parents[-1] if flow.parents else None
        body = function.body if isinstance(function, Function) else []
        is_bound = isinstance(node, ast.Global) or all(map(flow.scope.is_bound_in_outer_function, names))
        if isinstance(node, ast.Global):
            flow.scope.global_names |= names
        flow.seen.needs_compiler |= not (
            comes_first(node, body) and is_bound and names.isdisjoint(flow.scope.settled)
        )

    def _if(self, node: ast.If) -> bool:
        flow = self._flow
        before = remaining = flow.reachable
        was_for_type_checkers = flow.is_for_type_checkers
        branches: list[Branch] = []
        ruled_out: Narrowed = []
        by_probe = False
        # Each `elif` nests in the one before, and a loop follows them at no cost in depth.
        rest: list[ast.stmt] = [node]
        while len(rest) == 1 and isinstance(current := rest[0], ast.If):
            with flow.at(remaining, flow.try_blocks):
                test = self.expressions.condition(current.test)
            if not (test.true | test.false) & ~(ASSUMPTIONS | SOME_VERSION):
                flow.seen.passed_over[_spelling(current.test)] |= remaining
            by_probe = (
                by_probe or test.depends_on_version or not (test.true & test.false & INSTALLED_PACKAGES)
            )
            narrowed = ruled_out + self._narrowing.implied_by(current.test, holds=True)
            flow.is_for_type_checkers = was_for_type_checkers or test is guards.ONLY_FOR_TYPE_CHECKERS
            branches.append(self._branch(remaining & test.true, current.body, narrowed))
            flow.is_for_type_checkers = was_for_type_checkers
            ruled_out += self._narrowing.implied_by(current.test, holds=False)
            remaining, rest = remaining & test.false, current.orelse
        branches.append(self._branch(remaining, rest, ruled_out))
        return flow.rejoin(before, branches, by_probe=by_probe)

    def _assert(self, node: ast.Assert) -> None:
        test = self.expressions.condition(node.test)
        if node.msg:
            self.expressions.evaluate_in(test.false, node.msg)
        self._flow.narrow(test.true)
        self._narrowing.assume(self._narrowing.implied_by(node.test, holds=True))

    def _match(self, node: ast.Match) -> bool:
        flow, expressions = self._flow, self.expressions
        flow.seen.needs_compiler = True
        before = flow.reachable
        subject = guards.as_condition(node.subject, expressions.evaluate(node.subject))
        self._narrowing.forget(node.subject)
        versions = before & subject.true & subject.false
        branches = [Branch(versions, versions, {})]
        for case in node.cases:
            flow.enter(versions)
            for part in ast.walk(case.pattern):
                if isinstance(part, ast.MatchValue | ast.MatchClass):
                    value = expressions.evaluate(part.value if isinstance(part, ast.MatchValue) else part.cls)
                    if part is case.pattern and isinstance(part, ast.MatchClass):
                        self._narrowing.note_class_test(part, node.subject, value)
                        self._narrowing.assume(self._narrowing.implied_by(part, holds=True))
                elif captured := getattr(part, "name", None) or getattr(part, "rest", None):
                    flow.bind(captured, None)
            if case.guard:
                flow.narrow(expressions.condition(case.guard).true)
            start, has_left = flow.reachable, self.block(case.body)
            if isinstance(node.subject, ast.Name) and node.subject.id in flow.scope.layers[-1]:
                flow.scope.layers[-1][node.subject.id] = UNKNOWN_VARIABLE
            branches.append(flow.leave(start, has_left))
        return flow.rejoin(before, branches)

    def _return(self, node: ast.Return) -> bool:
        self._flow.require_function(node, "return")
        if node.value:
            value = self.expressions.evaluate(node.value)
            self._flow.scope.returned.append(value)
        return True

    def _raise(self, node: ast.Raise) -> bool:
        self.expressions.evaluate_all((node.exc, node.cause))
        return True

    def _jump(self, node: ast.Break | ast.Continue) -> bool:
        scope = self._flow.scope
        if not scope.open_loops and not (self._flow.options.is_snippet and scope.kind == "module"):
            self._flow.reject(node, f"'{type(node).__name__.lower()}' outside loop")
        return True

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While) -> None:
        flow, expressions = self._flow, self.expressions
        before = flow.reachable
        item = None
        if isinstance(node, ast.AsyncFor):
            flow.require_function(node, "async for", is_async=True)
            expressions.evaluate(node.iter)
        elif isinstance(node, ast.For):
            item = expressions.item_of(node.iter)
        # A later round starts with what an earlier one has bound, and the loop may end after any statement.
        kept = self._forget_rebound(node.body)
        if isinstance(node, ast.While):
            versions = flow.reachable & expressions.condition(node.test).true
            flow.enter(versions)
            self._narrowing.assume(self._narrowing.implied_by(node.test, holds=True))
        else:
            for name in names_bound_in([node.target]):
                flow.bind(name, None)
            flow.enter(flow.reachable)
            self._assign(node.target, item)
        flow.scope.open_loops += 1
        flow.leave(before, self.block(node.body))
        flow.scope.open_loops -= 1
        for name in kept:
            flow.bind(name, None)
        flow.rejoin(before, [self._branch(before, node.orelse), Branch(before, before, {})])

    def _forget_rebound(self, body: list[ast.stmt]) -> set[str]:
        """Gives the variables that are spared: a package's object that is only updated stays what it is."""
        flow = self._flow
        rebound = set(names_bound_in(body))
        held = {name: variable.value for name in rebound if (variable := flow.scope.find(name))}
        kept = {name for name, value in held.items() if isinstance(value, PackageValue)}
        if kept:
            kept.difference_update(names_bound_in(body, with_updates=False))
        for name in rebound - kept:
            flow.bind(name, None)
        return kept

    def _with(self, node: ast.With | ast.AsyncWith) -> bool:
        flow = self._flow
        is_async = isinstance(node, ast.AsyncWith)
        if is_async:
            flow.require_function(node, "async with", is_async=True)
        expected: set[str] = set()
        for item in node.items:
            manager = self.expressions.evaluate(item.context_expr)
            flow.notify("with", item.context_expr, manager)
            entered = self._resolver.entered(item.context_expr, manager, is_async=is_async)
            if item.optional_vars:
                self._assign(item.optional_vars, entered)
            expected |= handlers.expected_by(item.context_expr)
        if not expected:
            return self.block(node.body)
        before = flow.reachable
        block = TryBlock(frozenset(expected), catches_all=bool(expected & handlers.CATCH_ALL))
        with flow.expecting(block):
            if expected == {"Warning"}:
                return self.block(node.body)
            body = self._branch(before, node.body)
        cut_short = block.failing or before
        return flow.rejoin(before, [body, Branch(cut_short, cut_short, {})], by_probe=bool(block.failing))

    def _try(self, node: ast.Try | ast.TryStar) -> bool:
        flow = self._flow
        before = flow.reachable
        flow.notify("try", node)
        if isinstance(node, ast.TryStar):
            flow.note_syntax(features.EXCEPT_STAR, node.handlers[0])
        if isinstance(node, ast.TryStar) or not all(handler.type for handler in node.handlers[:-1]):
            flow.seen.needs_compiler = True
        if node.orelse and (declaration := handlers.late_global(node)):
            flow.note_syntax(features.GLOBAL_IN_HANDLER, declaration)
        caught = [handlers.exception_names(handler.type) for handler in node.handlers]
        catches_all = any(
            names & handlers.CATCH_ALL and not isinstance(handler.body[-1], ast.Raise)
            for names, handler in zip(caught, node.handlers, strict=True)
        )
        block = TryBlock(frozenset[str]().union(*caught), catches_all)
        flow.scope.open_tries += 1
        flow.enter(before)
        with flow.expecting(block):
            has_left = self.block(node.body)
        half_done = dict.fromkeys(flow.scope.layers[-1], UNKNOWN_VARIABLE)
        branches = [flow.leave(before, self.block(node.orelse) or has_left)]
        # A handler may start after any statement of the body.
        flow.scope.layers.append(half_done)
        for names, handler in zip(caught, node.handlers, strict=True):
            branches.append(self._handler(handler, before & handlers.versions_reaching(names, block)))
            if self._resolver.packages:
                handlers.report_missing_fallback(flow, block, handler)
        flow.scope.layers.pop()
        is_probe = (block.probes_stdlib or block.imports_package) and not block.imports_unknown
        has_left = flow.rejoin(before, branches, by_probe=bool(block.failing) or is_probe)
        if node.finalbody:
            with flow.at(before, flow.try_blocks):
                flow.enter(before)
                flow.scope.layers[-1].update(half_done)
                flow.leave(before, self.block(node.finalbody))
            for name in names_bound_in(node.finalbody):
                flow.bind(name, None)
        flow.scope.open_tries -= 1
        return has_left

    def _handler(self, handler: ast.ExceptHandler, versions: VersionSet) -> Branch:
        flow = self._flow
        flow.enter(versions)
        caught = handler.type and self.expressions.evaluate(handler.type)
        listed = list(handlers.listed_exceptions(handler.type)) if handler.type else []
        flow.notify("except", handler, *map(flow.seen.values.get, listed))
        if handler.name:
            flow.bind(handler.name, self._resolver.declared(caught))
        if isinstance(handler.type, ast.BinOp) and self._is_python2_target(handler, handler.type.right):
            caught_as = f"{ast.unparse(handler.type.left)} as {last_name(handler.type.right)}"
            flow.note_syntax(
                replace(features.EXCEPT_COMMA_TARGET, replacement=f"Write except {caught_as}."), handler
            )
        return flow.leave(versions, self.block(handler.body))

    def _is_python2_target(self, handler: ast.ExceptHandler, last: ast.expr) -> bool:
        """`except A, e` names a variable, while 3.14's `except A, B` names a second class."""
        value = self._flow.seen.values.get(last)
        if not self._flow.parsed.has_feature(features.BARE_EXCEPT_LIST, handler):
            return False
        is_class = isinstance(value, StdlibValue | UserValue) and not is_instance(value)
        if not isinstance(last, ast.Name) or not last.id.lstrip("_").islower() or is_class:
            return False
        is_read = any(
            isinstance(each, ast.Name) and each.id == last.id for s in handler.body for each in ast.walk(s)
        )
        return is_read or self._flow.scope.find(last.id) is None
