"""Judges from where each dynamic write stands whether a module or class can have names beyond its source."""

import ast
import re
from collections.abc import Mapping

from docs_index_builder._api.summaries.dynamic import DynamicWrite, DynamicWrites
from docs_index_builder._api.summaries.records import Namespace, Trait
from docs_index_builder._api.summaries.source import Lines
from docs_index_core.syntax import Function

_COPYING_METHODS = re.compile(r"__(?:set|del|get)(?:attr|state|item)?__|.*(?:copy|clone).*|__finalize__")
"""They set only the attributes that exist already, or that the caller's own code names."""
_NAMES_INIT = re.compile(rb"""__init__(?:["']| = )""")
_HANDS_ON_CLASS = re.compile(r"(?m)^ *(?!super|setattr)[\w.]+\(cls[,)]")
_ADDS_TO_ALL = re.compile(rb"__all__\.(?:append|extend)")
_MODULE_HOOKS = ("__getattr__", "__dir__")
_OWN = ("self", "cls", "type(self)", "self.__class__")


class NameMaking:
    """It must be shown a class's methods before the class, and all classes before the module."""

    def __init__(self, source: Lines) -> None:
        self._source = source
        self._writes = DynamicWrites(source.data)
        self._function_of: dict[DynamicWrite, str] = {}
        self._in_class: set[DynamicWrite] = set()

    def function_traits(self, function: Function) -> int:
        traits = Trait.NONE
        for write in self._writes_in(function):
            self._function_of[write] = function.name
            if write.kind in ("modules", "importer"):
                traits |= Trait.EDITS_MODULES
            elif write.is_computed_attribute:
                traits |= Trait.SETS_ATTRIBUTES
        return traits

    def class_traits(self, cls: ast.ClassDef) -> int:
        hooks = (each for each in cls.body if isinstance(each, Function) and each.name == "__init_subclass__")
        is_handed_on = any(_HANDS_ON_CLASS.search(self._source.lines_of(each)) for each in hooks)
        traits = Trait.MAKES_NAMES if is_handed_on else Trait.NONE
        for write in self._writes_in(cls):
            self._in_class.add(write)
            method = self._function_of.get(write)
            if write.kind == "locals" and method is None:
                traits |= Trait.MAKES_NAMES
            elif write.is_computed_attribute and not _COPYING_METHODS.fullmatch(method or ""):
                is_public = method is not None and not method.startswith("_")
                is_cache = write.kind == "dictionary" and method != "__init__"
                is_data = write.target not in _OWN or (write.target == "self" and (is_public or is_cache))
                traits |= Trait.STORES_DATA if is_data else Trait.MAKES_NAMES
        return traits

    def module_traits(self, names: Namespace) -> int:
        traits = Trait.REPLACES_INIT if _NAMES_INIT.search(self._source.data) else Trait.NONE
        for write in self._writes.all:
            # A module's `__getattr__` stores only what it has just found.
            is_global = write.kind == "globals" and self._function_of.get(write) not in _MODULE_HOOKS
            if is_global or (write.kind == "locals" and self._is_at_top_level(write)):
                traits |= Trait.MAKES_NAMES
            elif write.kind == "modules":
                traits |= Trait.EDITS_MODULES
            elif write.kind == "importer":
                traits |= Trait.EDITS_MODULES | Trait.SERVES_MODULES
            elif write.is_computed_attribute and write.target != "self":
                traits |= Trait.SETS_ATTRIBUTES
        # Each addition outside a function has made a binding, beside the first one.
        if len(_ADDS_TO_ALL.findall(self._source.data)) >= max(len(names.get("__all__", ())), 1):
            traits |= Trait.CHANGES_ALL
        return traits

    def patched(self, names: Namespace, local_imports: Mapping[str, str]) -> list[str]:
        """As `Summary.patched` has them."""
        targets: set[str] = set()
        for write in self._writes.all:
            bindings = names.get(write.target.partition(".")[0])
            if write.kind == "modules" and write.target:
                targets.add(f"{write.target}:")
            elif write.is_computed_attribute and bindings and bindings[-1].kind in ("class", "import"):
                targets.add(write.target)
            elif write.is_computed_attribute and self._is_at_top_level(write) and write.target not in _OWN:
                targets.add("*")
            elif write.is_computed_attribute and write.target in local_imports:
                targets.add(local_imports[write.target])
        return sorted(targets)

    def assigned(self) -> set[tuple[str, str]]:
        """The target and name of each `setattr(target, "name", ...)`."""
        return {(write.target, write.name) for write in self._writes.all if write.name}

    def _is_at_top_level(self, write: DynamicWrite) -> bool:
        return write not in self._function_of and write not in self._in_class

    def _writes_in(self, definition: ast.stmt) -> list[DynamicWrite]:
        return self._writes.between(*self._source.span(definition))
