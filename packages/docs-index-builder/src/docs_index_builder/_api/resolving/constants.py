"""Works out the strings, lists and tables that a package spells out, such as `__all__` or a template.

Nothing of the package runs: only literals, and a few operations on them, are folded.
"""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable, Mapping
from typing import Any

from docs_index_builder._api.resolving.nodes import Node
from docs_index_builder._api.resolving.resolver import Resolver
from docs_index_builder._api.summaries.records import Trait
from docs_index_builder._api.summaries.source import dotted, last_name, parse_expression
from docs_index_builder._text import GAP

MAX_LENGTH = 200_000
"""Of any string or list, so that one which doubles itself again and again stops."""

UNKNOWN: Any = object()
Value = Any
"""A string, number, None, list, dictionary, `Node` or `UNKNOWN`. Tuples and sets become lists."""

_PLACEHOLDERS = {
    "%": re.compile(r"%\(([\w:.]+)\)s|%[srd]|%%"),
    "{": re.compile(r"\{\{|\}\}|\{(\w*)(?:![rs])?\}"),
}
_STRING_METHODS = {"endswith", "lower", "lstrip", "removeprefix", "rstrip", "split", "startswith", "strip"}
_DEDENTS = {"dedent": textwrap.dedent, "cleandoc": inspect.cleandoc}
_MAX_LOOP = 2000
_MAX_STEPS = 50_000


class Constants:
    """Evaluates expressions as they stand in the statement that binds `at`."""

    def __init__(self, resolver: Resolver, at: Node, doc_of: Callable[[Node], str] | None = None) -> None:
        self.resolver = resolver
        self.at = at
        self.variables: dict[str, Value] = {}
        self._doc_of = doc_of
        self._steps = 0

    def evaluate(self, node: ast.expr) -> Value:
        self._steps += 1
        try:
            value = self._evaluate(node) if self._steps < _MAX_STEPS else UNKNOWN
        except RecursionError:
            return UNKNOWN
        return UNKNOWN if isinstance(value, str | list | dict) and len(value) > MAX_LENGTH else value

    def value_of(self, found: object) -> Value:
        """A resolved name's value if it is a constant. Anything else that was found stands for itself."""
        if not isinstance(found, Node):
            return UNKNOWN
        if found.kind != "value" or found.is_ambiguous:
            return found

        def compute() -> Value:
            return Constants(self.resolver, found, self._doc_of).evaluate(
                parse_expression(found.binding.text)
            )

        key = ("value", found.summary.file, found.qualname, found.binding.line, self._doc_of is None)
        value = self.resolver.once(key, compute, UNKNOWN)
        is_filled_later = value in ([], {}) and found.name != "__all__" and found.path != self.at.path
        return found if value is UNKNOWN or is_filled_later else value

    def _evaluate(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value):
                return UNKNOWN if value is ... else value
            case ast.Name(name):
                return self._name(name, node)
            case ast.Attribute(owner, name):
                return self._attribute(owner, name)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return self.items(items)
            case ast.Dict(keys, values):
                return self._table(keys, values)
            case ast.JoinedStr(parts):
                return "".join(as_text(self.evaluate(part)) for part in parts[:200])
            case ast.FormattedValue(inner, conversion):
                value = self.evaluate(inner)
                return repr(value) if conversion == ord("r") and isinstance(value, str) else value
            case ast.BinOp(left, operator, right):
                return _combine(self.evaluate(left), operator, self.evaluate(right))
            case ast.Subscript(owner, key):
                return self.subscript(self.evaluate(owner), self.evaluate(key))
            case ast.Call():
                return self.call(node)
            case ast.DictComp() | ast.ListComp() | ast.SetComp():
                return self._comprehension(node)
        return UNKNOWN

    def _name(self, name: str, node: ast.expr) -> Value:
        at = self.at
        if name in self.variables:
            return self.variables[name]
        if name in ("__name__", "__package__"):
            return at.module.name if name == "__name__" else at.summary.package
        if name == "__all__":
            # Of conditional additions, the last has them all.
            bindings = at.summary.names.get(name, ())
            earlier = [each for each in bindings if at.qualname != name or each.line < at.binding.line]
            if earlier and earlier[-1].kind == "import":
                source = self.resolver.module(earlier[-1].text.partition(":")[0])
                return self._exports(source) if source else UNKNOWN
            return self.value_of(Node(at.module, at.summary, name, earlier[-1])) if earlier else UNKNOWN
        return self.value_of(self.resolver.expression(node, at))

    def _attribute(self, owner: ast.expr, name: str) -> Value:
        if dotted(owner) == "__spec__" and name == "parent":
            return self.at.summary.package
        value = self.evaluate(owner)
        if value is UNKNOWN and name == "__all__":
            # Importing from a submodule binds its name in the package.
            value = self.resolver.module(f"{self.at.module.name}.{dotted(owner)}")
        if not isinstance(value, Node):
            return UNKNOWN
        if name == "__doc__":
            return self._doc_of(value) if self._doc_of else UNKNOWN
        if name == "__all__":
            return self._exports(value)
        if name == "__dict__" and value.kind == "module":
            return value
        return self.value_of(self.resolver.attribute(value, name))

    def _exports(self, module: Node) -> Value:
        exports = self.resolver.exports(module) if module.kind == "module" else None
        return UNKNOWN if exports is None else list(exports)

    def items(self, items: list[ast.expr]) -> list[Value]:
        values: list[Value] = []
        for item in items:
            if isinstance(item, ast.Starred):
                more = self.evaluate(item.value)
                values += more if isinstance(more, list | dict) and len(values) < MAX_LENGTH else [UNKNOWN]
            else:
                values.append(self.evaluate(item))
        return values

    def _table(self, keys: list[ast.expr | None], values: list[ast.expr]) -> dict[Value, Value]:
        """The key `UNKNOWN` says that there are others."""
        table: dict[Value, Value] = {}
        for key, value in zip(keys, map(self.evaluate, values), strict=True):
            if key is None:
                table |= value if isinstance(value, dict) else {UNKNOWN: UNKNOWN}
            else:
                table[name if is_known_text(name := self.evaluate(key)) else UNKNOWN] = value
        return table

    def _comprehension(self, node: ast.DictComp | ast.ListComp | ast.SetComp) -> Value:
        loop = node.generators[0]
        items = self.evaluate(loop.iter)
        if (
            len(node.generators) > 1
            or loop.ifs
            or not isinstance(items, list | dict)
            or len(items) > _MAX_LOOP
        ):
            return UNKNOWN
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        if any(isinstance(each, ast.comprehension) for result in results for each in ast.walk(result)):
            return UNKNOWN
        rows: list[list[Value]] = []
        for item in items:
            self.assign(loop.target, item)
            rows.append([self.evaluate(each) for each in results])
            if sum(len(each) for each in rows[-1] if isinstance(each, str | list | dict)) > _MAX_LOOP:
                return UNKNOWN
        if isinstance(node, ast.DictComp):
            return {key if is_known_text(key) else UNKNOWN: value for key, value in rows}
        return [row[0] for row in rows]

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.variables[target.id] = value
        elif isinstance(target, ast.Tuple):
            fits = isinstance(value, list) and len(value) == len(target.elts)
            for place, each in enumerate(target.elts):
                self.assign(each, value[place] if fits else UNKNOWN)

    def subscript(self, owner: Value, key: Value) -> Value:
        if isinstance(owner, dict) and isinstance(key, str):
            return owner.get(key, UNKNOWN)
        return owner[key] if isinstance(owner, list) and type(key) is int and key < len(owner) else UNKNOWN

    def call(self, call: ast.Call) -> Value:
        name = last_name(call.func)
        if name in _DEDENTS and call.args:
            return _DEDENTS[name](text) if isinstance(text := self.evaluate(call.args[0]), str) else UNKNOWN
        if isinstance(call.func, ast.Attribute):
            owner = self.evaluate(call.func.value)
            is_constant = isinstance(owner, str | list | dict)
            return (
                _method(owner, name, self.items(call.args), self.keywords(call)) if is_constant else UNKNOWN
            )
        if name in ("list", "tuple", "set", "frozenset", "sorted") and call.args:
            return list(first) if isinstance(first := self.evaluate(call.args[0]), list | dict) else UNKNOWN
        if name == "dict":
            first = self.evaluate(call.args[0]) if call.args else {}
            return first | self.keywords(call) if isinstance(first, dict) else UNKNOWN
        return UNKNOWN

    def keywords(self, call: ast.Call) -> dict[Value, Value]:
        keys: list[ast.expr | None] = [ast.Constant(each.arg) if each.arg else None for each in call.keywords]
        return self._table(keys, [each.value for each in call.keywords])


def exports_of(resolver: Resolver, module: Node) -> list[str] | None:
    """A module's `__all__`, if one of its files spells it out in full."""

    def compute() -> list[str] | None:
        for summary in module.module.summaries:
            if "__all__" in summary.names and not summary.traits & Trait.CHANGES_ALL:
                names = Constants(resolver, Node(module.module, summary)).evaluate(ast.Name("__all__"))
                if isinstance(names, list) and all(map(is_known_text, names)):
                    return [name for name in names if name.isidentifier()]
        return None

    return resolver.once(("exports", module.path), compute, None)


def as_text(value: Value) -> str:
    is_small_number = isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**20)
    return str(value) if isinstance(value, str) or is_small_number else GAP


def is_known_text(value: Value) -> bool:
    return isinstance(value, str) and GAP not in value


def fill(template: str, style: str, positional: list[Value], named: Mapping[Value, Value]) -> str:
    """`%` or `str.format`, with no widths. A name with no known value stays as it is."""
    remaining = iter(positional)
    room = MAX_LENGTH

    def replacement(found: re.Match[str]) -> str:
        nonlocal room
        if found[0] in ("%%", "{{", "}}"):
            return found[0][0]
        value = named.get(found[1], UNKNOWN) if found[1] else next(remaining, UNKNOWN)
        text = as_text(value) if isinstance(value, str | int | float) or not found[1] else found[0]
        room -= len(text)
        return text if room > 0 else GAP

    return _PLACEHOLDERS[style].sub(replacement, template)


def _combine(left: Value, operator: ast.operator, right: Value) -> Value:
    match operator, left, right:
        case ast.Add() | ast.BitOr(), list(), _:
            return left + (list(right) if isinstance(right, list | dict) else [UNKNOWN])
        case ast.BitOr(), dict(), _:
            return left | (right if isinstance(right, dict) else {UNKNOWN: UNKNOWN})
        case (ast.Add(), str(), _) | (ast.Add(), _, str()):
            return as_text(left) + as_text(right)
        case ast.Mod(), str(), _:
            named = right if isinstance(right, dict) else {}
            return fill(left, "%", right if isinstance(right, list) else [right], named)
    return UNKNOWN


def _method(owner: Value, name: str, arguments: list[Value], keywords: Mapping[Value, Value]) -> Value:
    match owner, name, arguments:
        case str(), "format", _:
            return fill(owner, "{", arguments, keywords)
        case str(), "replace", [str(old), str(new)] if owner.count(old) * len(new) < MAX_LENGTH:
            return owner.replace(old, new)
        case str(), _, [] | [str()] if name in _STRING_METHODS:
            try:
                return getattr(owner, name)(*arguments)
            except (TypeError, ValueError):
                return UNKNOWN
        case dict(), "get", [str(key), *default] if key in owner or UNKNOWN not in owner:
            return owner.get(key, default[0] if default else None)
        case dict(), "keys", []:
            return list(owner)
        case dict() | list(), "copy", []:
            return owner
    return UNKNOWN
