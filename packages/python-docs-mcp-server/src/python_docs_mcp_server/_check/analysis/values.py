"""What the analysis can know of a value. `None` is the usual case: nothing."""

from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from .stdlib import ALL_VERSIONS, KNOWN_PLATFORM, NO_VERSIONS, VersionSet


@dataclass(frozen=True, slots=True)
class StdlibValue:
    """A module, class or function of the standard library, or an instance of such a class."""

    name: str
    is_instance: bool = False
    is_exact: bool = True
    """False if it may be of a subclass, with members of its own."""
    exists: VersionSet = ALL_VERSIONS
    """Elsewhere, getting it has failed already, and its uses add nothing to that."""
    deprecated: VersionSet = NO_VERSIONS
    """Where getting it has drawn a warning already."""


@dataclass(frozen=True, slots=True, eq=False)
class UserClass:
    """A class that the code defines, or an instance of it."""

    base: "Value"
    members: "dict[str, Value]" = field(default_factory=dict)
    declared: set[str] = field(default_factory=set[str])
    """The members that the class body annotates. Their type holds whatever is assigned."""


@dataclass(frozen=True, slots=True)
class Condition:
    """Where a test may be true, and where it may be false."""

    true: VersionSet
    false: VersionSet

    def negated(self) -> "Condition":
        return Condition(self.false, self.true)

    @property
    def depends_on_version(self) -> bool:
        goes_either_way = self.true & self.false
        return (goes_either_way | KNOWN_PLATFORM) != ALL_VERSIONS


@dataclass(frozen=True, slots=True)
class SystemInfo:
    """Something that describes the interpreter, such as `sys.version_info[:2]` or `os.name`."""

    reach: VersionSet
    """What to check of code under a test of it that cannot be worked out."""
    samples: tuple[tuple[VersionSet, Any], ...] = ()
    """Its value on an early and a late micro release of each version, if that is known."""


@dataclass(frozen=True, slots=True)
class Flag:
    """`True`, `False` or `None`: what code assigns to remember how a probe went."""

    value: bool | None


Value: TypeAlias = StdlibValue | UserClass | Condition | SystemInfo | Flag | None

UNDECIDED = Condition(ALL_VERSIONS, ALL_VERSIONS)
UNKNOWN_GUARD = Condition(NO_VERSIONS, NO_VERSIONS)
"""A test that depends on the version in a way that we cannot follow. Neither branch is checked."""


def join(first: Value, second: Value) -> Value:
    """What is known of a name that holds either value."""
    if first == second:
        return first
    if isinstance(first, Condition) or isinstance(second, Condition):
        return UNKNOWN_GUARD
    if isinstance(first, StdlibValue) and isinstance(second, StdlibValue):
        same = (first.name, first.is_instance) == (second.name, second.is_instance)
        is_exact = first.is_exact and second.is_exact
        return replace(first, is_exact=is_exact, exists=first.exists & second.exists) if same else None
    return None
