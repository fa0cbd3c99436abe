"""Functions, classes and annotations."""

import ast
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from docs_index_core.syntax import features

from . import guards
from .expressions import Expressions, parameters_of
from .flow import Flow, Position, position_of
from .resolver import Resolver
from .scopes import Bindings, Scope
from .stdlib import ALL_VERSIONS, KNOWN_PLATFORM, NO_VERSIONS, VersionSet
from .values import Condition, StdlibValue, UserClass, Value

_Function = ast.FunctionDef | ast.AsyncFunctionDef

_TRANSPARENT = ("Optional", "Final", "ClassVar", "Annotated")
_QUOTED_CLASS = re.compile(r"(\w+(?:\.\w+){0,5})(?:\[[^|]*\])?(?: *\| *None)?")
_OLD_GENERICS = {"List": "list", "Dict": "dict", "Set": "set", "FrozenSet": "frozenset", "Tuple": "tuple"}


@dataclass(frozen=True, slots=True)
class _Postponed:
    """A function's body, which is read once the scopes around it are complete."""

    node: _Function
    scope: Scope
    reach: VersionSet
    parameters: Bindings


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
        self._postponed: deque[_Postponed] = deque()
        self._classes: list[UserClass] = []
        self._unbound_in_annotations: list[tuple[str, Position, VersionSet]] = []
        self._module_classes: set[str] = set()
        self.evaluates_annotations = flow.library.before(features.FORWARD_ANNOTATION.added) | KNOWN_PLATFORM

    def function(self, node: _Function) -> None:
        flow, arguments = self._flow, node.args
        reach = self._decorate(node)
        self._expressions.evaluate_all((*arguments.defaults, *arguments.kw_defaults))
        parameters: Bindings = {}
        for parameter in parameters_of(arguments):
            if parameter.arg in parameters:
                flow.reject(parameter, f"duplicate argument '{parameter.arg}' in function definition")
            declared = parameter.annotation and self.annotation(parameter.annotation, reach)
            is_variadic = parameter is arguments.vararg or parameter is arguments.kwarg
            parameters[parameter.arg] = None if is_variadic else declared
            if isinstance(parameter.annotation, ast.Starred):
                flow.note_syntax(features.STARRED_ANNOTATION, parameter.annotation)
        if node.returns:
            self.annotation(node.returns, reach)
        receivers = arguments.posonlyargs or arguments.args
        if flow.scope.is_class_body and receivers and receivers[0].arg in ("self", "cls"):
            parameters[receivers[0].arg] = self._classes[-1]
        flow.bind(node.name, self._guard_returned(node))
        self._postponed.append(_Postponed(node, flow.scope, flow.reach & reach, parameters))

    def class_(self, node: ast.ClassDef) -> None:
        flow = self._flow
        reach = self._decorate(node)
        bases = [self._expressions.evaluate(base) for base in node.bases]
        self._expressions.evaluate_all(keyword.value for keyword in node.keywords)
        defined = UserClass(_as_base(bases[0]) if bases else None)
        outer = flow.scope, flow.reach
        flow.scope, flow.reach = Scope("class", flow.scope), flow.reach & reach
        self._classes.append(defined)
        self._run_block(node.body)
        self._classes.pop()
        for name, value in flow.scope.settled.items():
            defined.members.setdefault(name, value if isinstance(value, Condition) else None)
        flow.scope, flow.reach = outer
        flow.bind(node.name, defined)
        if flow.scope.kind == "module":
            self._module_classes.add(node.name)

    def annotated_assignment(self, node: ast.AnnAssign) -> None:
        scope = self._flow.scope
        # The annotations of local variables are never evaluated.
        declared = self.annotation(node.annotation, NO_VERSIONS if "function" in scope.kind else ALL_VERSIONS)
        value = node.value and self._expressions.evaluate(node.value)
        if scope.is_class_body and isinstance(node.target, ast.Name):
            # Only a declaration says what instances hold: they may rebind a plain class attribute.
            self._classes[-1].members[node.target.id] = declared
            self._classes[-1].declared.add(node.target.id)
            if node.value is None:
                return
        self._expressions.assign(node.target, declared if node.value is None else _narrower(declared, value))

    def annotation(self, node: ast.expr, reach: VersionSet) -> Value:
        """Checks an annotation where it is evaluated, and gives a value of the type that it declares."""
        flow = self._flow
        if reach := reach & flow.reach & self.evaluates_annotations:
            self._expressions.evaluate_in(reach, node)
            if not flow.attempts:
                self._unbound_in_annotations += (
                    (name.id, position_of(name), reach)
                    for name in ast.walk(node)
                    if isinstance(name, ast.Name) and flow.scope.find(name.id) is None
                )
        return self._declared(node)

    def finish(self) -> None:
        """Reads the functions' bodies, once the module's own code has been read."""
        flow = self._flow
        for name, position, reach in self._unbound_in_annotations:
            is_provided = self._resolver.has_star_imports or flow.library.fact(name)
            if name in self._module_classes and not is_provided:
                flow.seen.features.append((features.FORWARD_ANNOTATION, position, reach))
        uses = flow.seen.uses
        spans: list[tuple[str, int, int]] = []
        while self._postponed:
            body = self._postponed.popleft()
            kind = "async function" if isinstance(body.node, ast.AsyncFunctionDef) else "function"
            flow.scope, flow.reach = Scope(kind, body.scope), body.reach
            for name, value in body.parameters.items():
                flow.bind(name, value)
            start = len(uses)
            self._run_block(body.node.body)
            if not body.node.decorator_list and not body.node.name.endswith("__"):
                spans.append((body.node.name, start, len(uses)))
        # A function that is only ever named under a guard shares that guard.
        for name, start, end in spans:
            reach = flow.mentions.get(name, ALL_VERSIONS)
            uses[start:end] = (replace(use, reach=use.reach & reach) for use in uses[start:end])

    def _decorate(self, node: _Function | ast.ClassDef) -> VersionSet:
        """Where a test runs, given its `skipIf` and `skipUnless` decorators."""
        reach = ALL_VERSIONS
        for decorator in node.decorator_list:
            if isinstance(mark := self._expressions.evaluate(decorator), Condition):
                reach &= mark.true
        return reach

    def _guard_returned(self, node: _Function) -> Condition | None:
        """The test that a helper such as `def is_new(): return sys.version_info >= (3, 12)` stands for."""
        match node.body:
            case [ast.Return(ast.expr() as test)] | [
                ast.Expr(ast.Constant()),
                ast.Return(ast.expr() as test),
            ]:
                pass
            case _:
                return None
        is_test = isinstance(test, ast.Compare | ast.BoolOp) or guards.last_name(test) == "hasattr"
        if not is_test or isinstance(node, ast.AsyncFunctionDef):
            return None
        flow = self._flow
        outer, flow.scope = flow.scope, Scope("function", flow.scope)
        for parameter in parameters_of(node.args):
            flow.bind(parameter.arg, None)
        value = self._expressions.evaluate_in(NO_VERSIONS, test)
        flow.scope = outer
        return value if isinstance(value, Condition) else None

    def _declared(self, node: ast.expr) -> Value:
        while True:
            match node:
                case ast.BinOp(left, ast.BitOr(), ast.Constant(None)) | ast.BinOp(
                    ast.Constant(None), ast.BitOr(), left
                ):
                    node = left
                case ast.Subscript(generic, index) if guards.last_name(generic) in _TRANSPARENT:
                    node = index.elts[0] if isinstance(index, ast.Tuple) and index.elts else index
                case ast.Subscript(generic):
                    node = generic
                case ast.Constant(str(text)) if name := _QUOTED_CLASS.fullmatch(text[:200]):
                    first, *attributes = name[1].split(".")
                    quoted, node = node, ast.copy_location(ast.Name(first), node)
                    for attribute in attributes:
                        node = ast.copy_location(ast.Attribute(node, attribute), quoted)
                case ast.Name() | ast.Attribute():
                    return self._named_class(node)
                case _:
                    return None

    def _named_class(self, node: ast.expr) -> Value:
        class_ = self._expressions.evaluate_in(NO_VERSIONS, node)
        if isinstance(class_, StdlibValue) and (
            builtin := _OLD_GENERICS.get(class_.name.removeprefix("typing."))
        ):
            class_ = StdlibValue(builtin)
        return self._resolver.declared(class_)


def _as_base(base: Value) -> Value:
    if isinstance(base, StdlibValue) and not base.is_instance:
        return replace(base, is_exact=False, exists=base.exists & ~KNOWN_PLATFORM)
    return base if isinstance(base, UserClass) else None


def _narrower(declared: Value, assigned: Value) -> Value:
    """`items: Sequence[int] = []` holds a list, and `root: Path | None = None` may come to hold a path."""
    return assigned if declared is None or isinstance(assigned, StdlibValue) else declared
