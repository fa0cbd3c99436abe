"""Turns the header of a function into a `Signature`, and finds the one that constructs a class."""

import ast
import re
from functools import lru_cache

from docs_index_builder._api.facts.decorators import decorators, has_decorator
from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.resolving.choosing import twins
from docs_index_builder._api.resolving.memo import remembered
from docs_index_builder._api.resolving.nodes import Node
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._api.summaries.records import Trait
from docs_index_builder._api.summaries.source import parse_header
from docs_index_core.api import ApiParameter, ParameterKind, Signature
from docs_index_core.syntax import Function, parameters

_FIELD_BASES = {"NamedTuple", "TypedDict"}
_FIELD_CALL = re.compile(r"(?:\w+\.)*(?:[Ff]ield|ib|attrib)\(")


@lru_cache(64)  # A call and its result ask for the same overloads, one after the other.
def signature(header: str, *, is_bound: bool = False) -> Signature:
    """`is_bound` leaves out the first parameter."""
    function = parse_header(header)
    if not isinstance(function, Function):
        return Signature((ApiParameter("args", "*args"), ApiParameter("kwargs", "**kwargs")))
    lines = header.encode().split(b"\n")

    def text(node: ast.expr | None) -> str:
        if node is None:
            return ""
        if node.lineno != node.end_lineno:
            return ast.unparse(node)
        return lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode(errors="replace")

    def parameter(argument: ast.arg, kind: ParameterKind, default: ast.expr | None = None) -> ApiParameter:
        return ApiParameter(argument.arg, kind, text(default) or None, text(argument.annotation))

    arguments, named = function.args, parameters(function)
    positional_only = len(arguments.posonlyargs)
    positional = positional_only + len(arguments.args)
    found = [
        parameter(argument, "positional-only" if place < positional_only else "positional", default)
        for place, (argument, default) in enumerate(named[:positional])
    ][is_bound:]
    found += [parameter(arguments.vararg, "*args")] if arguments.vararg else []
    found += [parameter(argument, "keyword-only", default) for argument, default in named[positional:]]
    found += [parameter(arguments.kwarg, "**kwargs")] if arguments.kwarg else []
    return Signature(tuple(found), text(function.returns))


def headers(node: Node) -> list[str]:
    """The implementation's if there is one, else each overload's."""
    is_declared_only = node.binding.traits & Trait.OVERLOADS_ONLY
    return [each.text for each in (node.binding.overloads if is_declared_only else [node.binding])]


def is_bound(function: Node, *, on_instance: bool) -> bool:
    """Whether Python supplies the first argument."""
    return has_decorator(function, "classmethod") or (
        on_instance and not has_decorator(function, "staticmethod")
    )


def constructors(resolver: ApiResolver, cls: Node) -> list[Node]:
    """The nearest class's `__init__` and `__new__`, unless a class before it makes one from its fields."""
    declared: list[Node] = []
    for each in resolver.lineage(cls):
        defined = (
            resolver.member(each, name)
            for name in ("__init__", "__new__", "__cinit__")
            if any(name in twin.binding.members for twin in twins(each))
        )
        functions = [method for method in defined if isinstance(method, Node) and method.kind == "function"]
        if functions and not each.summary.is_stub and all(one.summary.is_stub for one in functions):
            declared = declared or functions  # A stub may only be narrowing the types of an inherited one.
        elif functions or _is_decorated_for_fields(each):
            return functions
    return declared


def field_signature(resolver: ApiResolver, cls: Node) -> Signature | None:
    """The constructor of a dataclass, named tuple or model: its annotated attributes."""
    declared = [_own_fields(resolver, each) for each in reversed(resolver.lineage(cls))]
    if not any(makes_fields for makes_fields, _ in declared):
        return None
    fields = {each.name: each for _, own in declared for each in own}
    return Signature(tuple(fields.values())) if fields else None


@remembered(in_loop=(False, []))
def _own_fields(resolver: ApiResolver, cls: Node) -> tuple[bool, list[ApiParameter]]:
    """Whether the class and its heirs are made from their fields, and those in its own body."""
    fields: list[ApiParameter] = []
    for name, (binding, *_) in cls.binding.members.items():
        if binding.kind != "value" or name[0] == "_":
            continue
        is_call = _FIELD_CALL.match(binding.text)
        is_left_out = "ClassVar" in binding.annotation or "init=False" in binding.text
        if (binding.annotation or is_call) and not is_left_out:
            default = "..." if is_call else binding.text or None
            fields.append(ApiParameter(name, "positional", default, binding.annotation))
    return _has_fields(resolver, cls), fields


@remembered(in_loop=False)
def is_record(resolver: ApiResolver, cls: Node) -> bool:
    """Whether its body has annotated fields and nothing else, as a `TypedDict`'s has."""
    bindings = [each[0] for name, each in cls.binding.members.items() if name[0] != "_"]
    is_plain = all(each.kind == "value" and each.annotation for each in bindings)
    return bool(bindings) and is_plain and not cls.summary.is_stub


def _is_decorated_for_fields(cls: Node) -> bool:
    makers = knowledge().field_decorators
    return any(each.name in makers and "init=False" not in each.text for each in decorators(cls))


def _has_fields(resolver: ApiResolver, cls: Node) -> bool:
    makers = [cls, resolver.metaclass(cls)]
    return (
        _is_decorated_for_fields(cls)
        or not _FIELD_BASES.isdisjoint(resolver.base_names(cls))
        or any(isinstance(each, Node) and has_decorator(each, "dataclass_transform") for each in makers)
    )
