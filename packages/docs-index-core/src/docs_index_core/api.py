"""What is known of installed packages without running them: the records, and who can be asked.

`docs_index_builder.InstalledPackages` answers from the packages' source. None always means "unknown".
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

__all__ = [
    "Advice",
    "ApiObject",
    "ApiParameter",
    "ArgumentDeprecation",
    "Call",
    "Completeness",
    "Deprecation",
    "Instance",
    "Items",
    "KeywordFate",
    "Missing",
    "ObjectKind",
    "Package",
    "Packages",
    "Parameter",
    "ParameterChange",
    "ParameterKind",
    "Returned",
    "Signature",
    "Upgrade",
]

ObjectKind = Literal["module", "class", "function", "method", "property", "attribute"]
ParameterKind = Literal["positional-only", "positional", "*args", "keyword-only", "**kwargs"]
Completeness = Literal["complete", "getattr", "open"]
"""Whether a namespace surely has no other names, may have others that hold data but no methods (as a
table's `__getattr__` serves its columns), or may have any."""


@dataclass(frozen=True, slots=True)
class Package:
    """An installed distribution."""

    name: str
    version: str


@dataclass(frozen=True, slots=True)
class Deprecation:
    advice: str = ""
    """The package's own words, if it has any."""
    since: str = ""
    when: Literal["accessed", "called"] = "called"
    """Whether importing or naming the object is enough to draw the warning."""
    warns: bool = True
    """False if only the docstring says so."""


@dataclass(frozen=True, slots=True)
class ApiObject:
    """A module, or something that a module or class holds."""

    name: str
    """The dotted name by which it was reached. `Packages.public_name` gives that of its entry."""
    kind: ObjectKind
    package: Package
    """The distribution that defines it."""
    path: str
    """Where it is defined, as `module` or `module:Class.member`. All its names share this."""
    deprecation: Deprecation | None = None
    """Of the object, or of the name by which it was reached."""

    def __hash__(self) -> int:
        # A checker looks up answers by these all the time, and the other fields seldom tell two apart.
        return hash(self.name)


@dataclass(frozen=True, slots=True)
class Instance:
    """A value of a known class."""

    of: ApiObject
    is_exact: bool = False
    """False if it may be of a subclass, as what an annotation describes may."""
    alternatives: tuple[ApiObject, ...] = ()
    """Other classes that it may be of instead, as in `Series | DataFrame`."""


Items = tuple[Instance | None, ...]
"""A tuple of a fixed length, such as `tuple[Figure, Axes]`."""
Returned = Instance | Items | ApiObject | None
"""An `ApiObject` is a class or some subclass of it, as in `type[Model]`."""


@dataclass(frozen=True, slots=True)
class Missing:
    """A name that the source of a module or class does not define."""

    owner: ApiObject
    name: str
    completeness: Completeness
    explanation: str = ""
    """What the package itself says of the name, such as what replaced it."""
    foreign_bases: tuple[str, ...] = ()
    """The class's bases in the standard library, such as `builtins.dict`. One of them may have the name."""
    doubt: str = field(default="", compare=False)
    """Why the namespace is not surely complete. It is for whoever debugs, and no reply shows it."""
    is_removed: bool = False
    """Whether the release before an upgrade had the name, and this one surely lacks it."""


@dataclass(frozen=True, slots=True)
class ApiParameter:
    name: str
    kind: ParameterKind
    default: str | None = None
    """As source text. None if the parameter has no default."""
    annotation: str = ""


Parameter = ApiParameter
"""Its name in release 0.2."""


@dataclass(frozen=True, slots=True)
class Signature:
    parameters: tuple[ApiParameter, ...]
    returns: str = ""


@dataclass(frozen=True, slots=True)
class ArgumentDeprecation:
    """Passing this argument is deprecated. An old keyword may be in no signature, and is still taken."""

    name: str
    deprecation: Deprecation
    how: Literal["passed", "by position", "omitted"] = "passed"


@dataclass(frozen=True, slots=True)
class Call:
    """How something is called. `self` and `cls` are left out where Python supplies them."""

    signatures: tuple[Signature, ...]
    """The implementation's if the source has one, else each overload's."""
    is_certain: bool
    """Whether a call that fits no signature surely fails. A decorator or a metaclass can change that."""
    deprecated_arguments: tuple[ArgumentDeprecation, ...] = ()
    removed_arguments: tuple[ArgumentDeprecation, ...] = ()
    """Keywords that the package refuses with advice of its own, whatever its signature takes."""
    deprecated_ways: tuple[ArgumentDeprecation, ...] = ()
    """Arguments that stay, but that warn when they are passed by position, or omitted."""


class Packages(Protocol):
    """The packages of one environment. `receiver` is what a member was taken from, if anything."""

    def package(self, module: str) -> Package | None:
        """The installed distribution that provides a module, or else its top-level package."""
        ...

    def find(self, name: str) -> ApiObject | Missing | None:
        """Follows a dotted name from its top-level module. `Missing` names the first part that fails."""
        ...

    def module(self, name: str) -> ApiObject | Missing | None:
        """What `import name` finds. Unlike `find`, it takes only modules."""
        ...

    def member(
        self, owner: ApiObject | Instance, name: str, *, is_thorough: bool = True
    ) -> ApiObject | Missing | None:
        """An attribute or submodule, through aliases and base classes. Members of an instance that is not
        exact are surely missing only if no subclass in its package, and no alternative, has them.

        Without `is_thorough` the rest of the package is not read, so a `Missing` may be too sure. Ask again
        before you report one.
        """
        ...

    def member_names(self, owner: ApiObject | Instance) -> Sequence[str]:
        """The public names that it is known to have, without the deprecated ones."""
        ...

    def lineage(self, cls: ApiObject) -> Sequence[ApiObject]:
        """A class and its ancestors outside the standard library, nearest first."""
        ...

    def namesakes(self, found: ApiObject, name: str) -> Sequence[ApiObject]:
        """What an object's package defines under a name, at the top of any module."""
        ...

    def call(
        self, callee: ApiObject, receiver: ApiObject | Instance | None = None, *, is_thorough: bool = False
    ) -> Call | None:
        """How a function or method is called, or a class constructed.

        `is_thorough` reads the whole package, for overrides in subclasses and for code that replaces the
        callee. Ask for that before you call a mismatch an error.
        """
        ...

    def result(
        self,
        callee: ApiObject,
        receiver: ApiObject | Instance | None = None,
        *,
        awaited: bool = False,
        entered: bool = False,
    ) -> Returned:
        """What calling it returns. With `awaited`, what awaiting the call of an `async def` gives. With
        `entered`, what `with` binds for the call of a `@contextmanager` function. Where overloads differ, it
        is the union of their results."""
        ...

    def overloads(
        self, callee: ApiObject, receiver: ApiObject | Instance | None = None
    ) -> Sequence[tuple[Signature, Returned]]:
        """Each `@overload`, with what it returns."""
        ...

    def value(self, held: ApiObject, receiver: ApiObject | Instance | None = None) -> Instance | None:
        """What a property or attribute holds."""
        ...

    def public_name(self, found: ApiObject) -> str:
        """The name of its entry, which is the one that users import."""
        ...


@dataclass(frozen=True, slots=True)
class ParameterChange:
    kind: Literal["added", "removed", "keyword-only", "displaced", "default", "default's text"]
    """A displaced one's position is now `new`'s. A default has changed its meaning, or only its text."""
    name: str
    old: str = ""
    new: str = ""

    def __str__(self) -> str:
        return f"{self.name}={self.new} (was {self.old})" if self.old else f"{self.name} {self.kind}"


KeywordFate = Literal["kept", "refused", "doubtful"]
"""Of a keyword that a function took before. A doubtful one is in no signature now, but may not fail."""


@dataclass(frozen=True, slots=True)
class Advice:
    """What a package says of a change. Each part is empty if unknown."""

    text: str = ""
    release: str = ""
    """The one that made the change."""
    slug: str = ""
    anchor: str = ""

    @staticmethod
    def tells(text: str) -> bool:
        """Whether a text seems to name what to write instead."""
        return bool(
            re.search(
                r"(?i)\b(?:use|instead|in favou?r|renamed|replace[ds]?|moved to|switch to)\b|->|→", text
            )
        )


class Upgrade(Protocol):
    """The step from one environment to another. The objects that it takes are those of `after`."""

    before: Packages
    after: Packages
    """Its `Missing` says whether a name was removed."""

    def counterpart(self, found: ApiObject) -> ApiObject | None:
        """What stood in its place before. None if nothing did, or if its package stays as it is."""
        ...

    def parameter_changes(
        self, callee: ApiObject, receiver: ApiObject | Instance | None
    ) -> Sequence[ParameterChange]: ...

    def fate_of_keyword(
        self, callee: ApiObject, receiver: ApiObject | Instance | None, name: str
    ) -> KeywordFate: ...

    def has_member(self, module: str, name: str) -> bool:
        """Whether any class of a top-level module may have this member."""
        ...

    def removed_member(self, module: str, name: str) -> Missing | None:
        """A public class of a top-level module that had this member, if none has it now."""
        ...

    def advice(self, subject: ApiObject, name: str, is_parameter: bool) -> Advice:
        """About a member that a module or class has lost, or a function's parameter."""
        ...
