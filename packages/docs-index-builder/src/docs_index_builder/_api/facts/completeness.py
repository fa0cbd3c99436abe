"""Whether a name that the source does not define is surely absent.

Each `_doubts` function yields the reasons why the name may be there after all. With none, it is absent.
"""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Literal, NamedTuple

from docs_index_builder._api.facts.decorators import keeps_class
from docs_index_builder._api.facts.extensions import patched_onto
from docs_index_builder._api.facts.overview import is_assigned, is_patched, subclasses
from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.resolving.hooks import outcome
from docs_index_builder._api.resolving.memo import remembered
from docs_index_builder._api.resolving.nodes import Node, Target, Unread
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._api.summaries.records import Summary, Trait
from docs_index_builder._text import shortened
from docs_index_core.api import Completeness

_SHAPING_HOOKS = ("__new__", "__init__", "__prepare__")
_SPECIAL = re.compile(r"__\w*|_\w+?__\w+|_abc_impl|_is_(?:runtime_)?protocol")
"""The members that Python itself gives a class, and those whose names it mangles."""
_MODULE_SPECIAL = re.compile(r"__(?!all__|(?:version|author|licen[cs]e|copyright|title)\w*__)\w+__|_\w+_CAPI")
_MIN_DECLARED = 10
_MAX_EXPLANATION = 800


class Absence(NamedTuple):
    """The fields of `api.Missing` that follow the name."""

    completeness: Completeness
    explanation: str = ""
    foreign_bases: tuple[str, ...] = ()
    doubt: str = ""


class _OnlyData(str):
    """A doubt that leaves room for data, but not for a method."""


def absence_in_module(resolver: ApiResolver, module: Node, name: str, *, is_thorough: bool = True) -> Absence:
    """Unless `is_thorough`, what the rest of the package may add is not looked at."""
    hook = resolver.defined(module, "__getattr__")
    return _explained(resolver, hook, name) or _weighed(_module_doubts(resolver, module, name, is_thorough))


def absence_of_submodule(resolver: ApiResolver, parent: Node, name: str) -> Absence:
    """For `import parent.name`."""
    return _weighed(_submodule_doubts(resolver, parent, name))


def absence_in_class(
    resolver: ApiResolver,
    cls: Node,
    name: str,
    *,
    is_instance: bool,
    is_exact: bool,
    is_thorough: bool = True,
) -> Absence:
    hook = (resolver.member if is_instance else partial(_metaclass_member, resolver))(cls, "__getattr__")
    if explained := _explained(resolver, hook, name):
        return explained
    is_inexact = is_instance and not is_exact
    doubts = _class_doubts(resolver, cls, name, is_instance)
    if is_inexact and is_interface(resolver, cls):
        doubts = [f"{cls.path} is an interface, which anyone may implement"]
    if is_thorough:
        heirs = _subclass_doubts(resolver, cls, name) if is_inexact else ()
        doubts = chain(doubts, _patching_doubts(resolver, cls, name, is_instance), heirs)
    foreign = dict.fromkeys(base for each in resolver.lineage(cls) for base in _foreign_bases(resolver, each))
    return _weighed(doubts, tuple(foreign))


def has_plain_metaclass(resolver: ApiResolver, cls: Node, *hooks: str) -> bool:
    """Whether the metaclass that the class names, if any, defines none of the given hooks, or none at all."""
    metaclass = resolver.metaclass(cls)
    if not isinstance(metaclass, Node):
        return metaclass is not None and metaclass.name in ("ABCMeta", "type")
    is_read = all(base is not None for each in resolver.lineage(metaclass) for base in resolver.bases(each))
    return is_read and not any(
        resolver.member(metaclass, each) for each in hooks or ("__call__", *_SHAPING_HOOKS)
    )


def is_interface(resolver: ApiResolver, cls: Node) -> bool:
    """Its values are of classes that anyone may write."""
    applied = (text for each in cls.binding.members.values() for text in each[0].decorators)
    return any("abstract" in text for text in applied) or bool(
        {"Protocol", "ABC"} & {*resolver.base_names(cls)}
    )


def _weighed(doubts: Iterable[str], foreign_bases: tuple[str, ...] = ()) -> Absence:
    """Later doubts are dearer to find, so it stops at the first that leaves the namespace open."""
    absence = Absence("complete", foreign_bases=foreign_bases)
    for doubt in doubts:
        if not isinstance(doubt, _OnlyData):
            return Absence("open", doubt=doubt)
        absence = absence._replace(completeness="getattr", doubt=doubt)
    return absence


def _explained(resolver: ApiResolver, hook: Target, name: str) -> Absence | None:
    """A `__getattr__` that refuses the name in words of its own settles the matter."""
    words = outcome(resolver, hook, name).explanation if isinstance(hook, Node) else ""
    return Absence("complete", shortened(words, _MAX_EXPLANATION)) if words else None


def _may_serve(resolver: ApiResolver, hook: Target, name: str) -> bool:
    return hook is not None and not (isinstance(hook, Node) and outcome(resolver, hook, name).is_refused)


def _module_doubts(resolver: ApiResolver, module: Node, name: str, is_thorough: bool) -> Iterator[str]:
    if _may_serve(resolver, resolver.defined(module, "__getattr__"), name):
        yield f"{module.path} has a __getattr__"
    if _MODULE_SPECIAL.fullmatch(name):
        yield "Python gives modules such names"
    if doubt := _unlisted_names(
        resolver, module, "private" if name[0] == "_" and not name.endswith("__") else "public"
    ):
        yield doubt
    if module.module.is_package and module.summary.traits & Trait.SERVES_MODULES:
        yield f"{module.path} may serve a submodule of that name"
    if _is_on_disk(module, name):
        yield "a file of that name is there"
    if not is_thorough:
        return
    if is_assigned(resolver, module.module.distribution, name, to_module=True) or is_patched(
        resolver, module
    ):
        yield f"other code of the package sets attributes of {module.path}"
    if other := patched_onto(resolver, module.module.distribution, name).get(module.name):
        yield f"{other} sets it"


def _submodule_doubts(resolver: ApiResolver, parent: Node, name: str) -> Iterator[str]:
    parts = parent.path.split(".")
    names = [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
    ancestors = list(filter(None, map(resolver.module, names)))
    for each in ancestors:
        if each.module.problem or any(one.traits & Trait.EDITS_MODULES for one in each.module.summaries):
            yield each.module.problem or f"{each.path} reaches into the import system"
    if not parent.summary.file.endswith(".py"):
        yield f"{parent.path} has no Python source"
    if _is_on_disk(parent, name):
        yield "a file of that name is there"
    yield from (
        f"other code of the package fills {each.path}" for each in ancestors if is_patched(resolver, each)
    )


@remembered(in_loop="modules import * from each other")
def _unlisted_names(resolver: ApiResolver, module: Node, kind: Literal["public", "private"]) -> str:
    """Why a module may have names of this kind that its files do not show. Empty if it has none."""
    summaries, source = module.module.summaries, module.summary
    if module.module.problem:
        return module.module.problem
    if kind == "public" and (stubs := _whole_stubs(module)):
        return _unlisted_stars(resolver, [star for each in stubs for star in each.stars], kind)
    if kind == "public" and summaries and module.path in knowledge().complete_modules:
        return ""
    if not source.file.endswith(".py") or module.module.is_extension:
        return f"what runs as {module.path} is no Python source"
    if source.traits & Trait.MAKES_NAMES:
        return f"{module.path} writes to its own namespace"
    for callee, *arguments in source.calls:
        if _may_fill_caller(resolver.named(callee, module), is_told_name="__name__" in arguments):
            return f"{module.path} calls {callee}, which edits modules"
    return _unlisted_stars(resolver, source.stars, kind)


def _whole_stubs(module: Node) -> list[Summary]:
    """The module's stubs, if they can be trusted to list all its public names."""
    stubs = [each for each in module.module.summaries if each.is_stub]
    if module.top_level in knowledge().complete_stubs:
        return [] if "._" in module.path or module.module.is_extension else stubs
    # Authors who declare many names that their source only makes as it runs have listed what it makes.
    source, own_files = module.summary, module.module.distribution.files.modules[module.path]
    made = [
        name for each in stubs if each.file in own_files for name in each.names if name not in source.names
    ]
    is_listed = source.traits & Trait.MAKES_NAMES and not source.stars and len(made) >= _MIN_DECLARED
    return stubs if is_listed else []


def _may_fill_caller(callee: Target, *, is_told_name: bool) -> bool:
    if not isinstance(callee, Node):
        return callee is not None and callee.name in ("global_enum", "_convert_")
    own, around = callee.binding.traits, callee.summary.traits
    # Given a module's name, it may also hand that on to a helper beside it.
    has_helper = around & Trait.EDITS_MODULES and around & (Trait.SETS_ATTRIBUTES | Trait.SERVES_MODULES)
    return bool(own & Trait.EDITS_MODULES or (is_told_name and (own & Trait.SETS_ATTRIBUTES or has_helper)))


def _unlisted_stars(resolver: ApiResolver, stars: Iterable[str], kind: Literal["public", "private"]) -> str:
    for name in stars:
        if not (source := resolver.module(name)):
            if kind == "public" or not resolver.modules.environment.is_standard(name):
                return f"* is imported from {name}, which is not read"
        # Only an `__all__` lets a star import bring private names.
        elif resolver.exports(source) is None and (kind == "public" or _may_have_all(source)):
            if "__getattr__" in source.summary.names:
                return f"* is imported from {name}, which has a __getattr__"
            if kind == "private":
                return f"* is imported from {name}, whose __all__ is computed"
            if doubt := _unlisted_names(resolver, source, kind):
                return doubt
    return ""


def _may_have_all(module: Node) -> bool:
    return "__all__" in module.summary.names or not module.summary.file.endswith(".py")


def _is_on_disk(package: Node, name: str) -> bool:
    """A file can be there that no metadata lists."""
    if not package.module.is_package or not package.summary.file:
        return False
    folder = Path(package.module.distribution.files.path(package.summary.file)).parent
    try:
        return any(each.name.partition(".")[0] == name for each in folder.iterdir())
    except OSError:
        return True


def _class_doubts(resolver: ApiResolver, cls: Node, name: str, is_instance: bool) -> Iterator[str]:
    """Those that the class and its bases show."""
    if _SPECIAL.fullmatch(name):
        yield "Python gives classes such names"
    if cls.is_ambiguous:
        yield f"{cls.path} may be another class at run time"
    if _metaclass_member(resolver, cls, name) or (name in ("mro", "register") and not is_instance):
        yield "the metaclass has the name"
    if not is_instance and _may_serve(resolver, _metaclass_member(resolver, cls, "__getattr__"), name):
        yield "the metaclass has a __getattr__"
    for closed, made_names in _closed_ancestors(resolver, cls):
        if re.fullmatch(made_names, name) or (name[0] == "_" and closed.summary.is_stub):
            yield f"{closed.path} gets such names at run time"
        yield _OnlyData(f"{closed.path} holds data under any name")
    for each in _unvouched(resolver, cls):
        yield from _body_doubts(resolver, each, name, is_instance)
    for each in resolver.lineage(cls):
        if name in each.summary.assigned or _is_alias_from_decorator(each, name):
            yield f"code of {each.module.name} sets an attribute of that name"
        for base in _foreign_bases(resolver, each):
            if name[0] == "_":
                yield f"the private names of {base} are not known"
            elif is_instance and not base.startswith("builtins."):
                yield _OnlyData(f"{base} may give its instances data")


def _patching_doubts(resolver: ApiResolver, cls: Node, name: str, is_instance: bool) -> Iterator[str]:
    """Those that the rest of its package shows, and the packages that extend that."""
    lineage = resolver.lineage(cls)
    for each in _unvouched(resolver, cls):
        if is_patched(resolver, each):
            yield f"other code of the package sets attributes of {each.path}"
    classes = {"", *(each.name for each in lineage)}
    for distribution in dict.fromkeys(each.module.distribution for each in lineage):
        if is_assigned(resolver, distribution, name, to_module=False):
            yield f"code of {distribution.name} sets an attribute of that name"
        for target, other in patched_onto(resolver, distribution, name).items():
            if target in classes:
                yield f"{other} sets it on the class"
            elif is_instance:
                yield _OnlyData(f"{other} sets it on {target}, which may be an instance")


def _body_doubts(resolver: ApiResolver, cls: Node, name: str, is_instance: bool) -> Iterator[str]:
    """Of one class, without what it inherits."""
    traits, members = cls.binding.traits, cls.binding.members
    is_whole_stub = cls.summary.is_stub and cls.top_level in knowledge().complete_stubs and name[0] != "_"
    if not (cls.summary.file.endswith(".py") or is_whole_stub) or traits & Trait.TYPING_ONLY:
        yield f"{cls.path} is only declared"
    if traits & Trait.MAKES_NAMES:
        yield f"{cls.path} makes names at run time"
    if not has_plain_metaclass(resolver, cls, *_SHAPING_HOOKS) or not keeps_class(resolver, cls):
        yield f"a metaclass or a decorator shapes {cls.path}"
    if cls.is_ambiguous or not _has_known_bases(resolver, cls):
        yield f"a base of {cls.path} is not known"
    if not is_instance:
        return
    hook = resolver.member(cls, "__getattr__") if "__getattr__" in members else None
    if "__getattribute__" in members or _may_serve(resolver, hook, name):
        yield f"{cls.path} has a __getattr__ or __getattribute__"
    if traits & Trait.STORES_DATA or cls.summary.traits & Trait.SETS_ATTRIBUTES:
        yield _OnlyData(f"{cls.module.name} sets attributes that its callers name")


def _subclass_doubts(resolver: ApiResolver, cls: Node, name: str) -> Iterator[str]:
    if (heirs := subclasses(resolver, cls)) is None:
        yield f"not all subclasses of {cls.path} are read"
        return
    is_closed = bool(_closed_ancestors(resolver, cls))
    seen = {each.path for each in resolver.lineage(cls)}
    for heir in heirs:
        if resolver.member(heir, name):
            yield f"the subclass {heir.path} has the name"
        for each in resolver.lineage(heir):
            if each.path not in seen and not is_closed:
                is_read = _has_known_bases(resolver, each) and not _foreign_bases(resolver, each)
                if not is_read or "__getattr__" in each.binding.members:
                    yield f"the subclass {heir.path} may have any name"
            seen.add(each.path)
    if heirs:
        yield _OnlyData(f"{cls.path} is made for subclassing, and another package's subclass may hold data")


def _has_known_bases(resolver: ApiResolver, cls: Node) -> bool:
    def is_known(base: Target) -> bool:
        if not isinstance(base, Unread):
            return base is not None and not base.is_ambiguous
        is_standard = resolver.modules.environment.is_standard(base.dotted)
        return is_standard and base.name not in knowledge().open_bases

    return all(map(is_known, resolver.bases(cls)))


def _foreign_bases(resolver: ApiResolver, cls: Node) -> list[str]:
    unread = (base for base in resolver.bases(cls) if isinstance(base, Unread))
    return [base.dotted for base in unread if base.name not in knowledge().empty_bases]


def _closed_ancestors(resolver: ApiResolver, cls: Node) -> list[tuple[Node, str]]:
    """Those whose source lists all their methods, each with the pattern of the ones made at run time."""
    closed = knowledge().closed_classes
    named = ((each, f"{each.top_level}.{each.name}") for each in resolver.lineage(cls))
    return [(each, closed[name]) for each, name in named if name in closed]


def _unvouched(resolver: ApiResolver, cls: Node) -> list[Node]:
    """The class and its ancestors, but for the closed ones and theirs."""
    vouched = {
        each.path for closed, _ in _closed_ancestors(resolver, cls) for each in resolver.lineage(closed)
    }
    return [each for each in resolver.lineage(cls) if each.path not in vouched]


def _is_alias_from_decorator(cls: Node, name: str) -> bool:
    """`@define_aliases({"linewidth": ["lw"]})` makes `set_lw`."""
    return any(
        re.search(rf"""["']{re.escape(name.partition("_")[2])}["']""", each)
        for each in cls.binding.decorators
    )


def _metaclass_member(resolver: ApiResolver, cls: Node, name: str) -> Target:
    metaclasses = (resolver.metaclass(each) for each in resolver.lineage(cls))
    members = (resolver.member(each, name) for each in metaclasses if isinstance(each, Node))
    return next(filter(None, members), None)
