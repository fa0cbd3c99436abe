"""Chooses, of all the names that reach an object, the one that users import."""

from collections.abc import Iterator
from typing import NamedTuple

from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.resolving.nodes import Node, Unread
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._api.summaries.records import Trait


class Standing(NamedTuple):
    """How good a name is for an object. The least is the best."""

    is_private: bool
    is_deprecated: bool
    """The name or its module is, whatever holds for the object."""
    is_internal: bool
    """Its module's `__all__` leaves it out, or the module is not meant for users."""
    is_aside: bool
    """It is not under the distribution's main import name."""
    distance: int
    """The depth of its module, and one more if that is not on the way to the definition."""
    is_renamed: bool
    is_defined_here: bool
    """Of two equal names, the one that a module went out of its way to offer is better."""
    name: str

    @property
    def module(self) -> str:
        return self.name.rpartition(".")[0]


def is_internal_module(module: str) -> bool:
    known = knowledge()
    parts = module.split(".")
    return not known.internal_folders.isdisjoint(parts[1:]) or ".".join(parts[:2]) in known.internal_modules


def is_private(dotted: str) -> bool:
    return dotted.startswith("_") or "._" in dotted


def offered_names(resolver: ApiResolver, module: Node) -> list[str]:
    """What a module defines or exports, as opposed to what it imports for its own use."""
    names = dict.fromkeys([*resolver.global_names(module), *(resolver.exports(module) or ())])
    return [name for name in names if name[0] != "_" and _is_offered(resolver, module, name)]


def is_sure_to_exist(resolver: ApiResolver, module: Node, name: str) -> bool:
    """Of the names that a module makes as it runs, its stub lists every platform's, as NumPy's `float96`."""
    source = module.summary
    if not source.traits & Trait.MAKES_NAMES or name in source.names or len(module.module.summaries) == 1:
        return True
    return any(name in each.summary.names for each in resolver.with_star_sources(module))


def standing(
    resolver: ApiResolver, module: Node, name: str, found: Node | Unread, *, is_listed: bool = False
) -> Standing:
    """`is_listed` spares working out the module's `__all__`."""
    exports = None if is_listed else _exported(resolver, module)
    defined_in = found.module.name if isinstance(found, Node) else module.path
    is_on_the_way = f"{defined_in}.".startswith(f"{module.path}.")
    return Standing(
        is_private(f"{module.path}.{name}"),
        (isinstance(found, Node) and found.deprecation is not None) or bool(module.summary.warned),
        is_internal_module(module.path) or (exports is not None and name not in exports),
        module.top_level != module.module.distribution.import_names[0],
        module.path.count(".") + (not is_on_the_way),
        name != found.name,
        defined_in == module.path,
        f"{module.path}.{name}",
    )


def keeps_members(base: Standing | None, heir: Standing) -> bool:
    """Whether a base's members have their entries under it, and not under a better-known heir."""
    if base is None or base.is_private or (base.is_internal and not heir.is_internal):
        return False
    return not base.is_defined_here or base.distance <= heir.distance


def likely_name(resolver: ApiResolver, node: Node, reached_as: str) -> str:
    """The name of an object's entry, as far as can be told without reading its whole distribution."""
    if node.kind == "module":
        return node.path
    if node.owner is None:
        found = _likely_standing(resolver, node, reached_as)
        return found.name if found else node.dotted
    heir_name = reached_as.rpartition(".")[0]
    heir = resolver.find(heir_name)
    if not isinstance(heir, Node) or heir.kind != "class":
        # A module's own name for a method, as in `seed = _generator.seed`, is the one to use.
        return reached_as if heir else node.dotted
    owner = heir
    if heir.path != node.owner.path and (rival := _likely_standing(resolver, heir, heir_name)):
        is_foreign = node.module.distribution is not heir.module.distribution
        if is_foreign or keeps_members(_likely_standing(resolver, node.owner, ""), rival):
            owner, heir_name = node.owner, node.owner.dotted
    return f"{likely_name(resolver, owner, heir_name)}.{node.name}"


def _likely_standing(resolver: ApiResolver, node: Node, reached_as: str) -> Standing | None:
    def choices() -> Iterator[Standing]:
        parts = node.module.name.split(".")
        places = [(".".join(parts[:end]), node.name) for end in range(1, len(parts) + 1)]
        places += [(node.module.distribution.import_names[0], node.name), reached_as.rpartition(".")[::2]]
        for place, name in dict.fromkeys(places):
            module = resolver.module(place) if place else None
            if module and module.module.distribution is node.module.distribution:
                # A top-level `__all__` can be built from those of a hundred modules.
                is_listed = (
                    "." not in place and module.module.is_package and _is_bound_on_import(module, name)
                )
                found = resolver.global_name(module, name)
                is_same = isinstance(found, Node) and found.path == node.path
                if found and is_same and (is_listed or _is_offered(resolver, module, name)):
                    yield standing(resolver, module, name, found, is_listed=is_listed)

    return min(choices(), default=None)


def _exported(resolver: ApiResolver, module: Node) -> frozenset[str] | None:
    return None if resolver.exports(module) is None else resolver.star_names(module)


def _is_offered(resolver: ApiResolver, module: Node, name: str) -> bool:
    exports = _exported(resolver, module)
    if exports and name in exports:
        return True
    bindings = [each for summary in module.module.summaries for each in summary.names.get(name, ())]
    if not bindings:  # It may come with a star import.
        return exports is None
    is_for_typing = module.summary.names.get(name) and not _is_bound_on_import(module, name)
    if any(
        each.traits & Trait.RE_EXPORTED or (each.kind != "import" and not is_for_typing) for each in bindings
    ):
        return True
    imported = () if module.summary.is_stub else module.summary.names.get(name, ())
    is_own = any(each.text.lstrip("_").startswith(module.top_level) for each in imported)
    is_own = is_own and (_is_bound_on_import(module, name) or "__getattr__" in module.summary.names)
    return is_own and module.module.is_package


def _is_bound_on_import(module: Node, name: str) -> bool:
    return any(not each.traits & Trait.TYPING_ONLY for each in module.summary.names.get(name, ()))
