"""Summarises what functions do: what they return, warn of, and assign."""

import ast
import re
from collections.abc import Iterator

from docs_index_builder._api.summaries.records import Binding, Trait
from docs_index_builder._api.summaries.source import SourceFile, callee_of, imports
from docs_index_builder._api.summaries.warned import REMOVAL, warned_in_body, warned_in_docstring
from docs_index_builder._api.summaries.wrappers import decorator_traits
from docs_index_core.syntax import (
    Definition,
    Function,
    dotted,
    parameters,
    statements,
    string,
)

_MAX_HOOK_BYTES = 12_000
_RAISES_FOR_ATTRIBUTE = re.compile(rb"raise [\w.]*Attribute\w*Error")
_MAY_WARN = re.compile(rb"warn|deprecat")
_MAY_REFUSE = re.compile(REMOVAL.pattern.encode())


class FunctionReader:
    """Reads the functions of one file, and collects what they do to the module and to other objects."""

    def __init__(self, source: SourceFile, module: str, package: str) -> None:
        self._source = source
        self._package = package
        self.constants = {"__name__": module}
        """The strings that the module has assigned so far, which warnings may use."""
        self.assigned: set[tuple[str, str]] = set()
        """Each attribute that is set on something other than `self`, after the name of that thing."""
        self.imported: dict[str, str] = {}
        """The names that functions import, each with what `imports` gives for it."""
        self.globals: dict[str, int] = {}
        """The names that functions declare global, each with a line."""

    def read(self, function: Function, fields: dict[str, list[Binding]] | None) -> Binding:
        """For a method, adds the attributes that it gives its instance to `fields`."""
        source = self._source
        start, end = source.start(function), source.end(function)
        body = list(statements(function.body))
        self._note_assignments(function, body, fields)
        if fields is None and [each.arg for each in function.args.args[:1]] == ["self"]:
            self.assigned.add(("self", function.name))  # A method, for other code to attach to a class.
        header, doc = source.header(function), string(function.body[0])
        code = source.data[source.end(function.body[0]) if doc else start : end]
        traits = decorator_traits(function, body, is_method=fields is not None)
        if _MAY_WARN.search(code) and _makes_warning_wrappers(body):
            traits |= Trait.DEPRECATES
        if function.args.kwarg and self._refuses_keywords(function, function.args.kwarg.arg):
            traits |= Trait.REFUSES_KEYWORDS
        if b"yield" in code:
            traits |= Trait.GENERATOR
        # A helper that warns for its callers is not deprecated itself.
        may_warn = not _MAY_WARN.search(function.name.encode()) and _MAY_WARN.search(code + header.encode())
        may_refuse = function.args.kwarg and _MAY_REFUSE.search(code)
        warned = warned_in_body(function.body, self.constants, function) if may_warn or may_refuse else ()
        may_be_hook = function.name == "__getattr__" or (
            fields is None and _RAISES_FOR_ATTRIBUTE.search(code)
        )
        return Binding(
            "function",
            function.lineno,
            header,
            traits,
            annotation="" if function.returns else _always_returned(body),
            decorators=[source.text(each) for each in function.decorator_list],
            warned=[*warned, *warned_in_docstring(doc, function.name)],
            body=source.text(function) if may_be_hook and len(code) < _MAX_HOOK_BYTES else "",
            forwards_to=_forwarded_to(function, body) or _namesake(function),
            doc=doc,
        )

    def _refuses_keywords(self, function: Function, keywords: str) -> bool:
        for statement in function.body:
            if isinstance(statement, ast.If) and dotted(statement.test) == keywords:
                *before, last = statement.body
                return isinstance(last, ast.Raise) and all(isinstance(each, ast.Assign) for each in before)
            if not string(statement) and re.search(
                rf"\b(?:{keywords}|return|locals)\b", self._source.text(statement)
            ):
                break
        return False

    def _note_assignments(
        self, function: Function, body: list[ast.stmt], fields: dict[str, list[Binding]] | None
    ) -> None:
        positional = function.args.posonlyargs + function.args.args
        own = positional[0].arg if positional and fields is not None else None
        for place, statement in enumerate(body):
            kind = type(statement)
            if kind is ast.Assign or kind is ast.AnnAssign or kind is ast.For or kind is ast.With:
                for target, value in assignments(statement):
                    if not isinstance(target, ast.Attribute):
                        continue
                    if fields is not None and dotted(target.value) == own:
                        doc = string(body[place + 1]) if place + 1 < len(body) else ""
                        field = self._field(function, statement, value, doc)
                        fields.setdefault(target.attr, []).append(field)
                    else:
                        self.assigned.add((dotted(target.value), target.attr))
            elif isinstance(statement, ast.Import | ast.ImportFrom):
                self.imported.update(imports(statement, self._package))
            elif isinstance(statement, ast.Global):
                self.globals |= dict.fromkeys(statement.names, statement.lineno)
            elif isinstance(statement, Definition):
                inner = list(statements(statement.body))
                self._note_assignments(function, inner, None)

    def _field(self, method: Function, statement: ast.stmt, value: ast.expr | None, doc: str) -> Binding:
        annotation = statement.annotation if isinstance(statement, ast.AnnAssign) else None
        if annotation is None and isinstance(value, ast.Name):
            passed = (each.annotation for each, _ in parameters(method) if each.arg == value.id)
            annotation = next(passed, None)
        # Only the class of the value is ever asked for, so a call's arguments are left out.
        callee = callee_of(value)
        is_none = isinstance(value, ast.Constant) and value.value is None
        return Binding(
            "instance",
            statement.lineno,
            f"{callee}()" if callee else "None" if is_none else "",
            annotation=self._source.text(annotation),
            doc=doc or self._source.comment_doc(statement),
        )


def assignments(statement: ast.stmt) -> Iterator[tuple[ast.expr, ast.expr | None]]:
    """Each single target that a statement assigns to, with its value where that can be told."""
    waiting: list[tuple[ast.expr, ast.expr | None]] = []
    match statement:
        case ast.Assign(targets, value):
            waiting = [(target, value) for target in targets]
        case ast.AnnAssign(target, _, value):
            waiting = [(target, value)]
        case ast.For(target):
            waiting = [(target, None)]
        case ast.With(items):
            waiting = [(item.optional_vars, None) for item in items if item.optional_vars]
    for target, value in waiting:
        if isinstance(target, ast.Tuple | ast.List):
            values = value.elts if isinstance(value, ast.Tuple) else []
            is_paired = len(values) == len(target.elts)
            waiting += [(each, values[i] if is_paired else None) for i, each in enumerate(target.elts)]
        elif isinstance(target, ast.Starred):
            waiting.append((target.value, None))
        else:
            yield target, value


def _always_returned(body: list[ast.stmt]) -> str:
    """`self`, or `Name()` if every `return` calls that name."""
    results = {
        f"{dotted(each.value.func)}()" if isinstance(each.value, ast.Call) else dotted(each.value)
        for each in body
        if isinstance(each, ast.Return)
    }
    result = results.pop() if len(results) == 1 else ""
    return result if result == "self" or (result.endswith("()") and result != "()") else ""


def _forwarded_to(function: Function, body: list[ast.stmt]) -> str:
    """The one function that gets this one's `**kwargs`."""
    if not function.args.kwarg:
        return ""
    values = (getattr(each, "value", None) for each in body)
    callees = {
        dotted(call.func)
        for call in values
        if isinstance(call, ast.Call)
        and any(not each.arg and dotted(each.value) == function.args.kwarg.arg for each in call.keywords)
    }
    return callees.pop() if len(callees) == 1 else ""


def _namesake(function: Function) -> str:
    """The `Load.noload` of an undocumented `def noload(): return make(Load.noload)`."""
    match function.body[-1]:
        case ast.Return(ast.Call(callee, arguments)):
            names = map(dotted, [callee, *arguments])
            return next((name for name in names if name.endswith(f".{function.name}")), "")
    return ""


def _makes_warning_wrappers(body: list[ast.stmt]) -> bool:
    wrappers = [each for each in body if isinstance(each, Function)]
    return bool(wrappers) and all(
        any(not warned.argument for warned in warned_in_body(each.body, {}, each))
        or _makes_warning_wrappers(list(statements(each.body)))
        for each in wrappers
    )
