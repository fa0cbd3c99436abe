"""What a class or module lists after its own text."""

from collections.abc import Container, Iterable

from docs_index_builder._providers.installed.naming import offered_names
from docs_index_builder._providers.installed.rendering.inline import code
from docs_index_builder._providers.installed.resolving.choosing import twins
from docs_index_builder._providers.installed.resolving.nodes import Node
from docs_index_builder._providers.installed.resolving.resolver import Resolver

_SHOWN_DUNDERS = ("__call__", "__getitem__")
_MAX_LISTED = 600


def member_names(classes: Iterable[Node]) -> list[str]:
    """The public names in the bodies of these classes."""
    names = (name for cls in classes for twin in twins(cls) for name in twin.binding.members)
    return [name for name in dict.fromkeys(names) if name[0] != "_" or name in _SHOWN_DUNDERS]


def has_entry(member: Node) -> bool:
    """An attribute of which nothing is known but its name is only listed."""
    binding = member.binding
    if member.name in _SHOWN_DUNDERS:
        return bool(binding.doc)
    return binding.kind != "instance" or bool(binding.doc or binding.annotation)


def other_names(resolver: Resolver, node: Node, outlined: Container[str]) -> list[str]:
    """Paragraphs with the names that the outline lacks, because their entries are elsewhere."""
    if node.kind == "module":
        submodules = [
            name for name in resolver.modules.children(node.path) if name[0] != "_" and name != "tests"
        ]
        exports = resolver.exports(node)
        offered = offered_names(resolver, node) if exports is None else exports
        names = [
            name for name in offered if name not in outlined and name not in submodules and name[0] != "_"
        ]
        groups = [("Submodules", submodules), ("Also has", names)]
    else:
        seen: set[str] = set()
        groups = []
        for place, cls in enumerate(resolver.lineage(node)):
            names = [
                name
                for name in member_names([cls])
                if name not in outlined and name not in seen and name[0] != "_"
            ]
            seen.update(names)
            groups.append((f"Inherited from {code(cls.name)}" if place else "Also has", names))
    return [f"{title}: {_listed(names)}." for title, names in groups if names]


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(map(code, names[:_MAX_LISTED])) + more
