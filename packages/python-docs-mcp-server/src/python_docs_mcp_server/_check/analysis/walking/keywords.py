"""Keywords that reach a library through `**`: from a dictionary, or from the code's own function."""

import ast
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from docs_index_core.syntax import Function, last_name, string

from ..flow import Flow, TryBlock
from ..records.arguments import given_to
from ..records.uses import position_of
from ..records.values import UserFunction, Value
from ..records.versions import VersionSet
from ..resolving.resolver import Resolver
from ..scopes import Variables

_MAX_ARGUMENTS = 50
"""Each use repeats the work on a dictionary or a forwarding call, so larger ones are not followed."""
# options.pop(...), del options[...]
_REMOVAL = re.compile(r"\b(\w++)\.(?:pop|popitem|clear)\(|\bdel +(\w++)\[")


@dataclass(frozen=True, slots=True)
class _Site:
    call: ast.Call
    function: Value
    reachable: VersionSet
    try_blocks: tuple[TryBlock, ...]


class _Stored(NamedTuple):
    """`options["name"] = value`."""

    name: str
    value: ast.expr
    reachable: VersionSet
    layers: tuple[Variables, ...]
    """Those of its scope at that point, which tell the branches that it is in."""


class UnpackedKeywords:
    def __init__(self, flow: Flow, resolver: Resolver) -> None:
        self._flow = flow
        self._resolver = resolver
        self._callers: defaultdict[Function, list[_Site]] = defaultdict(list)
        self._forwards: dict[Function, _Site] = {}
        """The call to which a function hands its own `**keywords`."""
        self._stored: defaultdict[ast.AST | None, list[_Stored]] = defaultdict(list)
        """By the expression that made the dictionary."""

    def note_stored(self, target: ast.Subscript, value: ast.expr) -> None:
        flow, dictionary = self._flow, self._flow.seen.origins.get(target.value)
        is_plain = isinstance(dictionary, ast.Dict) or last_name(dictionary) == "dict"
        if is_plain and (name := string(target.slice)) and len(self._stored[dictionary]) < _MAX_ARGUMENTS:
            self._stored[dictionary].append(_Stored(name, value, flow.reachable, tuple(flow.scope.layers)))

    def note_caller(self, call: ast.Call, function: UserFunction) -> None:
        self._flow.seen.calls[function.node].append(call)
        if self._flow.try_blocks:
            self._flow.tried_calls.add(call)
        if call.keywords and function.node.args.kwarg and not function.node.decorator_list:
            self._callers[function.node].append(self._site(call, function))
        for parameter, given in given_to(function.node, call).items():
            if isinstance(given, ast.Name) and parameter in self._shrinking:
                self._shrinking.add(given.id)

    def spelt_out(self, call: ast.Call, function: Value) -> ast.Call:
        """The call with the keywords that its `**` is known to give. It may give more."""
        known: list[ast.keyword] = []
        for unpacked in (keyword for keyword in call.keywords if keyword.arg is None):
            variable = last_name(unpacked.value)
            items = _items(self._flow.seen.origins.get(unpacked.value, unpacked.value))
            items += ((each.name, each.value) for each in self._stored_in(unpacked) if self._has_run(each))
            if items and variable not in self._shrinking:
                known += (ast.copy_location(ast.keyword(*item), unpacked) for item in dict(items).items())
            around = self._flow.parents[-1] if self._flow.parents else None
            is_unconditional = len(self._flow.scope.layers) == 1
            if (
                is_unconditional
                and isinstance(around, Function)
                and variable
                and _kwarg_of(around) == variable
            ):
                self._forwards[around] = self._site(call, function)
        return _with_keywords(call, known) if known else call

    def check_optional(self, call: ast.Call, function: Value) -> None:
        """Holds to the function each key that was stored under an `if`, and so may be passed."""
        flow, layers = self._flow, self._flow.scope.layers
        for unpacked in call.keywords:
            for stored in self._stored_in(unpacked):
                is_in_closed_branch = (
                    len(stored.layers) > len(layers) and stored.layers[len(layers) - 1] is layers[-1]
                )
                if not is_in_closed_branch or last_name(unpacked.value) in self._shrinking:
                    continue
                keyword = ast.copy_location(ast.keyword(stored.name, stored.value), unpacked)
                earlier = len(flow.seen.uses)
                with flow.only_on(stored.reachable):
                    self._resolver.call(_with_keywords(call, [keyword]), function)
                new = [use for use in flow.seen.uses[earlier:] if use.position == position_of(keyword)]
                flow.seen.uses[earlier:] = [
                    replace(use, excuse="It is passed only sometimes.") for use in new
                ]

    def _stored_in(self, keyword: ast.keyword) -> list[_Stored]:
        return [] if keyword.arg else self._stored.get(self._flow.seen.origins.get(keyword.value), [])

    def _has_run(self, stored: _Stored) -> bool:
        """Whether the branch that it was stored in is still open."""
        return any(layer is stored.layers[-1] for layer in self._flow.scope.layers)

    def check_forwarded(self) -> None:
        """Once every function has been read: holds what their callers pass to where it ends up."""
        for definition, callers in self._callers.items():
            inner = self._forwards.get(definition)
            if inner is None or not _reads_kwarg_once(definition):
                continue
            if len(inner.call.args) + len(inner.call.keywords) > _MAX_ARGUMENTS:
                continue
            own = {each.arg for each in (*definition.args.args, *definition.args.kwonlyargs)}
            for outer in callers:
                passed_on = [each for each in outer.call.keywords if each.arg and each.arg not in own]
                with self._flow.at(outer.reachable & inner.reachable, outer.try_blocks + inner.try_blocks):
                    self._resolver.call(_with_keywords(inner.call, passed_on), inner.function)

    def _site(self, call: ast.Call, function: Value) -> _Site:
        return _Site(call, function, self._flow.reachable, self._flow.try_blocks)

    @cached_property
    def _shrinking(self) -> set[str]:
        """The variables from which the code removes items, anywhere, or has a helper remove them."""
        return {name for names in _REMOVAL.findall(self._flow.parsed.text) for name in names}


def _kwarg_of(function: Function) -> str:
    return function.args.kwarg.arg if function.args.kwarg else ""


def _reads_kwarg_once(function: Function) -> bool:
    """Any other use may take keywords out."""
    names = (node.id for node in ast.walk(function) if isinstance(node, ast.Name))
    return sum(name == _kwarg_of(function) for name in names) == 1


def _items(dictionary: ast.expr) -> list[tuple[str, ast.expr]]:
    match dictionary:
        case ast.Dict(keys, values):
            pairs = zip(keys[:_MAX_ARGUMENTS], values, strict=False)
            return [
                (key.value, value)
                for key, value in pairs
                if isinstance(key, ast.Constant) and isinstance(key.value, str)
            ]
        case ast.Call(ast.Name("dict"), _, keywords):
            return [(keyword.arg, keyword.value) for keyword in keywords[:_MAX_ARGUMENTS] if keyword.arg]
        case _:
            return []


def _with_keywords(call: ast.Call, keywords: list[ast.keyword]) -> ast.Call:
    return ast.copy_location(ast.Call(call.func, call.args, [*call.keywords, *keywords]), call)
