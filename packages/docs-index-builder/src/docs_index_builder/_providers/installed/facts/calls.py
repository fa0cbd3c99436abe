"""How a function or class is called, and whether that is certain."""

from docs_index_builder._providers.installed.facts.completeness import has_plain_metaclass
from docs_index_builder._providers.installed.facts.decorators import (
    decorators,
    keeps_class,
    keeps_signature,
    kind_of,
)
from docs_index_builder._providers.installed.facts.deprecations import argument_deprecations
from docs_index_builder._providers.installed.facts.signatures import (
    constructors,
    field_signature,
    headers,
    is_bound,
    signature,
)
from docs_index_builder._providers.installed.knowledge import knowledge
from docs_index_builder._providers.installed.resolving.nodes import Node
from docs_index_builder._providers.installed.resolving.resolver import Resolver
from docs_index_builder._providers.installed.summaries.records import Trait
from docs_index_core.api import Call


def call_of(resolver: Resolver, node: Node, *, on_instance: bool) -> Call | None:
    if node.kind == "class":
        return _construction(resolver, node)
    if kind_of(node) not in ("function", "method"):
        return None
    bound = is_bound(node, on_instance=on_instance)
    signatures = tuple(signature(header, is_bound=bound) for header in headers(node))
    return Call(signatures, _is_certain(resolver, node), argument_deprecations(resolver, node))


def _is_certain(resolver: Resolver, function: Node) -> bool:
    """Stubs often leave out what is deprecated or rare, so only source counts."""
    is_source = function.summary.file.endswith(".py")
    is_declared_only = function.binding.traits & (Trait.OVERLOADS_ONLY | Trait.TYPING_ONLY)
    if function.is_ambiguous or is_declared_only or not is_source:
        return False
    if function.owner and not keeps_class(resolver, function.owner):
        return False
    return all(keeps_signature(resolver, function, each) for each in decorators(function))


def _construction(resolver: Resolver, cls: Node) -> Call | None:
    if not (found := constructors(resolver, cls)):
        fields = field_signature(resolver, cls)
        return fields and Call((fields,), is_certain=False)
    made_by = found[0]
    signatures = tuple(signature(header, is_bound=True) for header in headers(made_by))
    is_certain = not cls.is_ambiguous and _is_certain(resolver, made_by) and _is_sole(resolver, cls, made_by)
    return Call(signatures, is_certain, argument_deprecations(resolver, made_by))


def _is_sole(resolver: Resolver, cls: Node, made_by: Node) -> bool:
    """Whether nothing else takes the arguments: another constructor, a metaclass, or an unread base."""
    lineage = resolver.lineage(cls)
    if resolver.member(cls, "__new__") and resolver.member(cls, "__init__"):
        return False
    for each in lineage:
        shapes_subclasses = (
            "__init_subclass__" in each.binding.members and each.binding.traits & Trait.MAKES_NAMES
        )
        if shapes_subclasses or not has_plain_metaclass(resolver, each) or not keeps_class(resolver, each):
            return False
    for each in lineage:
        if made_by.owner and each.path == made_by.owner.path:
            return True
        for base in resolver.bases(each):
            is_plain = (
                not base.is_ambiguous
                if isinstance(base, Node)
                else base and base.name in knowledge().empty_bases
            )
            if not is_plain:
                return False
    return False
