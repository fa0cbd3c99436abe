"""What the analysis can know of a value. `None` is the usual case: nothing.

Values are never changed. They are not frozen only because frozen records take three times as long to make.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from docs_index_core.api import ApiObject, Instance
from docs_index_core.syntax import Function, last_name

from .project import ProjectFile
from .versions import ALL_VERSIONS, ASSUMPTIONS, NO_VERSIONS, VersionSet

MAX_NAME = 200
"""`a = a.b` in line after line would make a dotted name grow without end."""
_MAX_ANCESTORS = 50


@dataclass(slots=True)
class StdlibValue:
    """A module, class or function of the standard library, or an instance of such a class."""

    name: str
    is_instance: bool = False
    is_exact: bool = True
    """False if it may be of a subclass."""
    is_open: bool = False
    """Whether it may well have members or take keywords that we never saw, as a subclass may."""
    is_declared: bool = False
    """Whether only the code's word, such as an annotation, says what it is."""
    exists: VersionSet = ALL_VERSIONS
    """Elsewhere, getting it has failed already, and its uses add nothing to that."""
    deprecated: VersionSet = NO_VERSIONS
    """Where getting it has drawn a warning already."""
    is_optional: bool = False
    """Whether the code holds None in its place where it does not exist."""
    held_by: str | None = None
    """For an instance: the constant or attribute that it was read from."""
    item: "Value" = None
    """What iterating over it gives."""
    parts: "tuple[Value, ...]" = ()
    """For a tuple of fixed length: its items."""


@dataclass(slots=True)
class PackageValue:
    """Something that an installed package defines, or an instance of such a class."""

    target: ApiObject | Instance
    receiver: ApiObject | Instance | None = None
    """What it was taken from."""
    subclass: "UserValue | None" = None
    """The code's own class or instance through which it was reached."""
    is_declared: bool = False
    """Whether only the code's word, such as an annotation, says what it is."""
    is_guessed: bool = False
    """Whether it may be something with other members, as a module that a snippet does not import may."""
    is_shared: bool = False
    """Whether code that we do not follow has it too, and may have given it attributes."""

    @property
    def definition(self) -> ApiObject:
        return self.target.of if isinstance(self.target, Instance) else self.target


@dataclass(slots=True)
class UnknownImport:
    """Something from a module that is neither standard nor installed. Only its name is known."""

    name: str


class ProjectModule(NamedTuple):
    """Another file of the project."""

    file: ProjectFile
    importer: ProjectFile
    name: str
    """As `importer` spells it, with its leading dots."""


@dataclass(slots=True, eq=False)
class UserClass:
    """A class that the code defines."""

    node: ast.ClassDef
    bases: "list[Value]"
    is_imported: bool
    """Whether it is from another file. Then `node` is only its outline, and many files share it."""
    members: "dict[str, Variable]" = field(default_factory=dict)
    declared: set[str] = field(default_factory=set[str])
    """The members that the class body annotates. Their type holds whatever is assigned."""
    classes: "list[UserClass]" = field(init=False)
    """Itself and its ancestors in the code."""
    foreign_bases: "list[Value]" = field(init=False)
    """The bases of those that come from elsewhere, with None for each unknown one."""

    def __post_init__(self) -> None:
        self.classes, self.foreign_bases = [self], []
        for base in self.bases:
            if isinstance(base, UserValue):
                self.classes += base.of.classes
                self.foreign_bases += base.of.foreign_bases
            else:
                self.foreign_bases.append(base)
        if len(self.classes) + len(self.foreign_bases) > _MAX_ANCESTORS:
            self.classes, self.foreign_bases = [self], [None]

    def defines(self, name: str) -> bool:
        return any(name in class_.members for class_ in self.classes)

    @property
    def is_plain(self) -> bool:
        """Whether nothing but the class statements decides its members and how it is constructed."""
        has_hook = any(map(self.defines, ("__getattr__", "__getattribute__", "__new__")))
        metaclasses = (
            last_name(keyword.value)
            for each in self.classes
            for keyword in each.node.keywords
            if keyword.arg == "metaclass"
        )
        is_decorated = any(each.node.decorator_list for each in self.classes)
        return not has_hook and not is_decorated and all(each == "ABCMeta" for each in metaclasses)


@dataclass(slots=True)
class UserValue:
    """A class that the code defines, or an instance of it."""

    of: UserClass
    is_instance: bool = False
    is_exact: bool = True
    """False if it may be of a subclass, as `self` may."""
    is_super: bool = False
    """Whether it is `super()`, which skips the class's own members."""

    def own_member(self, name: str) -> "Variable | None":
        """The member, if one of the code's own classes defines it."""
        for class_ in self.of.classes[1:] if self.is_super else self.of.classes:
            if name in class_.members:
                return class_.members[name]
        return None


@dataclass(slots=True)
class UserFunction:
    node: Function
    result: "Callable[[], Value]"
    """Works out what it returns."""
    is_imported: bool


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
        return (goes_either_way | ASSUMPTIONS) != ALL_VERSIONS


@dataclass(frozen=True, slots=True)
class SystemInfo:
    """Something that describes where code runs: `sys.version_info[:2]`, `os.name`, `numpy.__version__`."""

    unaffected: VersionSet
    """What is checked in both branches of a test of it, even one that cannot be worked out."""
    samples: tuple[tuple[VersionSet, Any], ...] = ()
    """Its values, if they are known. Python's version has an early and a late micro release of each."""


@dataclass(frozen=True, slots=True)
class Flag:
    """`True`, `False` or `None`: what code assigns to remember how a probe went."""

    value: bool | None


Value: TypeAlias = (
    StdlibValue
    | PackageValue
    | UnknownImport
    | ProjectModule
    | UserValue
    | UserFunction
    | Condition
    | SystemInfo
    | Flag
    | None
)


@dataclass(slots=True)
class Variable:
    """What a name holds."""

    value: Value = None
    origin: ast.expr | None = None
    """The expression that made the value."""


UNKNOWN_VARIABLE = Variable()
NONE = Flag(None)
UNDECIDED = Condition(ALL_VERSIONS, ALL_VERSIONS)
UNKNOWN_GUARD = Condition(NO_VERSIONS, NO_VERSIONS)
"""A test that depends on the version in a way that we cannot follow. Neither branch is checked."""


def join(first: Value, second: Value) -> Value:
    """What is known of a name that holds either value."""
    if first is second:
        return first
    match first, second:
        case Condition(), _ if first == second:
            return first
        case (Condition(), _) | (_, Condition()):
            # It may be either test, so its branches are reached only where neither rules one out.
            tests = [each for each in (first, second) if isinstance(each, Condition)]
            unaffected = tests[0].true & tests[0].false & tests[-1].true & tests[-1].false
            return Condition(unaffected, unaffected)
        # Code that uses a value has ruled out None.
        case (Flag(None), StdlibValue() | PackageValue() as other) | (
            StdlibValue() | PackageValue() as other,
            Flag(None),
        ):
            return other
        case StdlibValue() as one, StdlibValue() as other if one != other:
            if (one.name, one.is_instance) != (other.name, other.is_instance):
                return None
            return StdlibValue(
                one.name,
                one.is_instance,
                is_exact=one.is_exact and other.is_exact,
                is_open=one.is_open or other.is_open,
                is_declared=one.is_declared or other.is_declared,
                exists=one.exists & other.exists,
                deprecated=one.deprecated,
                is_optional=one.is_optional or other.is_optional,
            )
        case PackageValue(Instance() as one) as value, PackageValue(Instance() as other) as rival:
            if (one.of.path, one.alternatives) != (other.of.path, other.alternatives):
                return None
            return PackageValue(
                replace(one, is_exact=one.is_exact and other.is_exact),
                is_declared=value.is_declared or rival.is_declared,
                is_guessed=value.is_guessed or rival.is_guessed,
                is_shared=value.is_shared or rival.is_shared,
            )
        case _:
            return first if first == second else None


def join_variables(first: Variable, second: Variable) -> Variable:
    if first is second:
        return first
    value = join(first.value, second.value)
    origin = first.origin if first.origin is second.origin else None
    return Variable(value, origin) if value or origin else UNKNOWN_VARIABLE


def shared(value: Value) -> Value:
    """The value seen from afar, where other code may have added to it or put another in its place."""
    if isinstance(value, StdlibValue) and value.is_instance:
        return replace(value, is_exact=False, is_open=True, item=None)
    if isinstance(value, PackageValue) and isinstance(value.target, Instance):
        return replace(value, target=replace(value.target, is_exact=False), is_shared=True)
    return replace(value, is_exact=False) if isinstance(value, UserValue) and value.is_instance else value


def is_instance(value: Value) -> bool:
    if isinstance(value, PackageValue):
        return isinstance(value.target, Instance)
    return isinstance(value, StdlibValue | UserValue) and value.is_instance
