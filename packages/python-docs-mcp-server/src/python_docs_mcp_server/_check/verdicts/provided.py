"""Whether the project itself supplies a name that a library lacks."""

import ast
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain

from ..analysis import Outline, ProjectFile, provisions
from ..analysis.records.uses import Suppliers, Use


class Provided:
    """Serves one piece of code. It is asked only about would-be findings, so clean code reads no file."""

    def __init__(self, tree: ast.Module, file: ProjectFile | None) -> None:
        self._tree = tree
        self._file = file
        self.searched: set[str] = set()
        self.supplies = cache(self._supplies)

    def covers(self, use: Use) -> bool:
        owner, _, name = use.name.rpartition(".")
        return self.supplies(owner or "builtins", name, use.suppliers)

    def may_cover(self, use: Use) -> bool:
        """Whether the project gives the owner attributes whose names are computed."""
        any_name = f"{use.name.rpartition('.')[0].rpartition('.')[2]}.*"
        return any(any_name in outline.assigned for outline in self._outlines(any_name))

    def _supplies(self, owner: str, name: str, suppliers: Suppliers) -> bool:
        for outline in self._outlines(name):
            set_on, classes = outline.assigned.get(name, ()), outline.members.get(name, frozenset[str]())
            if (
                owner.rpartition(".")[2] in set_on
                or (set_on and suppliers >= Suppliers.ANY_ASSIGNMENT)
                or (classes and suppliers >= Suppliers.ANY_CLASS)
                or (classes and suppliers >= Suppliers.SUBCLASSES and self._may_derive_from(owner, classes))
            ):
                return True
        return False

    def _may_derive_from(self, owner: str, classes: frozenset[str]) -> bool:
        """Whether one of `classes`, or a class that mixes it in, has `owner`'s name or package."""
        own = (each for each in sorted(classes) if each.isidentifier())
        heirs = (
            heir for each in own for outline in self._outlines(each) for heir in outline.heirs.get(each, ())
        )
        package, last = f"{owner.partition('.')[0]}.", owner.rpartition(".")[2]
        return any(each.endswith(last) or each.startswith(package) for each in chain(classes, heirs))

    def _outlines(self, word: str) -> Iterator[Outline]:
        yield self._own
        if self._file:
            self.searched.add(word)
            yield from (each.outline for each in self._file.files_mentioning(word))

    @cached_property
    def _own(self) -> Outline:
        return provisions(self._tree)
