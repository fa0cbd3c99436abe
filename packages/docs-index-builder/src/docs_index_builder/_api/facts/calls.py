"""How a function or class is called, and whether that is certain."""

import re
from dataclasses import replace

from docs_index_builder._api.facts.completeness import has_plain_metaclass, is_interface
from docs_index_builder._api.facts.decorators import (
    decorators,
    has_decorator,
    keeps_class,
    keeps_signature,
    kind_of,
)
from docs_index_builder._api.facts.deprecations import (
    argument_deprecations,
    deprecated_ways,
    removed_arguments,
)
from docs_index_builder._api.facts.overview import is_assigned, subclasses
from docs_index_builder._api.facts.signatures import (
    constructors,
    field_signature,
    headers,
    is_bound,
    signature,
)
from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.resolving.nodes import Node, Unread
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._api.summaries.records import Trait
from docs_index_core.api import Call, Signature

_FIRST_PARAMETER = re.compile(r"[^(]*\((?:\s|#.*)*+\w*(?:self|cls|class|\*)")
_CHANGES_PARAMETERS = re.compile(r"kw_only|init ?=|\*\*", re.IGNORECASE)


def call_of(resolver: ApiResolver, node: Node, *, on_instance: bool) -> Call | None:
    if node.kind == "class":
        return _construction(resolver, node)
    if kind_of(node) not in ("function", "method"):
        return None
    bound = is_bound(node, on_instance=on_instance)
    signatures = tuple(signature(header, is_bound=bound) for header in headers(node))
    if node.binding.traits & Trait.REFUSES_KEYWORDS:
        signatures = tuple(replace(each, parameters=each.parameters[:-1]) for each in signatures)
    # A zope interface's method is written without `self`, as is one that a metaclass makes static.
    is_odd = bound and not _FIRST_PARAMETER.match(node.binding.text)
    return _call(resolver, node, signatures, _is_certain(resolver, node) and not is_odd)


def with_replacements(resolver: ApiResolver, callee: Node, call: Call, receiver: Node | None) -> Call:
    """Allows for what may run in the callee's place. `receiver` is a class that subclasses may stand for."""
    is_stand_in = receiver and (receiver.is_ambiguous or is_interface(resolver, receiver))
    if is_stand_in or (
        callee.name != "__init__"
        and is_assigned(resolver, callee.module.distribution, callee.name, to_module=not callee.owner)
    ):
        return replace(call, is_certain=False)
    if (heirs := subclasses(resolver, receiver) if receiver else []) is None:
        return replace(call, is_certain=False)
    members = (resolver.member(each, callee.name) for each in heirs)
    overrides = {each.path: each for each in members if isinstance(each, Node) and each.path != callee.path}
    for each in overrides.values():
        if not (other := call_of(resolver, each, on_instance=True)) or not other.is_certain:
            return replace(call, is_certain=False)
        call = replace(call, signatures=call.signatures + other.signatures)
    return call


def _call(resolver: ApiResolver, function: Node, signatures: tuple[Signature, ...], is_certain: bool) -> Call:
    deprecated = argument_deprecations(resolver, function)
    ways = tuple(deprecated_ways(resolver, function))
    return Call(signatures, is_certain, deprecated, removed_arguments(resolver, function), ways)


def _is_certain(resolver: ApiResolver, function: Node) -> bool:
    """Stubs often leave out what is deprecated or rare, so only source counts."""
    is_source = function.summary.file.endswith(".py")
    is_declared_only = function.binding.traits & (Trait.OVERLOADS_ONLY | Trait.TYPING_ONLY)
    if function.is_ambiguous or is_declared_only or not is_source:
        return False
    if function.owner and not keeps_class(resolver, function.owner):
        return False
    return all(keeps_signature(resolver, function, each) for each in decorators(function))


def _construction(resolver: ApiResolver, cls: Node) -> Call | None:
    if not (found := constructors(resolver, cls)):
        fields = field_signature(resolver, cls)
        return fields and Call((fields,), _is_plain_dataclass(resolver, cls))
    made_by = found[0]
    signatures = tuple(signature(header, is_bound=True) for header in headers(made_by))
    is_certain = not cls.is_ambiguous and _is_certain(resolver, made_by) and _is_sole(resolver, cls, made_by)
    return _call(resolver, made_by, signatures, is_certain)


def _is_sole(resolver: ApiResolver, cls: Node, made_by: Node) -> bool:
    """Whether nothing else takes the arguments: another constructor, a metaclass, or an unread base."""
    lineage = resolver.lineage(cls)
    if resolver.member(cls, "__new__") and resolver.member(cls, "__init__"):
        return False
    for each in lineage:
        if any(name.endswith(("Enum", "Flag")) for name in resolver.base_names(each)):
            return False
        if not has_plain_metaclass(resolver, each, "__call__") or not keeps_class(resolver, each):
            return False
        metaclass = resolver.metaclass(each)
        shapers = resolver.lineage(metaclass) if isinstance(metaclass, Node) else []
        shapers = [*shapers, each] if "__init_subclass__" in each.binding.members else shapers
        if any(map(_may_write_constructors, shapers)):
            return False
    for each in lineage:
        if made_by.owner and each.path == made_by.owner.path:
            return True
        if not _has_plain_bases(resolver, each):
            return False
    return False


def _may_write_constructors(cls: Node) -> bool:
    return bool(cls.summary.traits & Trait.REPLACES_INIT) or has_decorator(cls, "dataclass_transform")


def _has_plain_bases(resolver: ApiResolver, cls: Node) -> bool:
    """Whether each is read, or has no constructor."""
    return all(
        not base.is_ambiguous if isinstance(base, Node) else base and base.name in knowledge().empty_bases
        for base in resolver.bases(cls)
    )


def _is_plain_dataclass(resolver: ApiResolver, cls: Node) -> bool:
    """Whether it and all its bases are standard dataclasses whose public fields are their parameters."""
    for each in resolver.lineage(cls):
        makers = [resolver.named(decorator.callee, each) for decorator in decorators(each)]
        if makers != [Unread("dataclasses.dataclass")] or each.is_ambiguous:
            return False
        if not (has_plain_metaclass(resolver, each) and _has_plain_bases(resolver, each)):
            return False
        if _CHANGES_PARAMETERS.search(each.binding.decorators[0]):
            return False
        for name, (field, *_) in each.binding.members.items():
            is_conditional = field.traits & Trait.ALTERNATIVE and field.kind == "value"
            is_odd = name[0] == "_" or _CHANGES_PARAMETERS.search(field.text + field.annotation)
            if field.annotation and (is_conditional or is_odd):
                return False
            # A field with no value of its own takes its default from a base.
            if each is not cls and name in cls.binding.members:
                return False
    return "__new__" not in cls.binding.members and "__init__" not in cls.binding.members
