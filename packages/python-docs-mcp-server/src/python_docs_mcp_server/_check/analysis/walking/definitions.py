"""Functions and classes."""

import ast
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from docs_index_core.syntax import Function, all_parameters, last_name

from ..flow import Flow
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
)
from ..records.versions import ALL_VERSIONS, NO_VERSIONS, VersionSet
from ..resolving.resolver import Resolver
from ..resolving.stdlib_resolver import iterable_of
from ..scopes import Scope
from .annotations import Annotations
from .expressions import Expressions


@dataclass(frozen=True, slots=True)
class _Postponed:
    """A function's body, which is read once the scopes around it are complete."""

    node: Function
    scope: Scope
    parents: tuple[Parent, ...]
    reachable: VersionSet
    parameters: dict[str, Value]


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
        self._postponed: deque[_Postponed] = deque()
        self._open_classes: list[UserClass] = []
        self._class_names: set[str] = set()

    def function(self, node: Function) -> None:
        flow, arguments = self._flow, node.args
        runs_on, decorators = self._decorate(node)
        self._expressions.evaluate_all((*arguments.defaults, *arguments.kw_defaults))
        parameters: dict[str, Value] = {}
        for parameter in all_parameters(node):
            if parameter.arg in parameters:
                flow.reject(parameter, f"duplicate argument '{parameter.arg}' in function definition")
            declared = parameter.annotation and self._annotation(parameter.annotation, runs_on)
            is_variadic = parameter is arguments.vararg or parameter is arguments.kwarg
            parameters[parameter.arg] = None if is_variadic else declared
        result = node.returns and self._annotation(node.returns, runs_on)
        if flow.scope.is_class_body:
            class_ = self._open_classes[-1]
            first = next(iter(parameters), "") if arguments.posonlyargs or arguments.args else ""
            if first in ("self", "cls"):
                parameters[first] = UserValue(class_, is_instance=first == "self", is_exact=False)
            if class_.bases:
                flow.seen.provided.add(f".{node.name}()")
        flow.notify_name("function", node, node.name)
        flow.notify("function", node, *decorators)
        is_plain = isinstance(node, ast.FunctionDef) and not node.decorator_list
        flow.bind(node.name, self._guard_returned(node) or UserFunction(node, result if is_plain else None))
        self._postponed.append(
            _Postponed(node, flow.scope, flow.parents, flow.reachable & runs_on, parameters)
        )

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
        class_ = UserClass(node, [_as_base(base) for base in bases])
        body = Scope("class", flow.scope)
        self._open_classes.append(class_)
        with flow.inside(body, (*flow.parents, node)), flow.only_on(runs_on):
            self._run_block(node.body)
        self._open_classes.pop()
        for name, variable in body.settled.items():
            # Instances may rebind a plain class attribute, and descriptors give something else.
            is_kept = isinstance(variable.value, Condition) or _is_plain_method(variable.value)
            class_.members.setdefault(name, variable if is_kept else Variable(None, variable.origin))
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
        flow, seen = self._flow, self._flow.seen
        module_names = set(flow.scope.settled)
        found_in: list[tuple[str, list[Use | Event]]] = []
        while self._postponed:
            body = self._postponed.popleft()
            uses, events = len(seen.uses), len(seen.events)
            self._read_body(body)
            if not body.node.decorator_list and not body.node.name.endswith("__"):
                found_in.append((body.node.name, [*seen.uses[uses:], *seen.events[events:]]))
        # A function that is only ever named under a guard shares that guard.
        for name, found in found_in:
            for each in found:
                each.reachable &= flow.mentions.get(name, ALL_VERSIONS)
        self._annotations.report_unbound(module_names | self._class_names)

    def _read_body(self, body: _Postponed) -> None:
        flow, is_async = self._flow, isinstance(body.node, ast.AsyncFunctionDef)
        scope = Scope("async function" if is_async else "function", body.scope)
        with flow.inside(scope, (*body.parents, body.node)), flow.at(body.reachable, ()):
            for name, value in body.parameters.items():
                flow.bind(name, value)
            self._run_block(body.node.body)
        flow.seen.needs_compiler |= is_async and scope.yields and scope.returns_value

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
