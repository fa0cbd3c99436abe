"""The facts that any module of a distribution can add to.

Its index holds them all. Without one, a search of its text picks the modules that can bear on the question,
and only those are parsed. So these patterns may match too much, but never too little.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.resolving.memo import remembered
from docs_index_builder._api.resolving.nodes import Node, first_node
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._api.summaries.records import Binding, Trait
from docs_index_builder._distributions.distribution import Distribution

_MAX_SUBCLASSES = 400
_MAX_SPELLINGS = 30
_MAX_DEFINERS = 20
_TESTS = re.compile(r"\.(?:tests|test_(?!util|helper|client)\w+|conftest|__main__)$")
_LAST_WORD = re.compile(rb"\b(\w++)\s*+(?:[,#]|$)")
_SETS = (r"""{0}(?:(?<=["']{0})["']|(?<=[. ]{0})(?: *=(?!=)| *\(\s*self\b)|(?<=\.{0})(?:[:,)\]]| in ))""",)
_INHERITS = (r"class +\w+ *[(\[](?:(?!\): *[\n#.p])(?s:.)){{0,2000}}?\b{0}\b",)
_PATCHES = (
    r"""{0}(?:\.__dict__|["']\])""",
    r"(?:setattr|setattr__|vars)\(\s*[\w.]*\b{0}\b",
)
_DEFINES = (r"(?m)^(?:(?:async def|def|class) {0}\b|{0}(?::.+)? = )",)
# With no word to start from these are slow, so each is run once, and the two groups of its matches are kept.
_CALLS = r"\n {{0,8}}+([\w.]++) *\(((?:[^()]++|\([^()]*+\))*+)"
_ALIASES = r"\n(?: {{4}}(?=_?[A-Z]))?+(\w++)(?:: [\w.]++)? = ([\w.]++)[\[\s]"
_RENAMES = (r"{0} as (\w+) *[,)#\n]",)
_IN_IMPORT = re.compile(rb"\s*(?:(?:from \S+ )?import .*|(?:\w+(?: as \w+)?, )*)")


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


def overview(resolver: ApiResolver, distribution: Distribution) -> Overview:
    """Of all its modules."""
    return _stored(resolver, distribution) or _survey(resolver, own_modules(resolver, distribution))


def is_assigned(resolver: ApiResolver, distribution: Distribution, name: str, *, to_module: bool) -> bool:
    """Whether its code sets an attribute of that name on an object other than `self`, or on a module."""
    if stored := _stored(resolver, distribution):
        return name in (stored.assigned_to_modules if to_module else stored.assigned)
    modules = _matching(resolver, distribution, _SETS, [name])
    summaries = (each for module in modules for each in module.module.summaries)
    return any(name in (each.assigned_to_modules if to_module else each.assigned) for each in summaries)


@remembered(in_loop=False)
def is_patched(resolver: ApiResolver, owner: Node) -> bool:
    """Whether code of its distribution gives a class or module computed names."""
    distribution = owner.module.distribution
    if stored := _stored(resolver, distribution):
        return owner.path in stored.patched
    words, calls = _spellings(resolver, owner), _by_word(resolver, distribution, _CALLS)
    modules = _matching(resolver, distribution, _PATCHES, words)
    # It may be handed to a function as a module runs.
    callers = {module for word in words for module, _ in calls.get(word, ())}
    modules += _listed(resolver, [owner.module.name, *sorted(callers)])
    return any(each.path == owner.path for module in modules for each in _patched(resolver, module))


def subclasses(resolver: ApiResolver, cls: Node) -> list[Node] | None:
    """All those in the class's own distribution. None if they are too many, or one cannot be read."""
    found = {cls.path: cls}
    for parent in (waiting := [cls]):
        for path in _direct_subclasses(resolver, parent):
            if path not in found:
                if len(found) > _MAX_SUBCLASSES or not (heir := first_node([resolver.find(path)], "class")):
                    return None
                found[path] = heir
                waiting.append(heir)
    return waiting[1:]


def definers(resolver: ApiResolver, distribution: Distribution, name: str) -> list[Node]:
    """The modules that seem to define a name at their top level."""
    return _matching(resolver, distribution, _DEFINES, [name])[:_MAX_DEFINERS]


def own_modules(resolver: ApiResolver, distribution: Distribution) -> list[Node]:
    """Without tests, scripts, and copies of other packages."""
    return _listed(resolver, sorted(distribution.files.modules))


def _listed(resolver: ApiResolver, names: Iterable[str]) -> list[Node]:
    unlisted = knowledge().unlisted_folders
    kept = (name for name in names if not _TESTS.search(name) and unlisted.isdisjoint(name.split(".")[1:]))
    return list(filter(None, map(resolver.module, kept)))


def _stored(resolver: ApiResolver, distribution: Distribution) -> Overview | None:
    def load() -> Overview | None:
        return (row := resolver.modules.stored(distribution, "overview")) and Overview(*row)

    return resolver.memo.answer(("overview", distribution.key), load, None)


def _matching(
    resolver: ApiResolver, distribution: Distribution, patterns: Iterable[str], words: Iterable[str]
) -> list[Node]:
    """The modules that match one of the patterns, with one of the words filled in."""
    found = (each for word in words for each in resolver.modules.search(distribution, word, patterns))
    return _listed(resolver, sorted({module for module, _ in found}))


def _by_word(
    resolver: ApiResolver, distribution: Distribution, pattern: str
) -> dict[str, set[tuple[str, str]]]:
    """For the last word of each item in the pattern's second group: the module, and the first group."""

    def compute() -> dict[str, set[tuple[str, str]]]:
        found: dict[str, set[tuple[str, str]]] = {}
        for module, match in resolver.modules.search(distribution, "", [pattern]):
            for word in _LAST_WORD.findall(match[2]):
                found.setdefault(word.decode(), set()).add((module, match[1].decode()))
        return found

    return resolver.memo.answer((pattern, distribution.key), compute, {})


@remembered(in_loop=[])
def _spellings(resolver: ApiResolver, node: Node) -> list[str]:
    """Its own name, and those that imports and assignments give it."""
    words, distribution = [node.name], node.module.distribution
    for word in islice(words, _MAX_SPELLINGS):
        renamed = (match for _, match in resolver.modules.search(distribution, word, _RENAMES))
        aliases = {match[1].decode() for match in renamed if _is_in_import(match)}
        aliases.update(alias for _, alias in _by_word(resolver, distribution, _ALIASES).get(word, ()))
        words += sorted(aliases.difference(words))
    return words


def _is_in_import(match: re.Match[bytes]) -> bool:
    """Docstrings are full of "a table as a list"."""
    text, start = match.string, match.start()
    return bool(_IN_IMPORT.fullmatch(text, text.rfind(b"\n", 0, start), start))


@remembered(in_loop=[])
def _direct_subclasses(resolver: ApiResolver, cls: Node) -> list[str]:
    distribution = cls.module.distribution
    if stored := _stored(resolver, distribution):
        return stored.subclasses.get(cls.path, [])
    modules = _matching(resolver, distribution, _INHERITS, words := _spellings(resolver, cls))
    heirs = (
        each for module in modules for each in _classes(module) if any(map(each.binding.text.count, words))
    )
    return [heir.path for heir in heirs if cls.path in _base_paths(resolver, heir)]


def _survey(resolver: ApiResolver, modules: list[Node]) -> Overview:
    summaries = [each for module in modules for each in module.module.summaries]
    subclasses: dict[str, list[str]] = {}
    for cls in (each for module in modules for each in _classes(module)):
        for base in _base_paths(resolver, cls):
            subclasses.setdefault(base, []).append(cls.path)
    return Overview(
        subclasses,
        sorted({name for each in summaries for name in each.assigned}),
        sorted({name for each in summaries for name in each.assigned_to_modules}),
        sorted({each.path for module in modules for each in _patched(resolver, module)}),
        {each.file: each.problem for each in summaries if each.problem},
    )


def _classes(module: Node) -> list[Node]:
    """Without their members."""
    return [
        Node(module.module, summary, name, Binding("class", line, header))
        for summary in module.module.summaries
        for name, line, header in summary.classes
    ]


def _base_paths(resolver: ApiResolver, cls: Node) -> list[str]:
    return [base.path for base in resolver.bases(cls) if isinstance(base, Node)]


def _patched(resolver: ApiResolver, module: Node) -> Iterator[Node]:
    for summary in module.module.summaries:
        yield from _patched_in_file(resolver, Node(module.module, summary))


def _patched_in_file(resolver: ApiResolver, at: Node) -> Iterator[Node]:
    names = list(at.summary.patched)
    for callee, *arguments in at.summary.calls:
        function = resolver.named(callee, at) if set(arguments) - {"__name__"} else None
        if isinstance(function, Node) and function.summary.traits & Trait.SETS_ATTRIBUTES:
            names += arguments
    if "*" in names:
        yield from (each for each in _classes(at) if each.summary is at.summary)
    if _is_shell_for_importer(resolver, at):
        yield at
    found = (resolver.find(name) if ":" in name else resolver.named(name, at) for name in names)
    yield from (each for each in found if isinstance(each, Node))


def _is_shell_for_importer(resolver: ApiResolver, package: Node) -> bool:
    """Whether a package lists no names, and imports a module of its own that installs an import hook."""
    names = package.summary.names
    if not package.module.is_package or "__all__" in names:
        return False
    imported = [each for bindings in names.values() for each in bindings if each.kind == "import"]
    if any(each.traits & Trait.RE_EXPORTED for each in imported):  # As good as an `__all__`.
        return False
    own = (each.text for each in imported if each.text.startswith((f"{package.path}.", f"{package.path}:")))
    modules = (
        resolver.module(text.replace(":", ".")) or resolver.module(text.partition(":")[0]) for text in own
    )
    return any(each and each.summary.traits & Trait.SERVES_MODULES for each in modules)
