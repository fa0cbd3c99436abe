"""The class of what a call returns or an attribute holds, as far as plain annotations say."""

import ast
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from docs_index_builder._api.facts.accessors import accessor_class
from docs_index_builder._api.facts.completeness import has_plain_metaclass
from docs_index_builder._api.facts.decorators import decorators, has_decorator, keeps_result, kind_of
from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.resolving.choosing import twins
from docs_index_builder._api.resolving.nodes import Node, first_node
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._api.summaries.records import Binding, Trait
from docs_index_builder._api.summaries.source import callee_of, parse_expression, parse_header
from docs_index_core.syntax import Function, dotted, last_name, string

_MAX_ALIASES = 8
_MAX_ALTERNATIVES = 4
_YIELDS = re.compile(r"(?:Async)?(?:Iterator|Generator|Iterable)")


class Typed(NamedTuple):
    cls: Node
    is_exact: bool = False
    is_class: bool = False
    """The class itself or a subclass, as in `type[Model]`, and not an instance."""
    alternatives: tuple[Node, ...] = ()


Result = Typed | list[Typed | None] | None
"""A list stands for a tuple of a fixed length."""


def typed_twin(function: Node) -> Node:
    """Its definition in a stub, if there is one."""
    return first_node((each for each in twins(function) if each.summary.is_stub), "function") or function


def overloads_of(function: Node) -> Sequence[Binding]:
    known = knowledge().results.get(f"{function.top_level}.{function.qualname}", ())
    return [Binding("function", 1, f"def _{each}:") for each in known] or typed_twin(
        function
    ).binding.overloads


class Types:
    """`receiver` is what `Self` means."""

    def __init__(self, resolver: ApiResolver, receiver: Typed | None) -> None:
        self._resolver = resolver
        self._receiver = receiver

    def result(self, callee: Node, *, awaited: bool = False) -> Result:
        if callee.kind == "class":
            return None if awaited else self._constructed(callee)
        if callee.kind != "function":
            return None
        overloads = overloads_of(callee) or [typed_twin(callee).binding]
        # As with `X | None`, code that uses a result takes it not to be None.
        useful = (each for each in overloads if not re.search(r"-> None:[^)]*$", each.text))
        return _united(self.returned(callee, each, awaited=awaited) for each in useful)

    def entered(self, callee: Node) -> Result:
        """The `T` of a `@contextmanager` function that is said to return `Iterator[T]`."""
        at = typed_twin(callee)
        returns = getattr(parse_header(at.binding.text), "returns", None)
        returns = parse_expression(string(returns)) if string(returns) else returns
        if not isinstance(returns, ast.Subscript) or at.binding.overloads:
            return None
        is_manager = has_decorator(callee, *knowledge().wrapping_decorators)
        if last_name(returns).endswith("ContextManager") or (
            is_manager and _YIELDS.fullmatch(last_name(returns))
        ):
            return self._annotated(getattr(returns.slice, "elts", [returns.slice])[0], at)
        return None

    def returned(self, callee: Node, overload: Binding, *, awaited: bool = False) -> Result:
        function, at = parse_header(overload.text), typed_twin(callee)
        if not isinstance(function, Function) or isinstance(function, ast.AsyncFunctionDef) != awaited:
            return None
        if not all(keeps_result(self._resolver, callee, each) for each in decorators(callee)):
            return None
        name = f"{callee.top_level}.{callee.qualname}"
        if not knowledge().misannotated.isdisjoint((name, name.rpartition(".")[0])):
            return None
        if function.returns is None:
            return None if overload.traits & Trait.GENERATOR else self._made(overload.annotation, at)
        if at.owner and dotted(function.returns) and dotted(function.returns) == _own_type(function):
            return self._receiver
        return self._annotated(function.returns, at)

    def value(self, held: Node) -> Typed | None:
        found: Result = None
        if kind_of(held) == "property":
            found = self.result(held)
        elif accessor := accessor_class(self._resolver, held):
            found = Typed(accessor)
        elif held.kind == "value":
            annotated = next((each for each in twins(held) if each.binding.annotation), None)
            if annotated and annotated.kind == "value":
                found = self._annotated(parse_expression(annotated.binding.annotation), annotated)
            elif not held.is_ambiguous:
                found = self._made(held.binding.text, held)
            if isinstance(found, Typed) and not held.owner and not held.is_ambiguous:
                # A module's own object, as in `col: Col = Col()`, is no proxy and of no subclass.
                made = self._resolver.named_in_package(callee_of(parse_expression(held.binding.text)), held)
                if isinstance(made, Node) and made.path == found.cls.path:
                    found = self._constructed(made) or found
            # What a descriptor gives is not the descriptor.
            if isinstance(found, Typed) and held.owner and self._resolver.member(found.cls, "__get__"):
                return None
        return found if isinstance(found, Typed) else None

    def _constructed(self, cls: Node) -> Typed | None:
        resolver = self._resolver
        is_plain = all(has_plain_metaclass(resolver, each, "__call__") for each in resolver.lineage(cls))
        if cls.is_ambiguous or not is_plain:
            return None
        # `__new__` may choose a subclass, and so may a method that assigns to `self.__class__`.
        return Typed(cls, is_exact=not any(resolver.member(cls, name) for name in ("__new__", "__class__")))

    def _made(self, text: str, at: Node) -> Typed | None:
        """The class of `self`, or of `Class(...)`. A subclass may make something else there."""
        if text == "self":
            return self._receiver if at.kind == "function" else None
        cls = first_node([self._resolver.named(callee_of(parse_expression(text)), at)], "class")
        made = cls and self._constructed(cls)
        return made and Typed(made.cls)

    def _annotated(self, annotation: ast.expr, at: Node, steps: int = _MAX_ALIASES) -> Result:
        if not steps:
            return None
        if text := string(annotation):
            return self._annotated(parse_expression(text), at, steps - 1)
        choices = [each for each in _union(annotation) if getattr(each, "value", ...) is not None]
        if choices != [annotation]:
            return _united(self._annotated(each, at, steps - 1) for each in choices)
        name = last_name(annotation)
        if name == "Self":
            return self._receiver
        if isinstance(annotation, ast.Subscript):
            items = annotation.slice.elts if isinstance(annotation.slice, ast.Tuple) else [annotation.slice]
            if name in ("Annotated", "ClassVar", "Final") and items:
                return self._annotated(items[0], at, steps - 1)
            if name in ("type", "Type") and len(items) == 1:
                inner = self._annotated(items[0], at, steps - 1)
                if isinstance(inner, Typed) and not inner.alternatives:
                    return Typed(inner.cls, is_class=True)
                return None
            is_fixed = not any(
                isinstance(each, ast.Starred) or getattr(each, "value", None) is ... for each in items
            )
            if name in ("tuple", "Tuple") and is_fixed:
                found = [self._annotated(each, at, 2) for each in items] if steps > 2 else []
                return [each if isinstance(each, Typed) else None for each in found] or None
            annotation = annotation.value
        name = dotted(annotation)
        found = self._resolver.named(name, at) or (self._resolver.find(name) if "." in name else None)
        if not isinstance(found, Node) or found.is_ambiguous:
            return None
        if found.kind == "value":
            return self._annotated(parse_expression(found.binding.text), found, steps - 1)
        return Typed(found) if found.kind == "class" else None


def _own_type(method: Function) -> str:
    """The `T` of `def copy(self: T)` or `def make(cls: type[T])`."""
    for first in (method.args.posonlyargs + method.args.args)[:1]:
        if first.arg == "cls" and isinstance(first.annotation, ast.Subscript):
            return dotted(first.annotation.slice)
        if first.arg == "self":
            return dotted(first.annotation)
    return ""


def _union(annotation: ast.expr) -> list[ast.expr]:
    match annotation:
        case ast.BinOp(left, ast.BitOr(), right):
            return [left, right]
        case ast.Subscript(kind, inner) if last_name(kind) in ("Optional", "Union"):
            return inner.elts if isinstance(inner, ast.Tuple) else [inner]
    return [annotation]


def _united(results: Iterable[Result]) -> Result:
    """What is known of a value that is any one of these. After an unknown one, no more are worked out."""
    known: list[Typed | list[Typed | None]] = []
    for each in results:
        if each is None or (known and type(each) is not type(known[0])):
            return None
        known.append(each)
    if tuples := [each for each in known if isinstance(each, list)]:
        items = map(_united, zip(*tuples, strict=False)) if len(set(map(len, tuples))) == 1 else ()
        return [each if isinstance(each, Typed) else None for each in items] or None
    typed = [each for each in known if isinstance(each, Typed)]
    classes = list({cls.path: cls for each in typed for cls in (each.cls, *each.alternatives)}.values())
    if len(classes) == 1 and all(each.is_class == typed[0].is_class for each in typed):
        return typed[0]
    is_usable = 0 < len(classes) <= _MAX_ALTERNATIVES and not any(each.is_class for each in typed)
    return Typed(classes[0], alternatives=tuple(classes[1:])) if is_usable else None
