"""Follows a `__getattr__` on paper for one name, to see whether it serves the name, warns, or refuses it."""

import ast
from dataclasses import dataclass, replace
from functools import lru_cache

from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.resolving.constants import Constants
from docs_index_builder._api.resolving.memo import remembered
from docs_index_builder._api.resolving.nodes import Node, Target, Unread
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._api.summaries.records import Binding
from docs_index_builder._api.summaries.source import imports, parse_expression, parse_statement
from docs_index_builder._api.summaries.warned import advice_from, warns_of_deprecation
from docs_index_core.api import Deprecation
from docs_index_core.syntax import (
    GAP,
    UNKNOWN,
    Constant,
    as_text,
    dotted,
    is_known_text,
    last_name,
    parameters,
    statements,
)

_MAX_CALLS = 20
_NO_SUCH_NAME = "no_such_name_"
_parsed = lru_cache(16)(parse_statement)


@dataclass(frozen=True)
class Outcome:
    """With no field set, nothing is known."""

    served: Target = None
    is_refused: bool = False
    explanation: str = ""
    """The refusal's message, if it says more than it would for any other name."""


@dataclass(frozen=True)
class _Closure:
    function: ast.FunctionDef
    at: Node
    variables: dict[str, Constant]


class _Returned(Exception):
    def __init__(self, value: Constant) -> None:
        self.value = value


class _Raised(Exception):
    def __init__(self, kind: str, message: str) -> None:
        self.kind, self.message = kind, message


class _Undecided(Exception):
    """The way through the function depends on something unknown."""


@remembered(in_loop=Outcome())
def outcome(resolver: ApiResolver, hook: Node, name: str) -> Outcome:
    """What the `__getattr__` of a module or class does with a name."""
    found = _follow(resolver, hook, name)
    if name == _NO_SUCH_NAME:
        return found
    usual = outcome(resolver, hook, _NO_SUCH_NAME)
    if found.is_refused and found.explanation == usual.explanation.replace(_NO_SUCH_NAME, name):
        return Outcome(is_refused=True)
    # A hook that serves any name at all says nothing about this one.
    return Outcome() if found.served and usual.served else found


def served_by_module(resolver: ApiResolver, module: Node, name: str) -> Target:
    hook = resolver.defined(module, "__getattr__")
    return outcome(resolver, hook, name).served if isinstance(hook, Node) else None


def _follow(resolver: ApiResolver, hook: Node, name: str) -> Outcome:
    if hook.kind == "class":  # matplotlib declares such names as properties of a class called `__getattr__`.
        member = resolver.member(hook, name)
        return Outcome(member, is_refused=member is None)
    run = _Run(resolver, hook, [], [])
    try:
        value = run.apply(run.value_of(hook), [UNKNOWN, name] if hook.owner else [name], {})
    except _Raised as raised:
        return Outcome(is_refused=True, explanation=" ".join(raised.message.strip(GAP).split()))
    except (_Undecided, RecursionError):
        return Outcome()
    if not run.warnings:
        return Outcome(value if isinstance(value, Node) else Unread(name))
    if not isinstance(value, Node):
        value = Node(hook.module, hook.summary, name, Binding("value", hook.binding.line, ""))
    return Outcome(replace(value, deprecation=Deprecation(run.warnings[0], when="accessed")))


class _Run(Constants):
    """One call. A module stands for its own `globals()`, `__dict__` and `dir()`."""

    def __init__(self, resolver: ApiResolver, at: Node, warnings: list[str], calls: list[Node]) -> None:
        super().__init__(resolver, at)
        self.warnings = warnings
        self._calls = calls

    def value_of(self, found: object) -> Constant:
        value = super().value_of(found)
        if isinstance(value, Node) and value.kind == "value" and "getattr" in value.name:
            made = parse_expression(value.binding.text)
            if isinstance(made, ast.Call):  # __getattr__ = make_hook(__name__)
                return _Run(self.resolver, value, self.warnings, self._calls).call(made)
        return value

    def apply(
        self, callee: Constant, arguments: list[Constant], keywords: dict[Constant, Constant]
    ) -> Constant:
        if isinstance(callee, Node) and isinstance(body := _parsed(callee.binding.body), ast.FunctionDef):
            callee = _Closure(body, callee, {})
        if not isinstance(callee, _Closure) or len(self._calls) > _MAX_CALLS:
            raise _Undecided
        self._calls.append(callee.at)
        run = _Run(self.resolver, callee.at, self.warnings, self._calls)
        run.variables = dict(callee.variables)
        for place, (parameter, default) in enumerate(parameters(callee.function)):
            fallback = run.evaluate(default) if default else UNKNOWN
            given = arguments[place] if place < len(arguments) else keywords.get(parameter.arg, fallback)
            run.variables[parameter.arg] = given
        try:
            run._execute(callee.function.body)
        except _Returned as returned:
            return returned.value
        return None

    def _execute(self, body: list[ast.stmt]) -> None:
        for statement in body:
            match statement:
                case ast.Return(value):
                    raise _Returned(self.evaluate(value) if value else None)
                case ast.Raise(ast.Call(kind, arguments)):
                    raise _Raised(last_name(kind), as_text(self.evaluate(arguments[0])) if arguments else "")
                case ast.Raise(kind):
                    raise _Raised(last_name(kind), "")
                case ast.If(test, then, otherwise) if (holds := self._truth(test)) is not None:
                    self._execute(then if holds else otherwise)
                case ast.Try():
                    self._try(statement)
                case ast.For(target, items, loop) if self._is_search(statement):
                    for item in self.evaluate(items):
                        self.assign(target, item)
                        self._execute(loop)
                case ast.Break() | ast.Continue():
                    raise _Undecided
                case ast.Assign(targets, value):
                    result = self.evaluate(value)
                    for target in targets:
                        self.assign(target, result)
                case ast.AnnAssign(target, _, value) if value:
                    self.assign(target, self.evaluate(value))
                case ast.AugAssign(ast.Name() as target, operator, value):
                    self.assign(target, self.evaluate(ast.BinOp(target, operator, value)))
                case ast.Import() | ast.ImportFrom():
                    self._import(statement)
                case ast.FunctionDef(name):
                    self.variables[name] = _Closure(statement, self.at, self.variables)
                case ast.Expr(value):
                    self.evaluate(value)
                case _:
                    self._skip(statement)

    def _is_search(self, loop: ast.For) -> bool:
        """Whether it tries a few known items, to return for one of them."""
        can_return = any(isinstance(each, ast.Return) for each in statements(loop.body))
        items = self.evaluate(loop.iter) if can_return and not loop.orelse else None
        return isinstance(items, list) and len(items) <= _MAX_CALLS and UNKNOWN not in items

    def _skip(self, statement: ast.stmt) -> None:
        """A branch that may or may not run does no harm unless it can return."""
        if any(isinstance(inner, ast.Return) for inner in statements([statement])):
            raise _Undecided
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.variables[node.id] = UNKNOWN

    def _try(self, statement: ast.Try) -> None:
        try:
            self._execute(statement.body)
        except _Raised as raised:
            for handler in statement.handlers:
                caught = {last_name(each) for each in getattr(handler.type, "elts", [handler.type])}
                if caught & {raised.kind, "Exception", ""}:
                    return self._execute(handler.body)
            raise
        # What is unknown in the block may raise, and a handler may then serve the name.
        for handler in statement.handlers:
            for each in handler.body:
                self._skip(each)
        return self._execute(statement.orelse)

    def _import(self, statement: ast.Import | ast.ImportFrom) -> None:
        for name, target in imports(statement, self.at.summary.package):
            self.variables[name] = self.value_of(self.resolver.find(target))

    def _truth(self, test: ast.expr) -> bool | None:
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                inner = self._truth(operand)
                return None if inner is None else not inner
            case ast.BoolOp(operator, operands):
                decisive = isinstance(operator, ast.Or)
                truths = [self._truth(each) for each in operands]
                return decisive if decisive in truths else None if None in truths else not decisive
            case ast.Compare(left, [operator], [right]):
                compare = self._contains if isinstance(operator, ast.In | ast.NotIn) else _equals
                holds = compare(self.evaluate(right), self.evaluate(left))
                if holds is None or isinstance(operator, ast.In | ast.Eq | ast.Is):
                    return holds
                return not holds if isinstance(operator, ast.NotIn | ast.NotEq | ast.IsNot) else None
        value = self.evaluate(test)
        return None if value is UNKNOWN or isinstance(value, Node) else bool(value)

    def _contains(self, container: Constant, item: Constant) -> bool | None:
        if not is_known_text(item):
            return None
        if isinstance(container, Node) and container.kind == "module":
            return self.resolver.defined(container, item) is not None
        if not isinstance(container, list | dict):
            return None
        return item in container or (False if all(map(is_known_text, container)) else None)

    def fold(self, node: ast.expr) -> Constant:
        match node:
            case ast.NamedExpr(target, inner):
                self.assign(target, self.evaluate(inner))
                return self.variables[target.id]
            case ast.IfExp(test, then, otherwise) if (holds := self._truth(test)) is not None:
                return self.evaluate(then if holds else otherwise)
            case ast.Subscript(owner, key) if dotted(owner) == "sys.modules":
                return self._module(self.evaluate(key))
        return super().fold(node)

    def subscript(self, owner: Constant, key: Constant) -> Constant:
        if not isinstance(owner, list) and self._contains(owner, key) is False:
            raise _Raised("KeyError", "")
        return super().subscript(owner, key)

    def call(self, call: ast.Call) -> Constant:
        name = last_name(call.func)
        arguments, keywords = self.items(call.args), self.keywords(call)
        named = {key: as_text(value) for key, value in keywords.items() if isinstance(key, str)}
        advice = advice_from(list(map(as_text, arguments)), named)
        if warns_of_deprecation(call, advice):
            self.warnings.append(advice.strip(GAP))
            return None
        if name in knowledge().refusing_helpers:
            raise _Raised("AttributeError", "")
        match name, arguments:
            case "globals", []:
                return Node(self.at.module, self.at.summary)
            case "dir" | "vars", [Node(kind="module") as module]:
                return module
            case "import_module", [str(module), *rest]:
                package = keywords.get("package", rest[0] if rest else "")
                return self._module(as_text(package) + module if module.startswith(".") else module)
            case "import_string", [str(path)]:
                return self.resolver.find(path) or UNKNOWN
            case "getattr", [Node() as owner, str(member), *_]:
                return self.resolver.attribute(owner, member) or UNKNOWN
        callee = self.evaluate(call.func)
        if isinstance(callee, _Closure) or (isinstance(callee, Node) and callee.binding.body):
            return self.apply(callee, arguments, keywords)
        return super().call(call)

    def _module(self, name: Constant) -> Constant:
        return (self.resolver.module(name) if isinstance(name, str) else None) or UNKNOWN


def _equals(left: Constant, right: Constant) -> bool | None:
    if left is None or right is None:
        other = right if left is None else left
        return None if other is UNKNOWN or getattr(other, "kind", "") == "value" else other is None
    return left == right if is_known_text(left) and is_known_text(right) else None
