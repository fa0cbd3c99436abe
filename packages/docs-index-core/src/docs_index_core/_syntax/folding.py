"""Works out the strings, lists and tables that code spells out, such as `__all__` or a template.

Nothing runs: only literals, and a few operations on them, are folded.
"""

import ast
import inspect
import re
import textwrap
from collections.abc import Mapping
from typing import Any

from docs_index_core._syntax.trees import last_name

GAP = "…"
"""Stands in a text for a part that is computed at run time."""

UNKNOWN: Any = object()
Constant = Any
"""A string, bytes, number, None, list, dictionary or `UNKNOWN`. Tuples and sets become lists."""

_MAX_LENGTH = 200_000
"""Of any string or list, so that one which doubles itself again and again stops."""
_MAX_LOOP = 2000

_FIELDS = {
    "%": re.compile(r"%%|%(?:\(([\w:.]+)\))?(?:[srd]|([-#+\d.]*[a-z]))"),
    "{": re.compile(r"\{\{|\}\}|\{(\w*)(?:![rs])?(:[^{}\s]+)?\}"),
}
"""The groups are a field's name, and a format that is more than plain text."""
_STRING_METHODS = {"endswith", "lower", "lstrip", "removeprefix", "rstrip", "split", "startswith", "strip"}
_DEDENTS = {"dedent": textwrap.dedent, "cleandoc": inspect.cleandoc}


class ConstantFolder:
    """Knows no name but a comprehension's. A subclass gives names their values by extending `fold`."""

    max_steps = 50_000
    """How many nodes one folder looks at, in all. The rest are unknown."""
    keeps_open_fields = False
    """Whether a template's named field with no known value stays as it is, to be filled later."""

    def __init__(self) -> None:
        self.variables: dict[str, Constant] = {}
        self._steps = 0

    def evaluate(self, node: ast.expr) -> Constant:
        self._steps += 1
        try:
            value: Constant = self.fold(node) if self._steps < self.max_steps else UNKNOWN
        except RecursionError:
            return UNKNOWN
        return UNKNOWN if _length(value) > _MAX_LENGTH else value

    def text(self, node: ast.expr) -> str:
        """A string as far as it is known, with `GAP` for each other part."""
        return as_text(self.evaluate(node))

    def fold(self, node: ast.expr) -> Constant:
        """One step of `evaluate`, which is what to call for a node's parts."""
        match node:
            case ast.Constant(value):
                return UNKNOWN if value is ... else value
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
                return -number
            case ast.Name(name):
                return self.variables.get(name, UNKNOWN)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return self.items(items)
            case ast.Dict(keys, values):
                return self._table(keys, values)
            case ast.JoinedStr(parts):
                return "".join(map(self.text, parts[:200]))
            case ast.FormattedValue(inner, conversion, None):
                value = self.evaluate(inner)
                return repr(value) if conversion == ord("r") and isinstance(value, str) else value
            case ast.BinOp(left, operator, right):
                return self._combine(self.evaluate(left), operator, self.evaluate(right))
            case ast.Subscript(owner, key):
                return self.subscript(self.evaluate(owner), self.evaluate(key))
            case ast.Call():
                return self.call(node)
            case ast.DictComp() | ast.ListComp() | ast.SetComp():
                return self._comprehension(node)
            case _:
                return UNKNOWN

    def items(self, items: list[ast.expr]) -> list[Constant]:
        values: list[Constant] = []
        for item in items:
            if isinstance(item, ast.Starred):
                more = self.evaluate(item.value)
                values += more if _is_collection(more) and len(values) < _MAX_LENGTH else [UNKNOWN]
            else:
                values.append(self.evaluate(item))
        return values

    def keywords(self, call: ast.Call) -> dict[Constant, Constant]:
        keys: list[ast.expr | None] = [ast.Constant(each.arg) if each.arg else None for each in call.keywords]
        return self._table(keys, [each.value for each in call.keywords])

    def assign(self, target: ast.expr, value: Constant) -> None:
        if isinstance(target, ast.Name):
            self.variables[target.id] = value
        elif isinstance(target, ast.Tuple):
            fits = type(value) is list and _length(value) == len(target.elts)
            for place, each in enumerate(target.elts):
                self.assign(each, self.subscript(value, place) if fits else UNKNOWN)

    def subscript(self, owner: Constant, key: Constant) -> Constant:
        is_key = type(key) is str and _is_table(owner) and key in owner
        is_place = type(key) is int and _is_list(owner) and 0 <= key < len(owner)
        return owner[key] if is_key or is_place else UNKNOWN

    def call(self, call: ast.Call) -> Constant:
        name = last_name(call.func)
        if name in _DEDENTS and call.args:
            return _DEDENTS[name](text) if isinstance(text := self.evaluate(call.args[0]), str) else UNKNOWN
        if isinstance(call.func, ast.Attribute):
            owner = self.evaluate(call.func.value)
            if not (isinstance(owner, str) or _is_collection(owner)):
                return UNKNOWN
            return self._method(owner, name, self.items(call.args), self.keywords(call))
        if name in ("list", "tuple", "set", "frozenset", "sorted") and call.args:
            return list(first) if _is_collection(first := self.evaluate(call.args[0])) else UNKNOWN
        if name == "dict":
            table: Constant = self.evaluate(call.args[0]) if call.args else {}
            return table | self.keywords(call) if _is_table(table) else UNKNOWN
        return UNKNOWN

    def fill(
        self, template: str, style: str, positional: list[Constant], named: Mapping[Constant, Constant]
    ) -> str:
        """`%` or, with the style `{`, `str.format`. A field with a width or the like becomes a gap."""
        remaining = iter(positional)
        room = _MAX_LENGTH

        def replacement(field: re.Match[str]) -> str:
            nonlocal room
            if field[0] in ("%%", "{{", "}}"):
                return field[0][0]
            name, has_format = field.groups()
            value = named.get(name, UNKNOWN) if name else next(remaining, UNKNOWN)
            if name and self.keeps_open_fields and (has_format or not isinstance(value, str | int | float)):
                text = field[0]
            else:
                text = GAP if has_format else as_text(value)
            room -= len(text)
            return text if room > 0 else GAP

        return _FIELDS[style].sub(replacement, template)

    def _table(self, keys: list[ast.expr | None], values: list[ast.expr]) -> dict[Constant, Constant]:
        """The key `UNKNOWN` says that there are others."""
        table: dict[Constant, Constant] = {}
        for key, value in zip(keys, map(self.evaluate, values), strict=True):
            if key is None:
                table |= value if _is_table(value) else {UNKNOWN: UNKNOWN}
            else:
                table[name if is_known_text(name := self.evaluate(key)) else UNKNOWN] = value
        return table

    def _comprehension(self, node: ast.DictComp | ast.ListComp | ast.SetComp) -> Constant:
        loop = node.generators[0]
        items = self.evaluate(loop.iter)
        if len(node.generators) > 1 or loop.ifs or not _is_collection(items) or len(items) > _MAX_LOOP:
            return UNKNOWN
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        if any(isinstance(each, ast.comprehension) for result in results for each in ast.walk(result)):
            return UNKNOWN
        rows: list[list[Constant]] = []
        for item in items:
            self.assign(loop.target, item)
            rows.append([self.evaluate(each) for each in results])
            if sum(map(_length, rows[-1])) > _MAX_LOOP:
                return UNKNOWN
        if isinstance(node, ast.DictComp):
            return {key if is_known_text(key) else UNKNOWN: value for key, value in rows}
        return [row[0] for row in rows]

    def _combine(self, left: Constant, operator: ast.operator, right: Constant) -> Constant:
        match operator:
            case ast.Add() | ast.BitOr() if _is_list(left):
                return left + (list(right) if _is_collection(right) else [UNKNOWN])
            case ast.BitOr() if _is_table(left):
                return left | (right if _is_table(right) else {UNKNOWN: UNKNOWN})
            case ast.Add() if isinstance(left, str) or isinstance(right, str):
                return as_text(left) + as_text(right)
            case ast.Mod() if isinstance(left, str):
                positional = right if _is_list(right) else [right]
                return self.fill(left, "%", positional, right if _is_table(right) else {})
            case _:
                return UNKNOWN

    def _method(
        self, owner: Constant, name: str, arguments: list[Constant], keywords: Mapping[Constant, Constant]
    ) -> Constant:
        match name, arguments:
            case "format", _ if isinstance(owner, str):
                return self.fill(owner, "{", arguments, keywords)
            case "join", [parts] if isinstance(owner, str) and _is_list(parts):
                is_short = len(owner) * len(parts) + sum(map(_length, parts)) < _MAX_LENGTH
                return owner.join(map(as_text, parts)) if is_short else UNKNOWN
            case "replace", [str(old), str(new)] if isinstance(owner, str):
                return owner.replace(old, new) if owner.count(old) * len(new) < _MAX_LENGTH else UNKNOWN
            case _, [] | [str()] if isinstance(owner, str) and name in _STRING_METHODS:
                try:
                    return getattr(owner, name)(*arguments)
                except (TypeError, ValueError):
                    return UNKNOWN
            case "get", [str(key), *default] if _is_table(owner) and (key in owner or UNKNOWN not in owner):
                return self.subscript(owner, key) if key in owner else next(iter(default), None)
            case "keys", [] if _is_table(owner):
                return list(owner)
            case "copy", [] if _is_collection(owner):
                return owner
            case _:
                return UNKNOWN


def as_text(value: Constant) -> str:
    is_small_number = isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**20)
    return str(value) if isinstance(value, str) or is_small_number else GAP


def is_known_text(value: Constant) -> bool:
    return isinstance(value, str) and GAP not in value


def _is_list(value: Constant) -> bool:
    return isinstance(value, list)


def _is_table(value: Constant) -> bool:
    return isinstance(value, dict)


def _is_collection(value: Constant) -> bool:
    return isinstance(value, list | dict)


def _length(value: Constant) -> int:
    return len(value) if isinstance(value, str) or _is_collection(value) else 0
