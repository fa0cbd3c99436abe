"""Whether a name that the source does not define is surely absent. In doubt, a namespace is open."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from docs_index_builder._api.facts.decorators import keeps_class
from docs_index_builder._api.facts.overview import NO_OVERVIEW, overview
from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.resolving.hooks import Outcome, outcome
from docs_index_builder._api.resolving.nodes import Found, Node, Unread
from docs_index_builder._api.resolving.resolver import Resolver
from docs_index_builder._api.summaries.records import Summary, Trait
from docs_index_builder._api.summaries.source import parse_expression
from docs_index_builder._text import shortened
from docs_index_core.api import Completeness

_ORDER: tuple[Completeness, ...] = ("complete", "getattr", "open")
_SHAPING_HOOKS = ("__new__", "__init__", "__prepare__")
_MAX_SUBCLASSES = 400
_MAX_EXPLANATION = 800


class Absence(NamedTuple):
    completeness: Completeness
    explanation: str = ""
    foreign_bases: tuple[str, ...] = ()


_OPEN = Absence("open")


def absence_in_module(resolver: Resolver, module: Node, name: str, *, is_thorough: bool = True) -> Absence:
    """Unless `is_thorough`, what the rest of the package may add is not looked at."""
    if hook := resolver.defined(module, "__getattr__"):
        refusal = _outcome(resolver, hook, name)
        if refusal.explanation:
            return Absence("complete", shortened(refusal.explanation, _MAX_EXPLANATION))
        if not refusal.is_refused:
            return _OPEN
    if name.startswith("_") or not _has_only_listed_names(resolver, module) or _is_on_disk(module, name):
        return _OPEN
    facts = overview(resolver, module.module.distribution) if is_thorough else NO_OVERVIEW
    return _OPEN if name in facts.assigned_to_modules or module.path in facts.patched else Absence("complete")


def absence_of_submodule(resolver: Resolver, parent: Node, name: str) -> Absence:
    """For `import parent.name`. Code can put modules into `sys.modules`, or extend a package's path."""
    parts = parent.path.split(".")
    ancestors = filter(None, (resolver.module(".".join(parts[:end])) for end in range(1, len(parts) + 1)))
    summaries = [summary for each in ancestors for summary in each.module.summaries]
    is_open = any(each.problem or each.traits & Trait.EDITS_MODULES for each in summaries)
    has_source = parent.summary.file.endswith(".py")
    if is_open or not has_source or _is_on_disk(parent, name):
        return _OPEN
    return Absence("complete")


def absence_in_class(
    resolver: Resolver, cls: Node, name: str, *, is_instance: bool, is_exact: bool, is_thorough: bool = True
) -> Absence:
    hook = (
        resolver.member(cls, "__getattr__")
        if is_instance
        else _metaclass_member(resolver, cls, "__getattr__")
    )
    refusal = _outcome(resolver, hook, name)
    if refusal.explanation:
        return Absence("complete", shortened(refusal.explanation, _MAX_EXPLANATION))
    if name.startswith("_") or cls.is_ambiguous or _metaclass_member(resolver, cls, name):
        return _OPEN
    if not is_instance and (name in ("mro", "register") or (hook and not refusal.is_refused)):
        return _OPEN
    lineage = resolver.lineage(cls)
    closed = [each for each in lineage if _made_names(each) is not None]
    if any(re.fullmatch(_made_names(each) or "", name) for each in closed):
        return _OPEN
    vouched_for = {ancestor.path for each in closed for ancestor in resolver.lineage(each)}
    levels: list[Completeness] = ["getattr"] if closed else []
    for each in lineage:
        facts = overview(resolver, each.module.distribution) if is_thorough else NO_OVERVIEW
        # Code anywhere in a package can add to a class or to its instances.
        if name in facts.assigned or _is_alias_from_decorator(each, name):
            return _OPEN
        if each.path not in vouched_for:
            levels.append(_own_completeness(resolver, each, name, is_instance=is_instance))
            if levels[-1] == "open" or each.path in facts.patched:
                return _OPEN
    if is_instance and not is_exact:
        levels.append(_completeness_of_subclasses(resolver, cls, name, is_closed=bool(closed)))
    foreign = dict.fromkeys(base for each in lineage for base in _foreign_bases(resolver, each))
    return Absence(_most_open(levels), foreign_bases=tuple(foreign))


def has_plain_metaclass(resolver: Resolver, cls: Node, *hooks: str) -> bool:
    """Whether the metaclass that the class names, if any, defines none of the given hooks, or none at all."""
    metaclass = resolver.metaclass(cls)
    if not isinstance(metaclass, Node):
        return metaclass is not None and metaclass.name in ("ABCMeta", "type")
    is_read = all(base is not None for each in resolver.lineage(metaclass) for base in resolver.bases(each))
    return is_read and not any(
        resolver.member(metaclass, each) for each in hooks or ("__call__", *_SHAPING_HOOKS)
    )


def _outcome(resolver: Resolver, hook: Found, name: str) -> Outcome:
    return outcome(resolver, hook, name) if isinstance(hook, Node) else Outcome()


def _has_only_listed_names(resolver: Resolver, module: Node) -> bool:
    def compute() -> bool:
        summaries = module.module.summaries
        if not summaries or any(each.problem for each in summaries):
            return False
        if module.top_level in knowledge().complete_stubs and any(each.is_stub for each in summaries):
            return all(_stars_are_listed(resolver, each) for each in summaries if each.is_stub)
        source = summaries[0]
        if module.path in knowledge().complete_modules:
            return True
        if not source.file.endswith(".py") or source.traits & Trait.MAKES_NAMES:
            return False
        callees = (resolver.expression(parse_expression(callee), module) for callee, *_ in source.calls)
        if any(isinstance(each, Node) and each.binding.traits & Trait.EDITS_MODULES for each in callees):
            return False
        return _stars_are_listed(resolver, source)

    return resolver.once(("listed", module.path), compute, False)


def _stars_are_listed(resolver: Resolver, summary: Summary) -> bool:
    for source in map(resolver.module, summary.stars):
        if source is None:
            return False
        is_served = "__getattr__" in source.summary.names
        if resolver.exports(source) is None and (is_served or not _has_only_listed_names(resolver, source)):
            return False
    return True


def _is_on_disk(package: Node, name: str) -> bool:
    """A file can be there that no metadata lists."""
    if not package.module.is_package or not package.summary.file:
        return False
    folder = Path(package.module.distribution.files.path(package.summary.file)).parent
    try:
        return any(each.name.partition(".")[0] == name for each in folder.iterdir())
    except OSError:
        return True


def _own_completeness(resolver: Resolver, cls: Node, name: str, *, is_instance: bool) -> Completeness:
    """Of one class's body, without what it inherits."""
    known = knowledge()
    is_whole = cls.summary.file.endswith(".py") or (
        cls.summary.is_stub and cls.top_level in known.complete_stubs
    )
    traits = cls.binding.traits
    if not is_whole or cls.is_ambiguous or traits & (Trait.MAKES_NAMES | Trait.TYPING_ONLY):
        return "open"
    if not has_plain_metaclass(resolver, cls, *_SHAPING_HOOKS) or not keeps_class(resolver, cls):
        return "open"
    if not all(map(_is_known_base, resolver.bases(cls))):
        return "open"
    if not is_instance:
        return "complete"
    members = cls.binding.members
    if "__getattribute__" in members:
        return "open"
    if (
        "__getattr__" in members
        and not _outcome(resolver, resolver.member(cls, "__getattr__"), name).is_refused
    ):
        return "open"
    return (
        "getattr" if traits & Trait.STORES_DATA or cls.summary.traits & Trait.SETS_ATTRIBUTES else "complete"
    )


def _is_known_base(base: Found) -> bool:
    if not isinstance(base, Unread):
        return base is not None and not base.is_ambiguous
    is_standard = base.dotted.partition(".")[0] in sys.stdlib_module_names
    return is_standard and base.name not in knowledge().open_bases


def _foreign_bases(resolver: Resolver, cls: Node) -> list[str]:
    unread = (base for base in resolver.bases(cls) if isinstance(base, Unread))
    return [base.dotted for base in unread if base.name not in knowledge().empty_bases]


def _made_names(cls: Node) -> str | None:
    """The pattern of the methods that a class makes at run time, if its source lists all others."""
    return knowledge().closed_classes.get(f"{cls.top_level}.{cls.name}")


def _is_alias_from_decorator(cls: Node, name: str) -> bool:
    """`@define_aliases({"linewidth": ["lw"]})` makes `set_lw`."""
    return any(
        re.search(rf"""["']{re.escape(name.partition("_")[2])}["']""", each)
        for each in cls.binding.decorators
    )


def _completeness_of_subclasses(resolver: Resolver, cls: Node, name: str, *, is_closed: bool) -> Completeness:
    # An interface's values are of classes that anyone may write.
    is_abstract = any(
        "abstract" in text for each in cls.binding.members.values() for text in each[0].decorators
    )
    if is_abstract or any(base and base.name in ("Protocol", "ABC") for base in resolver.bases(cls)):
        return "open"
    facts = overview(resolver, cls.module.distribution)
    seen = {each.path for each in resolver.lineage(cls)}
    paths = list(facts.subclasses.get(cls.path, ()))
    for path in paths:
        subclass = resolver.find(path)
        if len(paths) > _MAX_SUBCLASSES or not isinstance(subclass, Node) or subclass.kind != "class":
            return "open"
        if resolver.member(subclass, name):
            return "open"
        for each in resolver.lineage(subclass):
            if each.path not in seen and not is_closed:
                is_read = all(map(_is_known_base, resolver.bases(each))) and not _foreign_bases(
                    resolver, each
                )
                if not is_read or "__getattr__" in each.binding.members:
                    return "open"
            seen.add(each.path)
        paths += [each for each in facts.subclasses.get(path, ()) if each not in paths]
    # A subclass in another package may have data of its own.
    return "getattr" if paths else "complete"


def _metaclass_member(resolver: Resolver, cls: Node, name: str) -> Found:
    metaclasses = (resolver.metaclass(each) for each in resolver.lineage(cls))
    return next(
        filter(None, (resolver.member(each, name) for each in metaclasses if isinstance(each, Node))), None
    )


def _most_open(levels: Iterable[Completeness]) -> Completeness:
    return _ORDER[max(map(_ORDER.index, levels), default=0)]
