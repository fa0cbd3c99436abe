"""What the analysis asks about the other files of a project."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

ALL_NAMES = "(names)"
"""The key of `Outline.definitions` that lists the others, since what is read from it is noted key by key."""


class Outline(NamedTuple):
    """What one file means for the others. It holds only what `marshal` can store."""

    definitions: dict[str, tuple[str, ...]]
    """For each top-level name, the statements that bind it, cut down. `*` has the star imports."""
    assigned: dict[str, frozenset[str]]
    """For each attribute that it sets on something other than `self`, the last names of those things.

    The key `Owner.*` says that it sets attributes of `Owner` whose names are computed.
    """
    members: dict[str, frozenset[str]]
    """For each member of its classes, the names of those classes and of their imported bases."""
    heirs: dict[str, frozenset[str]]
    """For the last name of each base class, those same names. They tell what a mixin is mixed with."""

    @property
    def provided(self) -> set[str]:
        return self.assigned.keys() | self.members.keys() | self.heirs.keys()


class ProjectFile(Protocol):
    """One file of a project, or a folder that is imported as a package. It is hashable."""

    @property
    def outline(self) -> Outline: ...

    def imported(self, module: str, level: int) -> "ProjectFile | None":
        """The project's own file that an import in this one finds. `level` counts the leading dots."""
        ...

    def files_mentioning(self, word: str) -> "Iterable[ProjectFile]":
        """At least those of the project's files whose outline provides `word`. See `may_provide`."""
        ...
