"""What a definition's decorators do to it."""

import ast
import re
from typing import NamedTuple

from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.resolving.nodes import Node
from docs_index_builder._api.resolving.resolver import Resolver
from docs_index_builder._api.summaries.records import Trait
from docs_index_builder._api.summaries.source import parse_expression
from docs_index_core.api import ObjectKind

_NAME = re.compile(r"(?:\w+\.)*(\w*)")


class Decorator(NamedTuple):
    name: str
    """The last part of its name, as written."""
    text: str

    @property
    def expression(self) -> ast.expr:
        return parse_expression(self.text)


def decorators(node: Node) -> list[Decorator]:
    return [Decorator(found[1], text) for text in node.binding.decorators if (found := _NAME.match(text))]


def has_decorator(node: Node, *names: str) -> bool:
    return any(each.name in names for each in decorators(node))


def makes_property(name: str) -> bool:
    return "property" in name.lower() or name in knowledge().property_decorators


def kind_of(node: Node) -> ObjectKind:
    kind = node.kind
    if kind == "value":
        callee, is_call, _ = node.binding.text.partition("(")
        return "property" if node.owner and is_call and makes_property(callee) else "attribute"
    if kind != "function" or not node.owner:
        return kind
    return "property" if any(makes_property(each.name) for each in decorators(node)) else "method"


def keeps_signature(resolver: Resolver, node: Node, decorator: Decorator) -> bool:
    known = knowledge()
    if decorator.name in known.wrapping_decorators or decorator.name in known.argument_decorators:
        return True
    return decorator.name in known.transparent_decorators or bool(_traits(resolver, node, decorator))


def keeps_result(resolver: Resolver, node: Node, decorator: Decorator) -> bool:
    known = knowledge()
    if decorator.name in known.transparent_decorators or decorator.name in known.argument_decorators:
        return True
    if makes_property(decorator.name) or "deprecat" in decorator.name or "removed" in decorator.name:
        return True
    return bool(_traits(resolver, node, decorator) & Trait.RETURNS_ARGUMENT)


def keeps_class(resolver: Resolver, cls: Node) -> bool:
    """Whether the class comes out of its decorators with its methods, and no names that no source spells."""
    known = knowledge()
    for decorator in decorators(cls):
        if (
            decorator.name not in known.transparent_decorators
            and decorator.name not in known.field_decorators
        ):
            traits = _traits(resolver, cls, decorator)
            if not traits & Trait.RETURNS_ARGUMENT or traits & Trait.SETS_ATTRIBUTES:
                return False
    return True


def _traits(resolver: Resolver, node: Node, decorator: Decorator) -> int:
    """Those of the decorator's function and module, if its source shows it to keep a signature, else none."""
    expression = decorator.expression
    is_called = isinstance(expression, ast.Call)
    found = resolver.expression(expression.func if isinstance(expression, ast.Call) else expression, node)
    if isinstance(found, Node) and found.kind == "class" and is_called:
        found, is_called = resolver.member(found, "__call__"), False
    if not isinstance(found, Node) or found.kind != "function":
        return 0
    needed = Trait.DECORATOR_FACTORY if is_called else Trait.DECORATOR
    traits = found.binding.traits
    return traits | (found.summary.traits & Trait.SETS_ATTRIBUTES) if traits & needed else 0
