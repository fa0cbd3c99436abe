"""Namespaces that hang on a class, such as pandas' `Series.str` and `Series.dt`."""

from docs_index_builder._api.facts.decorators import decorators
from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.resolving.constants import Constants
from docs_index_builder._api.resolving.nodes import Node, first_node
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._api.summaries.source import parse_expression
from docs_index_core.syntax import dotted


def accessor_class(resolver: ApiResolver, member: Node) -> Node | None:
    """The `StringMethods` of `str = Accessor("str", StringMethods)`."""
    if member.kind != "value" or member.binding.text.partition("(")[0] not in knowledge().accessor_makers:
        return None
    arguments = getattr(parse_expression(member.binding.text), "args", ())
    return first_node((resolver.named(dotted(each), member) for each in arguments), "class")


def delegated_members(resolver: ApiResolver, cls: Node) -> dict[str, Node]:
    """What `@delegate_names(delegate=Other, accessors=[...])` copies into a class or its bases."""
    members: dict[str, Node] = {}
    for each in reversed(resolver.lineage(cls)):
        for decorator in decorators(each):
            if decorator.name == "delegate_names" and decorator.call:
                named = Constants(resolver, each).keywords(decorator.call)
                source, names = named.get("delegate"), named.get("accessors")
                if isinstance(source, Node) and isinstance(names, list):
                    found = ((one, resolver.attribute(source, one)) for one in names if isinstance(one, str))
                    members |= {name: node for name, node in found if isinstance(node, Node)}
    return members
