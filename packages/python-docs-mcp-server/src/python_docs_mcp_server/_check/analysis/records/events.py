"""What code does with the names that the behaviour rules watch."""

import ast
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple

from docs_index_core.api import ApiObject, Packages
from docs_index_core.syntax import Definition

from .stdlib import Stdlib
from .values import Flag, PackageValue, StdlibValue, UnknownImport, UserValue, Value, is_instance
from .versions import INSTALLED_PACKAGES, VersionSet

Action = Literal[
    "import",  # A module. The node is an alias or an ImportFrom.
    "read",  # Any mention of a name. The node is a Name, an Attribute or an alias.
    "assign",  # A variable or attribute that is set or deleted. The node is the Name or Attribute.
    "call",  # The callee. The node is the Call.
    "subscript",  # A class, or the class of an instance. The node is the Subscript.
    "with",  # The class of a context manager, which is the node.
    "iterate",  # The class of an iterable, which is the node.
    "test",  # A value that is tested for truth, which is the node.
    "format",  # The value of an f-string's field. The node is the FormattedValue.
    "operator",  # Each operand. The node is a BinOp, UnaryOp, Compare or AugAssign.
    "except",  # Each class that a handler names. The node is the ExceptHandler.
    "class",  # Each ancestor and decorator. The node is the ClassDef.
    "function",  # Its own name, and each decorator. The node is the definition.
    "parameter",  # Its name. The node is the arg.
    "try",  # No subject. The node is the statement.
    "annotation",  # No subject. The node is the annotation, and the versions are those that evaluate it.
]
Parent = Definition | ast.Lambda

ANY_SUBJECT = ""
"""Watches every event of an action."""


class Guard(NamedTuple):
    """What stands around a piece of code. The fields are as in `Event`."""

    reachable: VersionSet
    caught: frozenset[str]


@dataclass(slots=True)
class Event:
    action: Action
    subject: str
    """As it is watched: a dotted name, `.name` for that member of anything, or `ANY_SUBJECT`."""
    node: ast.AST
    reachable: VersionSet
    caught: frozenset[str]
    """The exceptions that a surrounding `try` or `with` expects. A bare `except` is BaseException."""
    parents: tuple[Parent, ...]
    """The definitions around it, outermost first."""
    value: ast.expr | None = None
    """What is assigned."""
    versions: tuple[str, ...] = ()
    """The known versions that reach it."""

    @property
    def is_as_installed(self) -> bool:
        """False in code that may be meant for other versions of the packages."""
        return bool(self.reachable & INSTALLED_PACKAGES)


class Watchlist:
    """Tells which watched subjects a value goes by, through aliases and base classes."""

    def __init__(
        self, watched: Collection[tuple[str, str]], stdlib: Stdlib, packages: Packages | None
    ) -> None:
        self._stdlib = stdlib
        self._packages = packages
        self._subjects: defaultdict[str, set[str]] = defaultdict(set)
        self._by_last_name: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for action, subject in watched:
            self._subjects[action].add(subject)
            self._by_last_name[action, subject.rpartition(".")[2]].append(subject)
        self.unconditional = {action for action, subject in watched if subject == ANY_SUBJECT}
        """The actions whose every event is watched."""
        self._matches: dict[tuple[str, str], list[str]] = {}

    def has(self, action: Action, subject: str) -> bool:
        return subject in self._subjects[action]

    def subjects(self, action: Action, value: Value) -> list[str]:
        # To read or call an instance is not to read or call its class.
        by_class = action not in ("read", "call")
        if isinstance(value, StdlibValue):
            subjects = self._of_stdlib(action, value.name) if by_class or not value.is_instance else []
            return self._of_stdlib(action, value.held_by) + subjects if value.held_by else subjects
        if isinstance(value, PackageValue):
            return self._of_package(action, value.definition) if by_class or not is_instance(value) else []
        if isinstance(value, UserValue) and by_class:
            subjects = [each for base in value.of.foreign_bases for each in self.subjects(action, base)]
            # An instance of a subclass of `typing.List[int]` is a list, and no form of `typing`.
            return [each for each in subjects if not (value.is_instance and each.startswith("typing."))]
        if isinstance(value, Flag):
            return self._of_stdlib(action, type(value.value).__name__)
        return [value.name] if isinstance(value, UnknownImport) and self.has(action, value.name) else []

    def subjects_of_member(self, action: Action, owner: Value, name: str) -> list[str]:
        """Those that name this member of `owner`, whether or not it exists."""
        if (action, name) not in self._by_last_name:
            return []
        if action != "assign" and isinstance(owner, UserValue) and owner.own_member(name):
            owner = None
        return [
            subject
            for subject in self._by_last_name[action, name]
            if subject == f".{name}" or self._goes_by(owner, subject.rpartition(".")[0])
        ]

    def _goes_by(self, value: Value, name: str) -> bool:
        if isinstance(value, StdlibValue):
            return name == value.name or name in self._stdlib.other_names(value.name)
        if isinstance(value, UserValue):
            return any(self._goes_by(base, name) for base in value.of.foreign_bases)
        return isinstance(value, PackageValue) and self._is_named(value.definition, name)

    def _of_stdlib(self, action: Action, name: str) -> list[str]:
        if (matches := self._matches.get((action, name))) is None:
            names = dict.fromkeys((name, *self._stdlib.other_names(name)))
            matches = self._matches[action, name] = [each for each in names if self.has(action, each)]
        return matches

    def _of_package(self, action: Action, target: ApiObject) -> list[str]:
        if (action, target.name) not in self._matches:
            namesakes = self._by_last_name.get((action, target.name.rpartition(".")[2]), ())
            self._matches[action, target.name] = [each for each in namesakes if self._is_named(target, each)]
        return self._matches[action, target.name]

    def _is_named(self, target: ApiObject, name: str) -> bool:
        """Only names in its own package are looked up, so that no other package is read."""
        tops = target.name.partition(".")[0], target.path.partition(":")[0].partition(".")[0]
        found = self._packages.find(name) if self._packages and name.partition(".")[0] in tops else None
        return isinstance(found, ApiObject) and found.path == target.path
