"""Follows statements in order, and narrows the reach at each guard."""

import ast
from collections.abc import Callable, Container, Iterator
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from docs_index_core.syntax import Parsed, features

from . import guards
from .definitions import Definitions
from .expressions import Expressions
from .flow import IMPORT_FAILURES, Flow, Observations, TryBlock, position_of
from .resolver import Resolver
from .scopes import Bindings, names_bound_in
from .stdlib import ALL_VERSIONS, KNOWN_PLATFORM, NO_VERSIONS, Stdlib, VersionSet
from .values import StdlibValue

_PROBED_FOR = frozenset({*IMPORT_FAILURES, "AttributeError", "NameError"})
_CATCH_ALL = frozenset({"Exception", "BaseException"})
_EXITS = ("exit", "_exit", "abort", "skip", "skipTest")


class _Branch(NamedTuple):
    start: VersionSet
    end: VersionSet
    bindings: Bindings | None
    """`None` if it never gets to its end."""


def observe(
    parsed: Parsed, library: Stdlib, *, is_snippet: bool, local_modules: Container[str]
) -> Observations:
    flow = Flow(library, parsed.text, is_snippet=is_snippet)
    _Statements(parsed, flow, local_modules).run()
    return flow.seen


class _Statements:
    """A visitor that returns true has left its block, as `return` does."""

    def __init__(self, parsed: Parsed, flow: Flow, local_modules: Container[str]) -> None:
        self._parsed = parsed
        self._lazy_imports = {
            (line, column) for f, line, column in parsed.features if f is features.LAZY_IMPORT
        }
        self._flow = flow
        self._local_modules = local_modules
        self._resolver = Resolver(flow)
        self._expressions = Expressions(flow, self._resolver)
        self._definitions = Definitions(flow, self._resolver, self._expressions, self._block)
        self._visitors: dict[type, Callable[[Any], bool | None]] = {
            ast.Expr: self._expression,
            ast.Assign: self._assignment,
            ast.AugAssign: self._augmented_assignment,
            ast.AnnAssign: self._definitions.annotated_assignment,
            ast.Delete: self._deletion,
            ast.Import: self._import,
            ast.ImportFrom: self._import_from,
            ast.FunctionDef: self._definitions.function,
            ast.AsyncFunctionDef: self._definitions.function,
            ast.ClassDef: self._definitions.class_,
            ast.If: self._if,
            ast.Assert: self._assert,
            ast.Match: self._match,
            ast.Return: self._return,
            ast.Raise: self._raise,
            **dict.fromkeys((ast.Break, ast.Continue), self._jump),
            **dict.fromkeys((ast.For, ast.AsyncFor, ast.While), self._loop),
            **dict.fromkeys((ast.With, ast.AsyncWith), self._with),
            **dict.fromkeys((ast.Try, ast.TryStar), self._try),
        }

    def run(self) -> None:
        self._block(self._parsed.tree.body)
        self._definitions.finish()

    def _block(self, statements: list[ast.stmt]) -> bool:
        has_left = False
        for statement in statements:
            visit = self._visitors.get(type(statement))
            if visit and visit(statement):
                has_left = True
        return has_left

    def _branch(self, reach: VersionSet, statements: list[ast.stmt]) -> _Branch:
        self._enter(reach)
        return self._leave(reach, self._block(statements))

    def _enter(self, reach: VersionSet) -> None:
        self._flow.reach = reach
        self._flow.scope.layers.append({})

    def _leave(self, start: VersionSet, has_left: bool) -> _Branch:
        bindings = self._flow.scope.layers.pop()
        return _Branch(start, NO_VERSIONS, None) if has_left else _Branch(start, self._flow.reach, bindings)

    def _rejoin(self, before: VersionSet, branches: list[_Branch], *, by_version: bool = False) -> bool:
        """Continues after whichever of `branches` was taken. True if none gets that far."""
        open_ends = [branch.bindings for branch in branches if branch.bindings is not None]
        self._flow.scope.merge(open_ends, by_version=by_version)
        is_narrowed = len(open_ends) < len(branches) or any(b.start != b.end for b in branches)
        self._flow.reach = reduce(or_, (b.end for b in branches)) if is_narrowed and open_ends else before
        return not open_ends

    def _expression(self, node: ast.Expr) -> bool:
        self._expressions.evaluate(node.value)
        return isinstance(node.value, ast.Call) and guards.last_name(node.value) in _EXITS

    def _assignment(self, node: ast.Assign) -> None:
        value = self._expressions.evaluate(node.value)
        for target in node.targets:
            self._expressions.assign(target, value)

    def _augmented_assignment(self, node: ast.AugAssign) -> None:
        self._expressions.evaluate(node.value)
        self._expressions.assign(node.target, None)

    def _deletion(self, node: ast.Delete) -> None:
        for target in node.targets:
            self._expressions.assign(target, None)

    def _import(self, node: ast.Import) -> None:
        self._check_laziness(node)
        for alias in node.names:
            top = alias.name.partition(".")[0]
            module = self._resolver.module(alias, alias.name, self._local_modules)
            is_whole = alias.asname or top == alias.name
            self._flow.bind(alias.asname or top, module if is_whole else self._resolver.package_of(module))

    def _import_from(self, node: ast.ImportFrom) -> None:
        self._check_laziness(node)
        module = self._resolver.module(node, "." * node.level + (node.module or ""), self._local_modules)
        for alias in node.names:
            if alias.name == "*":
                if self._flow.scope.kind != "module":
                    self._flow.reject(alias, "import * only allowed at module level")
                self._resolver.import_all(module)
                continue
            value = self._resolver.member(alias, module, alias.name, "ImportError")
            self._flow.bind(alias.asname or alias.name, value)
            if isinstance(module, StdlibValue) and (module.name, alias.name) == ("__future__", "annotations"):
                self._definitions.evaluates_annotations = NO_VERSIONS

    def _check_laziness(self, node: ast.Import | ast.ImportFrom) -> None:
        flow = self._flow
        if self._lazy_imports and self._parsed.position(*position_of(node)) in self._lazy_imports:
            is_in_try = any(attempt.is_try for attempt in flow.attempts)
            if flow.scope.kind != "module" or is_in_try or node.names[0].name == "*":
                flow.reject(node, "lazy import not allowed in a function, a class or a try block, or with *")

    def _if(self, node: ast.If) -> bool:
        flow = self._flow
        before = remaining = flow.reach
        branches: list[_Branch] = []
        by_version = False
        # Each `elif` nests in the one before, and a loop follows them at no cost in depth.
        rest: list[ast.stmt] = [node]
        while len(rest) == 1 and isinstance(current := rest[0], ast.If):
            flow.reach = remaining
            test = self._expressions.condition(current.test)
            by_version = by_version or test.depends_on_version
            branches.append(self._branch(remaining & test.true, current.body))
            remaining, rest = remaining & test.false, current.orelse
        branches.append(self._branch(remaining, rest))
        return self._rejoin(before, branches, by_version=by_version)

    def _assert(self, node: ast.Assert) -> None:
        test = self._expressions.condition(node.test)
        if node.msg:
            self._expressions.evaluate_in(test.false, node.msg)
        self._flow.reach &= test.true

    def _match(self, node: ast.Match) -> bool:
        flow, expressions = self._flow, self._expressions
        before = flow.reach
        subject = guards.as_condition(node.subject, expressions.evaluate(node.subject))
        expressions.forget_type(node.subject)
        reach = before & subject.true & subject.false
        branches = [_Branch(reach, reach, {})]
        for case in node.cases:
            self._enter(reach)
            for part in ast.walk(case.pattern):
                if isinstance(part, ast.MatchValue | ast.MatchClass):
                    expressions.evaluate(part.value if isinstance(part, ast.MatchValue) else part.cls)
                elif captured := getattr(part, "name", None) or getattr(part, "rest", None):
                    flow.bind(captured, None)
            start = flow.reach = reach & (expressions.condition(case.guard).true if case.guard else reach)
            branches.append(self._leave(start, self._block(case.body)))
        return self._rejoin(before, branches)

    def _return(self, node: ast.Return) -> bool:
        self._flow.require_function(node, "return")
        self._expressions.evaluate_all([node.value])
        return True

    def _raise(self, node: ast.Raise) -> bool:
        self._expressions.evaluate_all((node.exc, node.cause))
        return True

    def _jump(self, node: ast.Break | ast.Continue) -> bool:
        scope = self._flow.scope
        if not scope.open_loops and not (self._flow.is_snippet and scope.kind == "module"):
            self._flow.reject(node, f"'{type(node).__name__.lower()}' outside loop")
        return True

    def _loop(self, node: ast.For | ast.AsyncFor | ast.While) -> None:
        flow, expressions = self._flow, self._expressions
        before = flow.reach
        if isinstance(node, ast.AsyncFor):
            flow.require_function(node, "async for", is_async=True)
        if not isinstance(node, ast.While):
            expressions.evaluate(node.iter)
        # A later round starts with what an earlier one has bound, and the loop may end after any statement.
        for name in names_bound_in(node.body):
            flow.bind(name, None)
        if isinstance(node, ast.While):
            flow.reach &= expressions.condition(node.test).true
        else:
            expressions.assign(node.target, None)
        flow.scope.open_loops += 1
        self._branch(flow.reach, node.body)
        flow.scope.open_loops -= 1
        self._rejoin(before, [self._branch(before, node.orelse), _Branch(before, before, {})])

    def _with(self, node: ast.With | ast.AsyncWith) -> bool:
        flow = self._flow
        is_async = isinstance(node, ast.AsyncWith)
        if is_async:
            flow.require_function(node, "async with", is_async=True)
        expected: set[str] = set()
        for item in node.items:
            manager = self._expressions.evaluate(item.context_expr)
            if item.optional_vars:
                entered = self._resolver.result_of(manager, "__aenter__" if is_async else "__enter__")
                self._expressions.assign(item.optional_vars, entered)
            call = item.context_expr
            name = guards.last_name(call).lower()
            if isinstance(call, ast.Call) and (name == "suppress" or "raises" in name):
                expected.update(name for argument in call.args for name in _exception_names(argument))
        if not expected:
            return self._block(node.body)
        before = flow.reach
        flow.attempts.append(TryBlock(frozenset(expected), not _CATCH_ALL.isdisjoint(expected)))
        body = self._branch(before, node.body)
        attempt = flow.attempts.pop()
        return self._rejoin(before, [body, _Branch(before, before, {})], by_version=bool(attempt.failing))

    def _try(self, node: ast.Try | ast.TryStar) -> bool:
        flow = self._flow
        before = flow.reach
        caught = [frozenset(_exception_names(handler.type)) for handler in node.handlers]
        catches_all = any(
            names & _CATCH_ALL and not isinstance(handler.body[-1], ast.Raise)
            for names, handler in zip(caught, node.handlers, strict=True)
        )
        attempt = TryBlock(frozenset[str]().union(*caught), catches_all, is_try=True)
        flow.attempts.append(attempt)
        self._enter(before)
        has_left = self._block(node.body)
        flow.attempts.pop()
        half_done = dict.fromkeys(flow.scope.layers[-1])
        branches = [self._leave(before, self._block(node.orelse) or has_left)]
        # A handler may start after any statement of the body.
        flow.scope.layers.append(half_done)
        for names, handler in zip(caught, node.handlers, strict=True):
            branches.append(self._handler(handler, before & _handler_reach(names, attempt)))
        flow.scope.layers.pop()
        if isinstance(node, ast.TryStar):
            flow.note_syntax(features.EXCEPT_STAR, node.handlers[0])
        has_left = self._rejoin(before, branches, by_version=bool(attempt.failing))
        if node.finalbody:
            after = flow.reach
            self._enter(before)
            flow.scope.layers[-1].update(half_done)
            self._leave(before, self._block(node.finalbody))
            for name in names_bound_in(node.finalbody):
                flow.bind(name, None)
            flow.reach = after
        return has_left

    def _handler(self, handler: ast.ExceptHandler, reach: VersionSet) -> _Branch:
        self._enter(reach)
        caught = handler.type and self._expressions.evaluate(handler.type)
        if handler.name:
            self._flow.bind(handler.name, self._resolver.declared(caught))
        return self._leave(reach, self._block(handler.body))


def _handler_reach(caught: frozenset[str], attempt: TryBlock) -> VersionSet:
    """A fallback for a missing name runs only where the name is missing."""
    if caught <= _PROBED_FOR and attempt.probes_library and not attempt.imports_other:
        return attempt.failing | KNOWN_PLATFORM
    if attempt.failing and not attempt.imports_other and caught & {*_PROBED_FOR, *_CATCH_ALL, "TypeError"}:
        return attempt.failing | KNOWN_PLATFORM
    # It may be a fallback for Python 2, whose names we never saw.
    return ~KNOWN_PLATFORM if caught & _PROBED_FOR else ALL_VERSIONS


def _exception_names(node: ast.expr | None) -> Iterator[str]:
    """`A, B` without parentheses has been respelled as `A | B`."""
    if node is None:
        yield "BaseException"
        return
    for part in ast.walk(node):
        if isinstance(part, ast.Name | ast.Attribute):
            yield guards.last_name(part)
