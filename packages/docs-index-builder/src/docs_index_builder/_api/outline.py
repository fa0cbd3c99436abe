"""What a class or module lists after its own text."""

from collections.abc import Iterable

from docs_index_builder._api.facts.signatures import is_record
from docs_index_builder._api.naming import is_internal_module, is_private, offered_names
from docs_index_builder._api.resolving.choosing import twins
from docs_index_builder._api.resolving.nodes import Node
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._text import code
from docs_index_core import listed

_SHOWN_DUNDERS = ("__call__", "__getitem__")
_MAX_LISTED = 600
_MAX_INHERITED = 12


def member_names(classes: Iterable[Node]) -> list[str]:
    """The public names in the bodies of these classes."""
    names = (name for cls in classes for twin in twins(cls) for name in twin.binding.members)
    return [name for name in dict.fromkeys(names) if name[0] != "_" or name in _SHOWN_DUNDERS]


def has_entry(resolver: ApiResolver, member: Node) -> bool:
    """The others add nothing to a search. They are listed in their class, and can be read by name."""
    binding, owner = member.binding, member.owner
    if owner is None or member.kind == "class":
        return True
    if member.kind == "value":
        is_described = binding.doc or binding.annotation or "(" in binding.text
        # Imported late: a check renders nothing.
        from docs_index_builder._api.rendering.docstrings import Docstrings

        return not is_record(resolver, owner) and bool(is_described or Docstrings(resolver).of(member))
    if binding.doc or member.name in _SHOWN_DUNDERS:
        return bool(binding.doc)
    # An override with nothing to say of its own.
    overridden = (each for each in resolver.lineage(owner)[1:] if member.name in each.binding.members)
    return bool(binding.decorators) or not any(
        not is_private(each.dotted) and not is_internal_module(each.module.name) for each in overridden
    )


def other_names(resolver: ApiResolver, node: Node, outlined: Iterable[str]) -> list[str]:
    """Paragraphs with the names that the outline lacks, because their entries are elsewhere."""
    if node.kind == "module":
        submodules = [name for name in resolver.modules.children(node.path) if name[0] != "_"]
        offered = resolver.exports(node)
        if offered is None:
            offered = [name for name in offered_names(resolver, node) if not _is_variable(node, name)]
        seen = {*outlined, *submodules}
        names = [name for name in offered if name not in seen and name[0] != "_"]
        groups = [("Submodules", submodules, _MAX_LISTED), ("Also has", names, _MAX_LISTED)]
    else:
        # A record's entry describes its fields.
        seen = {*outlined, *(node.binding.members if is_record(resolver, node) else ())}
        groups = []
        for place, cls in enumerate(resolver.lineage(node)):
            names = [name for name in member_names([cls]) if name not in seen and name[0] != "_"]
            seen.update(names)
            # The base's own entry has them all, so a long list gives a few, and the name to read.
            base = code(cls.dotted if len(names) > _MAX_INHERITED else cls.name)
            title, limit = (f"Inherited from {base}", _MAX_INHERITED) if place else ("Also has", _MAX_LISTED)
            groups.append((title, names, limit))
    return [f"{title}: {listed([*map(code, names)], limit)}." for title, names, limit in groups if names]


def _is_variable(module: Node, name: str) -> bool:
    """Such as a loop leaves behind."""
    bindings = module.summary.names.get(name, ())
    is_plain = all(each.kind == "value" and not (each.doc or each.annotation) for each in bindings)
    return name.islower() and is_plain and any(not each.text or "[" in each.text for each in bindings)
