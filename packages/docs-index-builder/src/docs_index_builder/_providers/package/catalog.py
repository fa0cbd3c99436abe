"""Lists a distribution's public objects, each once, under the name that users import."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from docs_index_builder._api.facts.accessors import accessor_class, delegated_members
from docs_index_builder._api.facts.overview import own_modules
from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.locating import Located, locate
from docs_index_builder._api.naming import (
    Standing,
    is_internal_module,
    is_private,
    keeps_members,
    offered_names,
    standing,
)
from docs_index_builder._api.outline import has_entry, member_names
from docs_index_builder._api.rendering.docstrings import Docstrings
from docs_index_builder._api.resolving.nodes import Node, Unread
from docs_index_builder._api.resolving.resolver import ApiResolver, is_foreign
from docs_index_builder._api.summaries.records import Namespace, Trait
from docs_index_builder._distributions.distribution import Distribution
from docs_index_builder._providers.package.vocabulary import vocabulary
from docs_index_core import NotFoundError

MAX_ENTRIES = 60_000
MAX_NAMES_IN_SCOPE = 5_000
"""Of one module or class. Generated code can have far more, which can still be read by name."""
_MAX_NESTING = 3
_MENTION = re.compile(r"[.`](\w{2,})")


@dataclass(slots=True)
class Item:
    """An object that gets an entry."""

    name: str
    node: Node | Unread
    module: str
    """The module that its name is in, and so its page."""
    is_internal: bool
    is_exported: bool = False
    """A package imports it from a submodule, or an `__all__` lists it. A member goes by its class."""
    mentions: int = 0
    """How many of the package's docstrings mention the last part of its name."""
    other_names: list[str] = field(default_factory=list[str])
    members: list["Item"] = field(default_factory=list["Item"])


class _Offer(NamedTuple):
    """One of an object's names."""

    standing: Standing
    node: Node | Unread


class Catalog:
    """An object may have many names. Each step below gives entries to what the earlier ones left."""

    def __init__(self, resolver: ApiResolver, distribution: Distribution) -> None:
        self._resolver = resolver
        self._distribution = distribution
        self.all_modules = own_modules(resolver, distribution)
        self._mentions = self._count_mentions()
        self.modules = {
            module.path: Item(module.path, module, module.path, is_internal_module(module.path))
            for module in self.all_modules
            if not is_private(module.path) and module.module.distribution is distribution
        }
        """The public modules, each with its objects as members."""
        self.by_path: dict[str, Item] = {}
        """The objects that have an entry, by where they are defined."""
        self._standings: dict[str, Standing] = {}
        well_known = self._well_known()
        self._add_top_level_objects(well_known)
        classes = self._classes_by_fame()
        self._add_well_known_members(classes, well_known.values())
        for item, cls in classes:
            self._add_members(item, cls, self._standing(item), _MAX_NESTING)

    def _classes_by_fame(self) -> list[tuple[Item, Node]]:
        """The best-known classes choose first among the members of the bases that they share."""
        objects = ((item, item.node) for item in self.by_path.values())
        classes = [(item, node) for item, node in objects if isinstance(node, Node) and node.kind == "class"]
        return sorted(classes, key=lambda each: self._fame(each[0]))

    def _add_well_known_members(self, classes: list[tuple[Item, Node]], places: Iterable[Located]) -> None:
        """An inherited member goes to the class under which users write it."""
        by_holder: dict[str, list[Located]] = {}
        for place in places:
            by_holder.setdefault(place.holder.path, []).append(place)
        for item, cls in classes:
            for member, _, name in by_holder.get(cls.path, ()):
                if isinstance(member, Node) and member.path not in self.by_path:
                    self._claim(item, name.rpartition(".")[2], member, self._standing(item), _MAX_NESTING)

    def _standing(self, item: Item) -> Standing:
        return self._standings[path_of(item.node)]

    def _fame(self, item: Item) -> tuple[object, ...]:
        rank = self._standing(item)
        place = knowledge().main_classes.get(item.name, math.inf)
        return rank.is_deprecated, rank.is_internal, rank.is_aside, rank.distance, place, -item.mentions

    def _well_known(self) -> dict[str, Located]:
        """The vocabulary has the names that users write. By path, the first of them for each object."""
        found: dict[str, Located] = {}
        for name in vocabulary(self._distribution.import_names):
            with suppress(NotFoundError):
                place = locate(self._resolver, name)
                outer = locate(self._resolver, name.rpartition(".")[0] or name).found
                is_direct = place.holder.kind == "module" or getattr(outer, "kind", "") == "class"
                if is_direct and getattr(place.found, "kind", "") != "module":
                    found.setdefault(path_of(place.found), place)
        return found

    def _add_top_level_objects(self, well_known: dict[str, Located]) -> None:
        offers = self._offers()
        for path, (found, holder, name) in well_known.items():
            if holder.kind == "class":
                offers.pop(path, None)
            elif holder.path in self.modules:
                rank = standing(self._resolver, holder, name.rpartition(".")[2], found, is_listed=True)
                others = [each for each in offers.get(path, ()) if each.standing.name != rank.name]
                offers[path] = [_Offer(rank._replace(is_internal=False), found), *others]
        for best, *others in sorted(offers.values(), key=lambda each: each[0].standing)[:MAX_ENTRIES]:
            self._add_object(best, [other.standing.name for other in others])
        # An outline may be cut short, so what is most used comes first, and constants last.
        for page in self.modules.values():
            page.members.sort(
                key=lambda item: (getattr(item.node, "kind", "value") == "value", -item.mentions)
            )

    def _offers(self) -> dict[str, list[_Offer]]:
        """By path, the names under which the public modules offer each object, the best first."""
        offers: dict[str, list[_Offer]] = {}
        for module in (each for each in self.all_modules if each.path in self.modules):
            skipped = self._passing_through(module)
            for name in offered_names(self._resolver, module)[:MAX_NAMES_IN_SCOPE]:
                found = None if name in skipped else self._resolver.global_name(module, name)
                if found and self._is_listed(module, name, found):
                    offer = _Offer(standing(self._resolver, module, name, found), found)
                    offers.setdefault(path_of(found), []).append(offer)
        return {path: sorted(each, key=lambda offer: offer.standing) for path, each in offers.items()}

    def _add_object(self, offer: _Offer, other_names: list[str]) -> None:
        rank, node = offer
        page = self.modules[rank.module]
        assert isinstance(page.node, Node)
        is_chosen = not rank.is_defined_here or self._resolver.exports(page.node) is not None
        mentions = self._mentions[rank.name.rpartition(".")[2]]
        is_exported = is_chosen and not rank.is_internal
        item = Item(rank.name, node, rank.module, rank.is_internal, is_exported, mentions, other_names)
        self._standings[path_of(node)] = rank
        self.by_path[path_of(node)] = item
        page.members.append(item)

    def _passing_through(self, module: Node) -> set[str]:
        """A star import brings what its module imported from other packages. Reading those is slow."""
        if self._resolver.exports(module) is not None:
            return set()
        sources = [
            each
            for each in self._resolver.with_star_sources(module)[1:]
            if self._resolver.exports(each) is None
        ]
        imported = {name for each in sources for name in each.summary.names if is_foreign(name, each)}
        defined = (
            name
            for each in self._resolver.with_star_sources(module)
            for name in each.summary.names
            if not is_foreign(name, each)
        )
        return imported.difference(module.summary.names, defined) if imported else imported

    def _is_listed(self, module: Node, name: str, found: Node | Unread) -> bool:
        if (isinstance(found, Node) and found.kind == "module") or name.endswith(
            tuple(knowledge().unlisted_suffixes)
        ):
            return False
        is_exported = self._resolver.exports(module) is not None and name in self._resolver.star_names(module)
        if isinstance(found, Unread):
            return bool(
                self._distribution in self._resolver.modules.providers(found.dotted.rpartition(".")[0])
            )
        if found.module.distribution is not self._distribution:
            return is_exported or any(
                each.traits & Trait.RE_EXPORTED for each in module.summary.names.get(name, ())
            )
        if not is_exported and self._is_leaked(module, name, found):
            return False
        if found.kind != "value" or is_exported or found.binding.doc:
            return True
        # Not the loggers, loop variables and type variables that modules leave lying about.
        is_named_for_users = (
            name[0].isupper() or found.module is not module.module or "(" in found.binding.text
        )
        return is_named_for_users and not re.match(
            r"[\w.]*(?:TypeVar|ParamSpec|get_?[lL]ogger)\(", found.binding.text
        )

    def _is_leaked(self, module: Node, name: str, found: Node) -> bool:
        """A star import seems to bring a module's helpers too, if that module's `__all__` is computed."""
        sources = filter(None, map(self._resolver.module, module.summary.stars))
        is_guessed = name not in module.summary.names and any(
            "__all__" in each.summary.names and self._resolver.exports(each) is None for each in sources
        )
        if not is_guessed:
            return False
        # `norm = norm_gen()` is meant for users, and has its class's docstring.
        has_instance = found.kind == "class" and name.rpartition("_")[0] in found.summary.names
        is_own = found.module.name.startswith(module.path)
        return has_instance or not is_own or not Docstrings(self._resolver).of(found)

    def _add_members(self, item: Item, cls: Node, rank: Standing, depth: int) -> None:
        """Those of its own body, and those of its bases that are not known well enough to keep them."""
        inherited = [
            base
            for base in self._resolver.lineage(cls)[1:]
            if base.module.distribution is cls.module.distribution
            and not keeps_members(self._standings.get(base.path), rank)
        ]
        # Far from the top, a member with no docstring is only listed in its class.
        is_near = not rank.is_internal and rank.distance <= (2 if item.is_exported else 1)
        owners = {each.path for each in (cls, *inherited)}
        for name in member_names([cls, *inherited])[:MAX_NAMES_IN_SCOPE]:
            member = self._resolver.member(cls, name)
            if not isinstance(member, Node) or not member.owner or len(self.by_path) >= MAX_ENTRIES:
                continue
            if known := self.by_path.get(member.path):
                known.other_names += [f"{item.name}.{name}"] if member.name != name else []
            elif (
                member.owner.path in owners
                and (member.binding.doc or is_near)
                and has_entry(self._resolver, member)
            ):
                # `b = a` in a class leads to `a`, which has the entry unless it is private.
                self._claim(item, name if member.name[0] == "_" else member.name, member, rank, depth)

    def _claim(self, owner: Item, name: str, member: Node, rank: Standing, depth: int) -> None:
        """Gives a member its entry, and a nested class's or an accessor's members theirs."""
        item = self.by_path[member.path] = self._add_member(owner, name, member)
        if depth and member.kind == "class":
            self._add_members(item, member, rank, depth - 1)
        elif depth and (accessor := accessor_class(self._resolver, member)):
            self._add_members(item, accessor, rank, depth - 1)
            own = {each.name for each in item.members}
            for each, node in delegated_members(self._resolver, accessor).items():
                if f"{item.name}.{each}" not in own:
                    self._add_member(item, each, node)

    def _add_member(self, owner: Item, name: str, node: Node) -> Item:
        item = Item(
            f"{owner.name}.{name}",
            node,
            owner.module,
            owner.is_internal,
            owner.is_exported,
            self._mentions[name],
        )
        owner.members.append(item)
        return item

    def _count_mentions(self) -> Counter[str]:
        mentions: Counter[str] = Counter()

        def count(scope: Namespace) -> None:
            for bindings in scope.values():
                for binding in bindings:
                    if binding.doc:
                        mentions.update(set(_MENTION.findall(binding.doc)))
                    if binding.members:
                        count(binding.members)

        for module in self.all_modules:
            for summary in module.module.summaries:
                count(summary.names)
        mentions.update(_MENTION.findall(self._distribution.readme()[0]))
        return mentions


def path_of(node: Node | Unread) -> str:
    return node.path if isinstance(node, Node) else node.dotted
