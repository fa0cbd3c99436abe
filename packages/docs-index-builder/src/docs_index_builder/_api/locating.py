"""Follows a name that a person typed, and says why when it leads nowhere."""

import difflib
from typing import NamedTuple

from docs_index_builder._api.facts.accessors import accessor_class, delegated_members
from docs_index_builder._api.facts.completeness import absence_in_class, absence_in_module
from docs_index_builder._api.facts.types import Typed, Types
from docs_index_builder._api.naming import offered_names
from docs_index_builder._api.outline import member_names
from docs_index_builder._api.resolving.nodes import Node, Target, Unread
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._text import one_line, shortened
from docs_index_core import NotFoundError

_MAX_PARTS = 30
_MAX_SHOWN = 120


class Located(NamedTuple):
    found: Node | Unread
    holder: Node
    """The module or class that has it."""
    name: str
    """The name as typed, with each property on the way replaced by the class that it holds."""


def locate(resolver: ApiResolver, name: str) -> Located:
    first, *rest = name.split(".")
    top = resolver.module(first) if len(rest) < _MAX_PARTS else None
    if top is None:
        raise NotFoundError(f"No installed package provides {shortened(name, _MAX_SHOWN)!r}.")
    place = Located(top, top, first)
    for part in rest:
        place = _step(resolver, place, part)
    return place


def _step(resolver: ApiResolver, place: Located, part: str) -> Located:
    owner, reached = place.found, place.name
    # A function can hide the submodule that defines it, as `tqdm.tqdm` does.
    hidden = resolver.module(reached)
    if isinstance(owner, Node) and owner.kind in ("module", "class"):
        holder = owner
    elif hidden and resolver.attribute(hidden, part):
        holder = hidden
    elif isinstance(owner, Node) and (accessor := accessor_class(resolver, owner)):
        holder = accessor
    elif isinstance(owner, Node) and (held := _class_held(resolver, owner, place.holder)):
        holder, reached = held, held.dotted if owner.owner else reached
    elif hidden:
        holder = hidden
    else:
        raise NotFoundError(f"The source of {_label(place.holder)} does not show what members {reached} has.")
    found: Target = resolver.attribute(holder, part) or resolver.attribute(hidden, part)
    if found is None and holder.kind == "class":
        found = delegated_members(resolver, holder).get(part)
    if found is None:
        raise _not_found(resolver, holder, reached, part)
    return Located(found, holder, f"{reached}.{part}")


def _class_held(resolver: ApiResolver, value: Node, holder: Node) -> Node | None:
    typed = Types(resolver, Typed(holder) if holder.kind == "class" else None).value(value)
    return typed.cls if typed else resolver.class_of_value(value) if value.kind == "value" else None


def _not_found(resolver: ApiResolver, holder: Node, reached: str, part: str) -> NotFoundError:
    if holder.kind == "class":
        lineage = resolver.lineage(holder)
        names = member_names(lineage)
        absence = absence_in_class(resolver, holder, part, is_instance=True, is_exact=True, is_thorough=False)
        bases = (base for each in lineage for base in resolver.bases(each))
        sources = [base.dotted.rpartition(".")[0] for base in bases if isinstance(base, Unread)]
    else:
        names = offered_names(resolver, holder) + resolver.modules.children(holder.path)
        absence = absence_in_module(resolver, holder, part, is_thorough=False)
        sources = [each.path for each in resolver.with_star_sources(holder)]
    label, wanted = _label(holder), repr(shortened(f"{reached}.{part}", _MAX_SHOWN))
    near = [f"{reached}.{each}" for each in difflib.get_close_matches(part[:_MAX_SHOWN], names, 4, 0.7)]
    for module in filter(None, map(resolver.modules.get, sources)):
        if problem := one_line(module.problem):
            return NotFoundError(f"Whether {label} has {wanted} is unknown: {problem}.", near)
    if absence.explanation:
        return NotFoundError(f"{label} has no {wanted}. It says: {absence.explanation}")
    message = f"The source of {label} defines no {wanted}."
    if absence.foreign_bases:
        message += f" It may be inherited from {', '.join(absence.foreign_bases)}."
    elif absence.completeness == "open":
        message += " It may be made at run time, or in compiled code."
    return NotFoundError(message, near)


def _label(node: Node) -> str:
    package = node.module.distribution.package
    return f"{package.name} {package.version}"
