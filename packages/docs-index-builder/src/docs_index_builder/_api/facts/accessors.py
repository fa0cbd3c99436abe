"""Namespaces that hang on a class, such as pandas' `Series.str` and `Series.dt`."""

import ast

from docs_index_builder._api.facts.decorators import decorators
from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.resolving.constants import Constants
from docs_index_builder._api.resolving.nodes import Node
from docs_index_builder._api.resolving.resolver import Resolver
from docs_index_builder._api.summaries.source import parse_expression


def accessor_class(resolver: Resolver, member: Node) -> Node | None:
    """The `StringMethods` of `str = Accessor("str", StringMethods)`."""
    if member.kind != "value" or member.binding.text.partition("(")[0] not in knowledge().accessor_makers:
        return None
    arguments = getattr(parse_expression(member.binding.text), "args", ())
    found = (resolver.expression(each, member) for each in arguments)
    return next((each for each in found if isinstance(each, Node) and each.kind == "class"), None)


def delegated_members(resolver: Resolver, cls: Node) -> dict[str, Node]:
    """What `@delegate_names(delegate=Other, accessors=[...])` copies into a class or its bases."""
    members: dict[str, Node] = {}
    for each in reversed(resolver.lineage(cls)):
        for decorator in decorators(each):
            if decorator.name == "delegate_names" and isinstance(call := decorator.expression, ast.Call):
                named = Constants(resolver, each).keywords(call)
                source, names = named.get("delegate"), named.get("accessors")
                if isinstance(source, Node) and isinstance(names, list):
                    found = {
                        name: resolver.attribute(source, name) for name in names if isinstance(name, str)
                    }
                    members |= {name: node for name, node in found.items() if isinstance(node, Node)}
    return members
