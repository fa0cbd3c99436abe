"""Finds an object's docstring, also where a package copies it or fills it in on import."""

import ast
import inspect
import re
import sys

from docs_index_builder._api.facts.decorators import decorators
from docs_index_builder._api.facts.deprecations import namesake
from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.rendering.signatures import described
from docs_index_builder._api.resolving.choosing import twins
from docs_index_builder._api.resolving.constants import Constants
from docs_index_builder._api.resolving.nodes import Node, first_node
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._api.summaries.records import Binding
from docs_index_builder._api.summaries.source import parse_expression
from docs_index_core.syntax import Constant, dotted, string

_PLACEHOLDER = re.compile(r"\b[A-Z_]+_PLACEHOLDER\b")
_MAX_DOCSTRING = 200_000


class Docstrings:
    def __init__(self, resolver: ApiResolver) -> None:
        self._resolver = resolver

    def of(self, node: Node) -> str:
        """Its own, or else that of what it wraps or overrides."""

        def compute() -> str:
            if doc := self._own(node):
                return doc[:_MAX_DOCSTRING]
            source = self.wrapped(node) or self._delegate(node) or namesake(self._resolver, node)
            source = source or self._overridden(node) or self._own_class(node)
            return self.of(source) if source else ""

        return self._resolver.memo.answer(("doc", node.path, node.binding.line), compute, _literal(node))

    def wrapped(self, node: Node) -> Node | None:
        """The function in `name = wrap(function, ...)`."""
        call = (
            parse_expression(node.binding.text) if node.kind == "value" and "(" in node.binding.text else None
        )
        while isinstance(call, ast.Call) and call.args:
            found = (self._resolver.named_in_package(dotted(each), node) for each in call.args)
            if function := first_node(found, "function"):
                return function
            call = next((each for each in call.args if isinstance(each, ast.Call)), None)
        return None

    def _own(self, node: Node) -> str:
        literal = _literal(node)
        if node.kind == "module":
            return literal
        for twin in twins(node):
            assigned = twin.summary.attached_docs.get(twin.qualname)
            if members := twin.binding.members.get("__doc__"):
                assigned = assigned or members[-1].text
            # The assignment comes after the definition, and so can name it.
            after = Node(
                twin.module, twin.summary, binding=Binding("value", sys.maxsize, ""), owner=twin.owner
            )
            if assigned and (doc := self._text(parse_expression(assigned), after)):
                return doc
        if node.kind == "value" and not literal and (doc := self._passed(node) or _in_annotation(node)):
            return doc
        return self._decorated(node, literal) or self.from_documenting_module(node.top_level, node.qualname)

    def _passed(self, value: Node) -> str:
        """The text in `property(get, doc="...")`, or a triple-quoted argument of what makes a member."""
        text = value.binding.text
        is_spelled_out = value.owner and '"""' in text
        call = parse_expression(text) if is_spelled_out or "doc" in text else None
        if not isinstance(call, ast.Call):
            return ""
        named = (self._text(each.value, value) for each in call.keywords if each.arg == "doc")
        positional = (each for each in map(string, call.args[1:]) if is_spelled_out and "\n" in each)
        return next(named, "") or next(positional, "")

    def _decorated(self, node: Node, doc: str) -> str:
        constants = Constants(self._resolver, node, self.of)
        for decorator in reversed(decorators(node)):
            if decorator.name in knowledge().docstring_decorators and (call := decorator.call):
                parts = [self._part(each, node) for each in constants.items(call.args)]
                doc = "\n\n".join(inspect.cleandoc(each) for each in (doc, *parts) if each)
                if named := constants.keywords(call):
                    doc = constants.fill(doc, "%" if "%(" in doc else "{", [], named)
            elif "%(" in doc and (table := self._filler_table(decorator.callee, node)):
                doc = constants.fill(inspect.cleandoc(doc), "%", [], table)
        return _PLACEHOLDER.sub("", doc) if "PLACEHOLDER" in doc else doc

    def _filler_table(self, decorator: str, node: Node) -> dict[Constant, Constant] | None:
        """The table of a decorator that was made by `filler = make_filler(TABLE)`."""
        filler = first_node([self._resolver.named_in_package(decorator, node)], "value")
        if filler:  # It may be an alias.
            filler = first_node([self._resolver.named(filler.binding.text, filler)], "value") or filler
        arguments = getattr(parse_expression(filler.binding.text), "args", []) if filler else []
        tables = Constants(self._resolver, filler or node).items(arguments)
        return next((each for each in tables if isinstance(each, dict)), None)

    def _part(self, value: Constant, node: Node) -> str:
        if not isinstance(value, Node):
            return value if isinstance(value, str) and " " in value else ""
        # A class stands for its method of the same name.
        source = self._resolver.member(value, node.name) if value.kind == "class" and node.owner else None
        return self.of(source if isinstance(source, Node) else value)

    def _text(self, expression: ast.expr, at: Node) -> str:
        value = Constants(self._resolver, at, self.of).evaluate(expression)
        return value if isinstance(value, str) and any(map(str.isalpha, value)) else ""

    def from_documenting_module(self, package: str, qualname: str) -> str:
        def table() -> dict[str, tuple[Node, str]]:
            modules = filter(
                None, map(self._resolver.module, knowledge().documenting_modules.get(package, ()))
            )
            return {
                _without_module(self._resolver, name): (module, text)
                for module in modules
                for name, text in module.summary.attached_docs.items()
            }

        found = self._resolver.memo.answer(("documented", package), table, {}).get(qualname)
        return self._text(parse_expression(found[1]), found[0]) if found else ""

    def _delegate(self, node: Node) -> Node | None:
        """The method in `set_xticks = _axis_method_wrapper("xaxis", "set_ticks")`."""
        for twin in twins(node) if node.owner else ():
            if cls := knowledge().delegating_calls.get(twin.binding.text.partition("(")[0]):
                arguments = getattr(parse_expression(twin.binding.text), "args", None) or [None]
                return first_node([self._resolver.find(f"{cls}.{string(arguments[-1])}")], "function")
        return None

    def _own_class(self, node: Node) -> Node | None:
        """The class that was written for one object, as in `norm = norm_gen()` or `logger = Logger()`."""
        callee = node.binding.text.partition("(")[0].lower().lstrip("_")
        is_its_own = node.kind == "value" and not node.owner and callee.startswith(node.name.lower())
        return self._resolver.class_of_value(node) if is_its_own else None

    def _overridden(self, node: Node) -> Node | None:
        ancestors = self._resolver.lineage(node.owner)[1:] if node.owner and node.name != "__init__" else []
        members = (
            self._resolver.member(each, node.name) for each in ancestors if node.name in each.binding.members
        )
        return next((each for each in members if isinstance(each, Node) and self.of(each)), None)


def _literal(node: Node) -> str:
    if node.kind == "module":
        return next((each.doc for each in node.module.summaries if each.doc), "")
    if node.binding.doc:
        return node.binding.doc
    bindings = [each for twin in twins(node) for each in (twin.binding, *twin.binding.overloads)]
    if node.owner and node.kind == "value":  # It may be declared in the class, and described in `__init__`.
        bindings += node.owner.binding.members.get(node.name, ())
    return next((each.doc for each in bindings if each.doc), "")


def _in_annotation(value: Node) -> str:
    return next((text for lead, text in described(value.binding.annotation)[1] if not lead), "")


def _without_module(resolver: ApiResolver, name: str) -> str:
    parts = name.split(".")
    ends = (end for end in range(len(parts) - 1, 0, -1) if resolver.modules.providers(".".join(parts[:end])))
    return ".".join(parts[next(ends, 0) :])
