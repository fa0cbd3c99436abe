"""Annotations: where they are evaluated, and what they say of a value."""

import ast
import re

from docs_index_core.syntax import features, last_name

from ..flow import Flow
from ..records.values import StdlibValue, Value
from ..records.versions import ASSUMPTIONS, NO_VERSIONS, VersionSet
from ..resolving.resolver import Resolver
from ..resolving.stdlib_resolver import iterable_of
from .expressions import Expressions

_TRANSPARENT = ("Optional", "Final", "ClassVar", "Annotated")
_OF_ONE_ITEM = frozenset({
    "list", "set", "frozenset", "deque", "List", "Set", "FrozenSet", "Deque",
    "Iterable", "Iterator", "Generator", "Collection", "Sequence",
})  # fmt: skip
_QUOTED_CLASS = re.compile(r"(\w+(?:\.\w+){0,5})(?:\[[^|]*\])?(?: *\| *None)?")
_OLD_GENERICS = {"List": "list", "Dict": "dict", "Set": "set", "FrozenSet": "frozenset", "Tuple": "tuple"}
_WITH_EFFECTS = (ast.NamedExpr, ast.Await, ast.Yield, ast.YieldFrom)


class Annotations:
    def __init__(self, flow: Flow, resolver: Resolver, expressions: Expressions) -> None:
        self._flow = flow
        self._resolver = resolver
        self._expressions = expressions
        self._evaluated = flow.stdlib.before(features.FORWARD_ANNOTATION.added) | ASSUMPTIONS
        self._unbound: list[tuple[ast.Name, VersionSet]] = []
        self._imported_for_type_checkers: list[tuple[ast.Name, VersionSet]] = []

    def check(self, node: ast.expr, versions: VersionSet) -> None:
        """Checks an annotation on those of `versions` that evaluate it."""
        flow = self._flow
        if isinstance(node, ast.Starred):
            flow.note_syntax(features.STARRED_ANNOTATION, node)
            node = node.value
        parts = _parts_of(node)
        for part in parts:
            if isinstance(part, _WITH_EFFECTS):
                flow.note_syntax(features.EFFECT_IN_ANNOTATION, part)
                flow.seen.needs_compiler = True
        if flow.seen.postpones_annotations or not versions & flow.reachable:
            return
        with flow.only_on(versions & self._evaluated):
            self._expressions.evaluate(node)
            flow.notify("annotation", node)
            for name in (part for part in parts if isinstance(part, ast.Name) and not flow.try_blocks):
                if flow.scope.find(name.id) is None:
                    self._unbound.append((name, flow.reachable))
                elif name.id in flow.bound_for_type_checkers:
                    self._imported_for_type_checkers.append((name, flow.reachable))

    def report_unbound(self, defined_later: set[str]) -> None:
        """Once the whole file has been read: the names that are not there when an annotation needs them."""
        flow = self._flow
        suspects = [
            *((features.FORWARD_ANNOTATION, *each) for each in self._unbound if each[0].id in defined_later),
            *(
                (features.TYPE_CHECKING_ANNOTATION, *each)
                for each in self._imported_for_type_checkers
                if each[0].id not in flow.seen.provided
            ),
        ]
        for feature, name, reachable in suspects:
            is_provided = name.id in flow.volatile or name.id in flow.parsed.type_parameters
            builtin = flow.stdlib.lookup(name.id)
            is_builtin = builtin and builtin.life.present and builtin.symbol.kind != "module"
            if not (is_provided or is_builtin or self._resolver.has_star_imports):
                flow.note_syntax(feature, name, reachable)

    def declared(self, node: ast.expr) -> Value:
        """A value of the type that an annotation declares."""
        while True:
            match node:
                case ast.BinOp(left, ast.BitOr(), ast.Constant(None)) | ast.BinOp(
                    ast.Constant(None), ast.BitOr(), left
                ):
                    node = left
                case ast.Subscript(generic, index) if last_name(generic) in _TRANSPARENT:
                    node = _first(index)
                case ast.Subscript(generic, index) if last_name(generic) in _OF_ONE_ITEM:
                    container = self.declared(generic)
                    like = container if isinstance(container, StdlibValue) else None
                    return iterable_of(self.declared(_first(index)), like=like)
                case ast.Subscript(generic):
                    node = generic
                case ast.Constant(str(text)) if name := _QUOTED_CLASS.fullmatch(text[:200]):
                    first, *attributes = name[1].split(".")
                    quoted, node = node, ast.copy_location(ast.Name(first), node)
                    for attribute in attributes:
                        node = ast.copy_location(ast.Attribute(node, attribute), quoted)
                case ast.Name() | ast.Attribute():
                    return self._instance_of(node)
                case _:
                    return None

    def _instance_of(self, node: ast.expr) -> Value:
        class_ = self._flow.seen.values.get(node) or self._expressions.evaluate_in(NO_VERSIONS, node)
        if isinstance(class_, StdlibValue) and (
            builtin := _OLD_GENERICS.get(class_.name.removeprefix("typing."))
        ):
            class_ = StdlibValue(builtin)
        return self._resolver.declared(class_)


def _first(index: ast.expr) -> ast.expr:
    return index.elts[0] if isinstance(index, ast.Tuple) and index.elts else index


def _parts_of(annotation: ast.expr) -> list[ast.expr]:
    """What evaluating it surely evaluates, inside its attributes, subscripts, operators and lists."""
    parts: list[ast.expr] = []
    pending = [annotation]
    while pending:
        match node := pending.pop():
            case ast.Name():
                parts.append(node)
            case ast.Attribute(owner):
                pending.append(owner)
            case ast.Subscript(first, second) | ast.BinOp(first, _, second):
                pending += (first, second)
            case ast.Tuple(items) | ast.List(items):
                pending += items
            case _:
                parts.append(node)
    return parts
