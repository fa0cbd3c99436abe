"""What a definition's decorators do to it."""

import ast
import re
from typing import NamedTuple

from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.resolving.nodes import Node, first_node
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._api.summaries.records import Trait
from docs_index_builder._api.summaries.source import callee_of, parse_expression
from docs_index_core.api import ObjectKind
from docs_index_core.syntax import dotted

_NAME = re.compile(r"(?:\w+\.)*(\w*)")
_SAME_TYPE = re.compile(r"\(\s*\w+: (\w+),?\s*\) -> \1:")
_MAKES_SAME_TYPE = re.compile(r"-> [\w.]*Callable\[\[(\w+)\], \1\]:")


class Decorator(NamedTuple):
    name: str
    """The last part of its name, as written."""
    text: str

    @property
    def callee(self) -> str:
        expression = parse_expression(self.text)
        return callee_of(expression) or dotted(expression)

    @property
    def call(self) -> ast.Call | None:
        expression = parse_expression(self.text)
        return expression if isinstance(expression, ast.Call) else None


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


def keeps_signature(resolver: ApiResolver, node: Node, decorator: Decorator) -> bool:
    known = knowledge()
    if rule := known.argument_decorators.get(decorator.name):
        return rule.needs in decorator.text
    if decorator.name in known.wrapping_decorators:
        return True
    return decorator.name in known.transparent_decorators or bool(_traits(resolver, node, decorator))


def keeps_result(resolver: ApiResolver, node: Node, decorator: Decorator) -> bool:
    known = knowledge()
    if decorator.name in known.transparent_decorators or decorator.name in known.argument_decorators:
        return True
    if makes_property(decorator.name) or "deprecat" in decorator.name or "removed" in decorator.name:
        return True
    return bool(_traits(resolver, node, decorator) & Trait.RETURNS_ARGUMENT) or _keeps_type(
        resolver, node, decorator
    )


def _keeps_type(resolver: ApiResolver, node: Node, decorator: Decorator) -> bool:
    """Whether it is annotated as `(function: F) -> F`, or as a factory of that."""
    found = first_node([resolver.named_in_package(decorator.callee, node)], "function")
    same = found and (_MAKES_SAME_TYPE if decorator.call else _SAME_TYPE).search(found.binding.text)
    variable = found and same and first_node([resolver.named(same[1], found)], "value")
    return bool(variable and "TypeVar(" in variable.binding.text)


def keeps_class(resolver: ApiResolver, cls: Node) -> bool:
    """Whether the class comes out of its decorators with its methods, and no names that no source spells."""
    harmless = knowledge().transparent_decorators | knowledge().field_decorators
    traits = (_traits(resolver, cls, each) for each in decorators(cls) if each.name not in harmless)
    return all(each & Trait.RETURNS_ARGUMENT and not each & Trait.SETS_ATTRIBUTES for each in traits)


def _traits(resolver: ApiResolver, node: Node, decorator: Decorator) -> int:
    """Those of the decorator's function and module, if its source shows it to keep a signature, else none."""
    found, is_called = resolver.named(decorator.callee, node), decorator.call is not None
    if isinstance(found, Node) and found.kind == "class" and is_called:
        found, is_called = resolver.member(found, "__call__"), False
    if not isinstance(found, Node) or found.kind != "function":
        return 0
    needed = Trait.DECORATOR_FACTORY if is_called else Trait.DECORATOR
    traits = found.binding.traits
    return traits | (found.summary.traits & Trait.SETS_ATTRIBUTES) if traits & needed else 0
