"""Functions and classes."""

import ast
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

from docs_index_core.syntax import Function, all_parameters, last_name, parameters

from ..flow import Flow
from ..outlines import CACHES
from ..records.events import Event, Parent
from ..records.uses import Use
from ..records.values import (
    UNKNOWN_VARIABLE,
    Condition,
    PackageValue,
    StdlibValue,
    UnknownImport,
    UserClass,
    UserFunction,
    UserValue,
    Value,
    Variable,
    is_instance,
    join,
    shared,
)
from ..records.versions import ALL_VERSIONS, NO_VERSIONS, VersionSet
from ..resolving.resolver import Resolver
from ..resolving.stdlib_resolver import iterable_of
from ..scopes import Scope
from .annotations import Annotations
from .callers import Callers
from .expressions import Expressions

_MAX_CALL_DEPTH = 20
"""A function that is read in the middle of an expression adds its depth to the expression's."""


@dataclass(frozen=True, slots=True)
class _Postponed:
    """A function's body, which is read once the scopes around it are complete, or its result is needed."""

    node: Function
    scope: Scope
    parents: tuple[Parent, ...]
    reachable: VersionSet
    owner: UserClass | None
    """The class whose method it is."""


class Definitions:
    def __init__(
        self,
        flow: Flow,
        resolver: Resolver,
        expressions: Expressions,
        run_block: Callable[[list[ast.stmt]], object],
    ) -> None:
        self._flow = flow
        self._resolver = resolver
        self._expressions = expressions
        self._run_block = run_block
        self._annotations = Annotations(flow, resolver, expressions)
        self._callers = Callers(flow)
        self._postponed: deque[_Postponed] = deque()
        self._results: dict[Function, Value] = {}
        """For each function whose body has been read, what it returns."""
        self._found_in: list[tuple[str, list[Use | Event]]] = []
        self._open_classes: list[UserClass] = []
        self._class_names: set[str] = set()

    def function(self, node: Function) -> None:
        flow, arguments = self._flow, node.args
        runs_on, decorators = self._decorate(node)
        self._expressions.evaluate_all((*arguments.defaults, *arguments.kw_defaults))
        names: set[str] = set()
        for parameter in all_parameters(node):
            if parameter.arg in names:
                flow.reject(parameter, f"duplicate argument '{parameter.arg}' in function definition")
            names.add(parameter.arg)
            flow.notify_name("parameter", parameter, parameter.arg)
            if parameter.annotation:
                self._annotations.check(parameter.annotation, runs_on)
        if node.returns:
            self._annotations.check(node.returns, runs_on)
        owner = self._open_classes[-1] if flow.scope.is_class_body else None
        if owner and owner.bases:
            flow.seen.provided.add(f".{node.name}()")
        flow.notify_name("function", node, node.name)
        flow.notify("function", node, *decorators)
        body = _Postponed(node, flow.scope, flow.parents, flow.reachable & runs_on, owner)
        function = UserFunction(node, partial(self._result, body), flow.options.is_outline)
        flow.bind(node.name, self._guard_returned(node) or function)
        self._postponed.append(body)

    def class_(self, node: ast.ClassDef) -> None:
        flow = self._flow
        runs_on, decorators = self._decorate(node)
        self._expressions.evaluate_items(node.bases)
        # `Base[T]` has the members of `Base`.
        bases = [
            flow.seen.values.get(base.value if isinstance(base, ast.Subscript) else base)
            for base in node.bases
        ]
        self._expressions.evaluate_keywords(node.keywords)
        for written, base in zip(node.bases, bases, strict=True):
            self._resolver.warn_of_call(written, base)
        class_ = UserClass(node, [_as_base(base) for base in bases], flow.options.is_outline)
        body = Scope("class", flow.scope)
        self._open_classes.append(class_)
        with flow.inside(body, (*flow.parents, node)), flow.only_on(runs_on):
            self._run_block(node.body)
        self._open_classes.pop()
        for name, variable in body.settled.items():
            # Instances may rebind a plain class attribute, and descriptors give something else.
            is_kept = isinstance(variable.value, Condition) or _is_plain_method(variable.value)
            origin = None if class_.is_imported else variable.origin
            class_.members.setdefault(name, variable if is_kept else Variable(None, origin))
        value = flow.seen.values[node] = UserValue(class_)
        flow.notify("class", node, value, *decorators)
        flow.bind(node.name, value)
        self._class_names.add(node.name)

    def annotated_assignment(self, node: ast.AnnAssign) -> None:
        scope = self._flow.scope
        # A name that is declared `global` or `nonlocal` cannot be annotated.
        self._flow.seen.needs_compiler |= last_name(node.target) in self._flow.volatile
        value = node.value and self._expressions.evaluate(node.value)
        # Python binds the value before it evaluates the annotation, and never evaluates a local variable's.
        if node.value and isinstance(node.target, ast.Name) and scope.find(node.target.id) is None:
            scope.layers[-1][node.target.id] = UNKNOWN_VARIABLE
        declared = self._annotation(
            node.annotation, NO_VERSIONS if "function" in scope.kind else ALL_VERSIONS
        )
        if scope.is_class_body and isinstance(node.target, ast.Name):
            # Only a declaration says what instances hold.
            self._open_classes[-1].members[node.target.id] = Variable(declared)
            self._open_classes[-1].declared.add(node.target.id)
        if node.value:
            # `size: int = field()` holds a descriptor in the class, and `db: Database = Mock()` a mock.
            is_stand_in = isinstance(node.value, ast.Call) and (
                scope.is_class_body or last_name(node.value).endswith(("Mock", "autospec"))
            )
            held = value if is_stand_in else _narrower(declared, value)
            self._expressions.assignments.assign(node.target, held, node.value)
        elif not scope.is_class_body:
            self._expressions.assignments.assign(node.target, declared)

    def finish(self) -> None:
        """Reads the functions' bodies, once the module's own code has been read."""
        flow = self._flow
        module_names = set(flow.scope.settled)
        self._read_postponed()
        # A function that is only ever named under a guard shares that guard.
        for name, found in self._found_in:
            for each in found:
                each.reachable &= flow.mentions.get(name, ALL_VERSIONS)
        self._annotations.report_unbound(module_names | self._class_names)

    def _read_postponed(self) -> None:
        """Callers mostly stand below what they call, so the last function or class that waits goes first."""
        waiting: dict[UserClass | Function, list[_Postponed]] = {}
        while self._postponed or waiting:
            if not self._postponed:
                for body in waiting.popitem()[1]:
                    self._read(body)
                continue
            body = self._postponed.popleft()
            called_as = body.owner.node if body.owner and body.node.name == "__init__" else body.node
            if body.owner in waiting or self._callers.are_awaited(body.node, called_as.name):
                waiting.setdefault(body.owner or body.node, []).append(body)
            else:
                self._read(body)

    def _result(self, body: _Postponed) -> Value:
        """What all of a function's `return` statements agree on, or else what its annotation says."""
        flow, node, names = self._flow, body.node, self._flow.options.project_names
        if isinstance(node, ast.AsyncFunctionDef) or any(
            last_name(each) not in CACHES for each in node.decorator_list
        ):
            return None
        # A lambda may be called once more names are bound, and a comprehension is still being read.
        is_deferred = flow.scope.runs_at_once or any(isinstance(each, ast.Lambda) for each in flow.parents)
        if names.room and flow.depth < _MAX_CALL_DEPTH and not is_deferred and not flow.is_for_type_checkers:
            names.room -= 1
            try:
                self._read(body)
            finally:
                names.room += 1
        return self._results.get(node) or self._declared(body, node.returns)

    def _read(self, body: _Postponed) -> None:
        flow, seen, node = self._flow, self._flow.seen, body.node
        if node in self._results:
            return
        self._results[node] = None
        is_async = isinstance(node, ast.AsyncFunctionDef)
        scope = Scope("async function" if is_async else "function", body.scope)
        values = self._parameters(body)
        uses, events = len(seen.uses), len(seen.events)
        with flow.inside(scope, (*body.parents, node)), flow.at(body.reachable, ()):
            for name, value in values.items():
                passed = self._callers.passed(node, name)
                flow.bind(name, value or passed.value, passed.origin)
            self._run_block(node.body)
        seen.needs_compiler |= is_async and scope.yields and bool(scope.returned)
        if not node.decorator_list and not node.name.endswith("__"):
            self._found_in.append((node.name, [*seen.uses[uses:], *seen.events[events:]]))
        result = reduce(join, scope.returned) if scope.returned and not scope.yields else None
        is_guard = len(scope.returned) == 1 and isinstance(result, Condition)
        if is_guard or isinstance(result, StdlibValue | PackageValue | UserValue):
            self._results[node] = shared(result)
        # A method may be overridden, so only a function's result has one origin.
        has_one_origin = isinstance(result, PackageValue) and len(scope.returned) == 1 and not body.owner
        if has_one_origin and isinstance(last := node.body[-1], ast.Return) and last.value:
            flow.returned_origins[node] = seen.origins.get(last.value, last.value)

    def _parameters(self, body: _Postponed) -> dict[str, Value]:
        arguments = body.node.args
        values: dict[str, Value] = dict.fromkeys(each.arg for each in all_parameters(body.node))
        values |= {each.arg: self._declared(body, each.annotation) for each, _ in parameters(body.node)}
        first = next(iter(values), "") if arguments.posonlyargs or arguments.args else ""
        if body.owner and first in ("self", "cls"):
            values[first] = UserValue(body.owner, is_instance=first == "self", is_exact=False)
        return values

    def _declared(self, body: _Postponed, annotation: ast.expr | None) -> Value:
        if annotation is None:
            return None
        with self._flow.inside(body.scope, body.parents):
            return self._annotations.declared(annotation)

    def _annotation(self, node: ast.expr, versions: VersionSet) -> Value:
        self._annotations.check(node, versions)
        return self._annotations.declared(node)

    def _decorate(self, node: Function | ast.ClassDef) -> tuple[VersionSet, list[Value]]:
        """Where a test runs, given its `skipIf` and `skipUnless` decorators, and what each decorator is."""
        runs_on, decorators = ALL_VERSIONS, list[Value]()
        for decorator in node.decorator_list:
            value = self._expressions.evaluate_callee(decorator)
            if isinstance(value, Condition):
                runs_on &= value.true
            self._resolver.warn_of_call(decorator, value)
            decorators.append(self._flow.seen.values.get(getattr(decorator, "func", decorator)))
        return runs_on, decorators

    def _guard_returned(self, node: Function) -> Condition | None:
        """The test that a helper such as `def is_new(): return sys.version_info >= (3, 12)` stands for."""
        match node.body:
            case [ast.Return(ast.expr() as test)] | [
                ast.Expr(ast.Constant()),
                ast.Return(ast.expr() as test),
            ]:
                pass
            case _:
                return None
        is_test = isinstance(test, ast.Compare | ast.BoolOp) or last_name(test) == "hasattr"
        if not is_test or isinstance(node, ast.AsyncFunctionDef):
            return None
        flow = self._flow
        with flow.inside(Scope("function", flow.scope), flow.parents):
            for parameter in all_parameters(node):
                flow.bind(parameter.arg, None)
            value = self._expressions.evaluate_in(NO_VERSIONS, test)
        return value if isinstance(value, Condition) else None


def _as_base(base: Value) -> Value:
    is_class = isinstance(base, StdlibValue | PackageValue | UnknownImport | UserValue) and not is_instance(
        base
    )
    return base if is_class else None


def _is_plain_method(value: Value) -> bool:
    return isinstance(value, UserFunction) and not value.node.decorator_list


def _narrower(declared: Value, assigned: Value) -> Value:
    """`items: Sequence[int] = []` holds a list, and `root: Path | None = None` may come to hold a path."""
    if isinstance(declared, StdlibValue) and isinstance(assigned, StdlibValue):
        return iterable_of(declared.item, like=assigned)
    return (
        assigned
        if declared is None or isinstance(assigned, StdlibValue | PackageValue | UserValue)
        else declared
    )
