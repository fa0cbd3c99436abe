"""Keywords that reach a library through `**`: from a dictionary, or from the code's own function."""

import ast
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from docs_index_core.syntax import Function, last_name

from ..flow import Flow, TryBlock
from ..records.values import UserFunction, Value
from ..records.versions import VersionSet
from ..resolving.resolver import Resolver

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


class UnpackedKeywords:
    def __init__(self, flow: Flow, resolver: Resolver) -> None:
        self._flow = flow
        self._resolver = resolver
        self._callers: defaultdict[Function, list[_Site]] = defaultdict(list)
        self._forwards: dict[Function, _Site] = {}
        """The call to which a function hands its own `**keywords`."""

    def note_caller(self, call: ast.Call, function: UserFunction) -> None:
        self._flow.seen.calls[function.node].append(call)
        if call.keywords and function.node.args.kwarg and not function.node.decorator_list:
            self._callers[function.node].append(self._site(call, function))

    def spelt_out(self, call: ast.Call, function: Value) -> ast.Call:
        """The call with the keywords that its `**` is known to give. It may give more."""
        known: list[ast.keyword] = []
        for unpacked in (keyword for keyword in call.keywords if keyword.arg is None):
            variable = last_name(unpacked.value)
            items = _items(self._flow.seen.origins.get(unpacked.value, unpacked.value))
            if items and variable not in self._shrinking:
                known += (ast.copy_location(ast.keyword(*item), unpacked) for item in items)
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
        """The variables from which the code removes items, anywhere."""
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
