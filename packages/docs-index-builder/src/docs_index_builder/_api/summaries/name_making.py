"""Judges from where each dynamic site stands whether a module or class can have names beyond its source."""

import ast
import re

from docs_index_builder._api.summaries.dynamic import Site, Sites
from docs_index_builder._api.summaries.records import Scope, Trait
from docs_index_builder._api.summaries.source import Function, Source

_COPYING_METHODS = re.compile(r"__(?:set|del|get)(?:attr|state|item)?__|.*(?:copy|clone).*|__finalize__")
"""They set only the attributes that exist already, or that the caller's own code names."""
_NAMES_INIT = re.compile(rb"""__init__(?:["']| = )""")
_HANDS_ON_CLASS = re.compile(r"(?m)^ *(?!super)[\w.]+\(cls[,)]")
_ADDS_TO_ALL = re.compile(rb"__all__\.(?:append|extend)")
_OWN = ("self", "cls", "type(self)", "self.__class__")


class NameMaking:
    """It must be shown a class's methods before the class, and all classes before the module."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._sites = Sites(source.data)
        self._function_of: dict[Site, str] = {}
        self._in_class: set[Site] = set()

    def function_traits(self, function: Function) -> int:
        traits = Trait.NONE
        for site in self._sites_in(function):
            self._function_of[site] = function.name
            if site.kind == "modules":
                traits |= Trait.EDITS_MODULES
            elif site.is_computed_attribute:
                traits |= Trait.SETS_ATTRIBUTES
        return traits

    def class_traits(self, cls: ast.ClassDef) -> int:
        hooks = (each for each in cls.body if isinstance(each, Function) and each.name == "__init_subclass__")
        is_handed_on = any(_HANDS_ON_CLASS.search(self._source.text(each)) for each in hooks)
        traits = Trait.MAKES_NAMES if is_handed_on else Trait.NONE
        for site in self._sites_in(cls):
            self._in_class.add(site)
            method = self._function_of.get(site)
            if site.kind == "locals" and method is None:
                traits |= Trait.MAKES_NAMES
            elif site.is_computed_attribute and not _COPYING_METHODS.fullmatch(method or ""):
                is_public = method is not None and not method.startswith("_")
                is_cache = site.kind == "dictionary" and method != "__init__"
                is_data = site.target not in _OWN or (site.target == "self" and (is_public or is_cache))
                traits |= Trait.STORES_DATA if is_data else Trait.MAKES_NAMES
        return traits

    def module_traits(self, names: Scope) -> int:
        traits = Trait.REPLACES_INIT if _NAMES_INIT.search(self._source.data) else Trait.NONE
        for site in self._sites.all:
            # A module's `__getattr__` stores only what it has just found.
            is_global = site.kind == "globals" and self._function_of.get(site) not in (
                "__getattr__",
                "__dir__",
            )
            if is_global or (site.kind == "locals" and self._is_at_top_level(site)):
                traits |= Trait.MAKES_NAMES
            elif site.kind == "modules":
                traits |= Trait.EDITS_MODULES
            elif site.is_computed_attribute and site.target != "self":
                traits |= Trait.SETS_ATTRIBUTES
        # Each addition outside a function has made a binding, beside the first one.
        if len(_ADDS_TO_ALL.findall(self._source.data)) >= max(len(names.get("__all__", ())), 1):
            traits |= Trait.CHANGES_ALL
        return traits

    def patched(self, names: Scope) -> list[str]:
        """As `Summary.patched` has them."""
        targets: set[str] = set()
        for site in self._sites.all:
            bindings = names.get(site.target.partition(".")[0])
            if site.is_computed_attribute and bindings and bindings[-1].kind in ("class", "import"):
                targets.add(site.target)
            elif site.is_computed_attribute and self._is_at_top_level(site) and site.target not in _OWN:
                targets.add("*")
        return sorted(targets)

    def assigned(self) -> set[tuple[str, str]]:
        """The target and name of each `setattr(target, "name", ...)`."""
        return {(site.target, site.name) for site in self._sites.all if site.name}

    def _is_at_top_level(self, site: Site) -> bool:
        return site not in self._function_of and site not in self._in_class

    def _sites_in(self, definition: ast.stmt) -> list[Site]:
        return self._sites.between(self._source.start(definition), self._source.end(definition))
