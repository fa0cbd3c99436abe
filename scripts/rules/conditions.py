"""Checks a rule's condition, and packs it into the plain form that the checker reads.

In that form, named conditions are written out, every matcher is a call, and a chain is a list:
`receiver.named("self")` becomes `[receiver(), named('self')]`.
"""

import ast
import inspect
import re
import typing
from collections.abc import Mapping
from dataclasses import dataclass, replace

from docs_index_core.syntax import COMPARISONS
from python_docs_mcp_server._check.rules.matchers import STEPS, TESTS

MAX_LENGTH = 200
"""Of a condition, with each run of white space as one character."""

_FILTERS = ("where", "unless")
_ENDS = ("first", "last")
_WIDE_STEPS = ("module()", "scope()", "function()", "enclosing_class()")
"""Many events lead through these to one node. Searching it for each would take quadratic time."""
_SYNTAX = {
    name: kind for name, kind in vars(ast).items() if isinstance(kind, type) and issubclass(kind, ast.AST)
}
_FIELDS = {field for kind in _SYNTAX.values() for field in kind._fields}
_DOTTED_PATTERN = re.compile(r"[\w.*\[\]-]+")


class ConditionError(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class Named:
    """A condition with its parameters, or a list of constants. The last parameter may have a star."""

    parameters: tuple[str, ...]
    body: str | list[object]


def read_named(table: Mapping[str, str | list[object]], shared: Mapping[str, Named]) -> dict[str, Named]:
    """Adds a file's `named` table, whose keys are `name` or `name(first, *others)`, to the shared names."""
    named = dict(shared)
    for heading, body in table.items():
        name, *parameters = re.findall(r"\*?\w+", heading)
        if name in (*named, *STEPS, *TESTS, *_FILTERS, *_ENDS):
            raise ConditionError(f"{name} is defined already: choose another name")
        named[name] = Named(tuple(parameters), body)
    return named


def pack_condition(text: str, named: Mapping[str, Named]) -> str:
    """Raises ConditionError, which says what is wrong with it."""
    return _Packer(named, {}, ()).condition(_parse(text))


def _parse(text: str) -> ast.expr:
    if (length := len(" ".join(text.split()))) > MAX_LENGTH:
        raise ConditionError(
            f"{length} characters are more than {MAX_LENGTH}: name a part of it under [named]"
        )
    try:
        return ast.parse(f"({text})", mode="eval").body
    except SyntaxError as error:
        raise ConditionError(f"it is not spelled as a Python expression: {error.msg}") from None


@dataclass(frozen=True, slots=True)
class _Packer:
    named: Mapping[str, Named]
    given: Mapping[str, list["_Argument"]]
    """For each parameter of the named condition that is being written out, its arguments."""
    within: tuple[str, ...]
    """The named conditions that are being written out."""
    is_negated: bool = False

    def condition(self, syntax: ast.expr) -> str:
        first, *rest = self._chain(syntax)
        if rest and first in _WIDE_STEPS:
            rest = [f"remembered([{', '.join(rest)}])"]
        return f"[{', '.join([first, *rest])}]" if rest else first

    def _chain(self, syntax: ast.expr) -> list[str]:
        match syntax:
            case ast.BoolOp(joiner, parts):
                word = " or " if isinstance(joiner, ast.Or) else " and "
                return [f"({word.join(map(self.condition, parts))})"]
            case ast.BinOp(one, ast.BitOr(), other):
                return [f"({self.condition(one)} | {self.condition(other)})"]
            case ast.UnaryOp(ast.Not(), operand):
                return [f"unless({replace(self, is_negated=not self.is_negated).condition(operand)})"]
            case ast.Compare(_, [comparison], [other]) if type(comparison) in COMPARISONS:
                sides = ast.Name(self._number(syntax.left)), ast.Name(self._number(other))
                return [f"({ast.unparse(ast.Compare(sides[0], [comparison], [sides[1]]))})"]
            case ast.Call(keywords=[keyword, *_]):
                raise ConditionError(f"a matcher takes no keywords: pass {ast.unparse(keyword)} by position")
            case ast.Attribute(earlier, end) if end in _ENDS:
                return [f"{end}({self.condition(earlier)})"]
            case ast.Call(ast.Attribute(earlier, "other_than"), [excluded]):
                return [f"other_than({self.condition(earlier)}, {self.condition(excluded)})"]
            case ast.Attribute(earlier, name):
                return self._chain(earlier) + self._matcher(name, [])
            case ast.Call(ast.Attribute(earlier, name), arguments):
                return self._chain(earlier) + self._matcher(name, arguments)
            case ast.Name(name):
                return self._matcher(name, [])
            case ast.Call(ast.Name(name), arguments):
                return self._matcher(name, arguments)
            case _:
                raise ConditionError(f"{ast.unparse(syntax)} is not a condition")

    def _number(self, syntax: ast.expr) -> str:
        if isinstance(syntax, ast.Attribute) and syntax.attr == "count":
            return f"count({self.condition(syntax.value)})"
        number = self._constant(syntax)
        if not all(isinstance(each, int) for each in (number if isinstance(number, tuple) else [number])):
            raise ConditionError(f"only counts and whole numbers can be compared, not {number!r}")
        return repr(number)

    def _matcher(self, name: str, written: list[ast.expr]) -> list[str]:
        arguments = [argument for each in written for argument in self._arguments(each)]
        if name in self.given and not arguments:
            return [step for packer, syntax in self.given[name] for step in packer._chain(syntax)]
        if name in self.named:
            return self._written_out(name, arguments)
        if name in _FILTERS:
            if len(arguments) != 1:
                raise ConditionError(f"{name}() takes one condition")
            (packer, syntax), is_negated = arguments[0], self.is_negated != (name == "unless")
            return [f"{name}({replace(packer, is_negated=is_negated).condition(syntax)})"]
        constants = [packer._constant(syntax) for packer, syntax in arguments]
        _check_call(name, constants)
        call = f"{name}({', '.join(map(repr, constants))})"
        # A class surely lacks a member only if all its ancestors are in sight.
        return [f"({call} or has_unseen_base())" if name == "member" and self.is_negated else call]

    def _arguments(self, syntax: ast.expr) -> list["_Argument"]:
        match syntax:
            case ast.Starred(ast.Name(name)) if f"*{name}" in self.given:
                return self.given[f"*{name}"]
            case ast.Starred(ast.Name(name)):
                listed = self.named[name].body if name in self.named else None
                if not isinstance(listed, list):
                    raise ConditionError(f"there is no list {name}")
                return [(self, ast.parse(repr(each), mode="eval").body) for each in listed]
            case ast.Name(name) if name in self.given:
                return self.given[name]
            case _:
                return [(self, syntax)]

    def _constant(self, syntax: ast.expr) -> object:
        try:
            return ast.literal_eval(syntax)
        except ValueError:
            raise ConditionError(f"{ast.unparse(syntax)} is not a constant") from None

    def _written_out(self, name: str, arguments: list["_Argument"]) -> list[str]:
        parameters, body = self.named[name].parameters, self.named[name].body
        if isinstance(body, list):
            raise ConditionError(f"{name} is a list: pass it to a matcher as *{name}")
        if name in self.within:
            raise ConditionError(f"{name} is defined by itself")
        takes_more = bool(parameters) and parameters[-1].startswith("*")
        if len(arguments) < len(parameters) or (len(arguments) > len(parameters) and not takes_more):
            raise ConditionError(f"{name}({', '.join(parameters)}) is given {len(arguments)} arguments")
        given = {
            parameter: arguments[place:] if parameter.startswith("*") else [arguments[place]]
            for place, parameter in enumerate(parameters)
        }
        try:
            return replace(self, given=given, within=(*self.within, name))._chain(_parse(body))
        except ConditionError as error:
            raise ConditionError(f"in {name}: {error}") from None


_Argument = tuple[_Packer, ast.expr]
"""With the packer that knows what its names mean."""


def _check_call(name: str, constants: list[object]) -> None:
    if not (matcher := STEPS.get(name) or TESTS.get(name)):
        raise ConditionError(f"there is no matcher {name}")
    _code, _node, *parameters = inspect.signature(matcher).parameters.values()
    signature = inspect.Signature(parameters)
    try:
        bound = signature.bind(*constants).arguments
    except TypeError as error:
        raise ConditionError(f"{name}{signature}: {error}") from None
    if parameters and not constants:
        raise ConditionError(f"{name}{signature} needs an argument")
    for parameter in parameters:
        given = bound.get(parameter.name, ())
        for constant in given if parameter.kind is parameter.VAR_POSITIONAL else [given]:
            if fault := _fault(parameter, constant):
                raise ConditionError(f"{name}({constant!r}): {fault}")


def _fault(parameter: inspect.Parameter, constant: typing.Any) -> str | None:
    """A matcher's parameter says what it takes by its annotation and its name."""
    if typing.get_origin(parameter.annotation) is typing.Literal:
        choices = typing.get_args(parameter.annotation)
        return None if constant in choices else f"it takes one of {', '.join(choices)}"
    if not isinstance(constant, parameter.annotation):
        return f"{parameter} cannot be a {type(constant).__name__}"
    match parameter.name:
        case "kinds" if constant not in _SYNTAX:
            return "`ast` has no such class"
        case "field_name" | "field_names" if constant not in _FIELDS:
            return "no class of `ast` has such a field"
        case "patterns" | "callees" if not _DOTTED_PATTERN.fullmatch(constant):
            return "that is not a dotted name with wildcards"
        case "wanted" | "identifiers" | "spellings" | "words" | "exceptions" if not constant.isidentifier():
            return "that is not an identifier"
        case "pattern":
            try:
                re.compile(constant)
            except re.error as error:
                return f"that is not a regular expression: {error}"
    return None
