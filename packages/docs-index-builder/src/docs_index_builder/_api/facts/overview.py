"""The facts that take reading a whole distribution. Its index holds them, or else the disk cache."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.resolving.nodes import Node
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._api.summaries.records import Trait
from docs_index_builder._distributions.distribution import Distribution

_MAX_SUBCLASSES = 400
_TESTS = re.compile(r"\.(?:tests|test_(?!util|helper|client)\w+|conftest|__main__)$")


class Overview(NamedTuple):
    subclasses: dict[str, list[str]]
    """The direct subclasses of each class, all by path."""
    assigned: list[str]
    """The attributes that any code sets on an object other than `self`."""
    assigned_to_modules: list[str]
    patched: list[str]
    """The paths of the classes and modules that other code gives computed names."""
    problems: dict[str, str]
    """Each file that could not be read, with the reason."""


NO_OVERVIEW = Overview({}, [], [], [], {})


def overview(resolver: ApiResolver, distribution: Distribution) -> Overview:
    def compute() -> Overview:
        if stored := resolver.modules.stored(distribution, "overview"):
            return Overview(*stored)
        key = ("overview", distribution.fingerprint())
        return resolver.modules.kept(key, lambda: _survey(resolver, distribution), tuple, Overview._make)

    return resolver.memo.answer(("overview", distribution.key), compute, NO_OVERVIEW)


def subclasses(resolver: ApiResolver, cls: Node) -> list[Node] | None:
    """All those in the class's own distribution. None if they are too many, or one cannot be read."""
    direct = overview(resolver, cls.module.distribution).subclasses
    paths = list(direct.get(cls.path, ()))
    for path in paths:
        paths += [each for each in direct.get(path, ()) if each not in paths]
        if len(paths) > _MAX_SUBCLASSES:
            return None
    found = [each for each in map(resolver.find, paths) if isinstance(each, Node) and each.kind == "class"]
    return found if len(found) == len(paths) else None


def own_modules(resolver: ApiResolver, distribution: Distribution) -> list[Node]:
    """Without tests, scripts, and copies of other packages."""
    unlisted = knowledge().unlisted_folders
    names = sorted(
        name
        for name in distribution.files.modules
        if not _TESTS.search(name) and unlisted.isdisjoint(name.split(".")[1:])
    )
    return [module for module in map(resolver.module, names) if module]


def _survey(resolver: ApiResolver, distribution: Distribution) -> Overview:
    subclasses: dict[str, list[str]] = {}
    assigned: set[str] = set()
    assigned_to_modules: set[str] = set()
    patched: set[str] = set()
    problems: dict[str, str] = {}
    for module in own_modules(resolver, distribution):
        for summary in module.module.summaries:
            if summary.problem:
                problems[summary.file] = summary.problem
            assigned.update(summary.assigned)
            assigned_to_modules.update(summary.assigned_to_modules)
            classes = [
                Node(module.module, summary, name, binding)
                for name, bindings in summary.names.items()
                for binding in bindings
                if binding.kind == "class"
            ]
            patched.update(each.path for each in _patched(resolver, Node(module.module, summary), classes))
            for cls in classes:
                for base in resolver.bases(cls):
                    if isinstance(base, Node):
                        subclasses.setdefault(base.path, []).append(cls.path)
    return Overview(subclasses, sorted(assigned), sorted(assigned_to_modules), sorted(patched), problems)


def _patched(resolver: ApiResolver, at: Node, classes: list[Node]) -> Iterator[Node]:
    names = list(at.summary.patched)
    for callee, *arguments in at.summary.calls:
        function = resolver.named(callee, at) if set(arguments) - {"__name__"} else None
        if isinstance(function, Node) and function.summary.traits & Trait.SETS_ATTRIBUTES:
            names += arguments
    if "*" in names:
        yield from classes
    if _is_shell_for_importer(resolver, at):
        yield at
    found = (resolver.find(name) if ":" in name else resolver.named(name, at) for name in names)
    yield from (each for each in found if isinstance(each, Node))


def _is_shell_for_importer(resolver: ApiResolver, package: Node) -> bool:
    """Whether a package lists no names, and imports a module of its own that installs an import hook."""
    names = package.summary.names
    if not package.module.is_package or "__all__" in names:
        return False
    imported = (each.text for bindings in names.values() for each in bindings if each.kind == "import")
    own = (text for text in imported if text.startswith((f"{package.path}.", f"{package.path}:")))
    modules = (
        resolver.module(text.replace(":", ".")) or resolver.module(text.partition(":")[0]) for text in own
    )
    return any(each and each.summary.traits & Trait.SERVES_MODULES for each in modules)
