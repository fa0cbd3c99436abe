"""Summarises what one function does: what it returns, warns of, and assigns."""

import ast
import re
from collections.abc import Iterator, Mapping

from docs_index_builder._api.summaries.records import Binding, Trait
from docs_index_builder._api.summaries.source import SourceFile, callee_of
from docs_index_builder._api.summaries.warned import REMOVAL, warned_in_body, warned_in_docstring
from docs_index_builder._api.summaries.wrappers import decorator_traits
from docs_index_core.syntax import Function, dotted, parameters, statements, string

_MAX_HOOK_BYTES = 12_000
_RAISES_FOR_ATTRIBUTE = re.compile(rb"raise [\w.]*Attribute\w*Error")
_MAY_WARN = re.compile(rb"warn|deprecat")
_MAY_REFUSE = re.compile(REMOVAL.pattern.encode())


def read_function(
    source: SourceFile, function: Function, constants: Mapping[str, str], is_method: bool
) -> Binding:
    """`constants` are the module's strings, which warnings may use."""
    body = list(statements(function.body))
    header, doc = source.header(function), string(function.body[0])
    code = source.data[source.end(function.body[0]) if doc else source.start(function) : source.end(function)]
    traits = decorator_traits(function, body, is_method=is_method)
    if _MAY_WARN.search(code) and _makes_warning_wrappers(body):
        traits |= Trait.DEPRECATES
    if function.args.kwarg and _refuses_keywords(source, function, function.args.kwarg.arg):
        traits |= Trait.REFUSES_KEYWORDS
    if b"yield" in code:
        traits |= Trait.GENERATOR
    # A helper that warns for its callers is not deprecated itself.
    may_warn = not _MAY_WARN.search(function.name.encode()) and _MAY_WARN.search(code + header.encode())
    may_refuse = function.args.kwarg and _MAY_REFUSE.search(code)
    warned = warned_in_body(function.body, constants, function) if may_warn or may_refuse else ()
    may_be_hook = function.name == "__getattr__" or (not is_method and _RAISES_FOR_ATTRIBUTE.search(code))
    return Binding(
        "function",
        function.lineno,
        header,
        traits,
        annotation="" if function.returns else _always_returned(body),
        warned=[*warned, *warned_in_docstring(doc, function.name)],
        body=source.text(function) if may_be_hook and len(code) < _MAX_HOOK_BYTES else "",
        forwards_to=_forwarded_to(function, body) or _namesake(function),
        doc=doc,
    )


def read_fields(source: SourceFile, method: Function) -> Iterator[tuple[str, Binding]]:
    """The attributes that it gives its instance."""
    own, body = first_parameter(method), list(statements(method.body))
    for place, statement in enumerate(body):
        for target, value in assignments(statement):
            if isinstance(target, ast.Attribute) and dotted(target.value) == own:
                doc = string(body[place + 1]) if place + 1 < len(body) else ""
                yield target.attr, _field(source, method, statement, value, doc)


def first_parameter(function: Function) -> str | None:
    return next((each.arg for each in function.args.posonlyargs + function.args.args), None)


def _refuses_keywords(source: SourceFile, function: Function, keywords: str) -> bool:
    for statement in function.body:
        if isinstance(statement, ast.If) and dotted(statement.test) == keywords:
            *before, last = statement.body
            return isinstance(last, ast.Raise) and all(isinstance(each, ast.Assign) for each in before)
        if not string(statement) and re.search(rf"\b(?:{keywords}|return|locals)\b", source.text(statement)):
            break
    return False


def _field(
    source: SourceFile, method: Function, statement: ast.stmt, value: ast.expr | None, doc: str
) -> Binding:
    annotation = statement.annotation if isinstance(statement, ast.AnnAssign) else None
    if annotation is None and isinstance(value, ast.Name):
        annotation = next((each.annotation for each, _ in parameters(method) if each.arg == value.id), None)
    # Only the class of the value is ever asked for, so a call's arguments are left out.
    callee = callee_of(value)
    is_none = isinstance(value, ast.Constant) and value.value is None
    text = f"{callee}()" if callee else "None" if is_none else ""
    doc = doc or source.comment_doc(statement)
    return Binding("instance", statement.lineno, text, Trait.ALTERNATIVE, source.text(annotation), doc=doc)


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
