"""The uses of a library that may give trouble, before they are held to the target versions."""

import ast
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Literal, TypeAlias

from docs_index_core.api import ApiObject, Deprecation, Instance, Missing, Signature
from docs_index_core.history import Symbol
from docs_index_core.syntax import Feature, RetiredFeature

from .arguments import Mismatch
from .stdlib import Availability
from .versions import NO_VERSIONS, VersionSet

Failure = Literal[
    "ModuleNotFoundError", "ImportError", "AttributeError", "NameError", "TypeError", "LookupError", "Warning"
]
"""What Python raises."""
ONLY_DECLARED = "The value may be of another class."
Position = tuple[int, int]
"""A line and a byte offset, as `ast` gives them."""


@dataclass(frozen=True, slots=True)
class NeverExisted:
    """A name that no known version of the standard library has."""


@dataclass(frozen=True, slots=True, eq=False)
class WrongArguments:
    """A call that only some versions of Python accept."""

    symbol: Symbol
    mismatches: dict[str, Mismatch]
    """By version."""


@dataclass(frozen=True, slots=True)
class MissingFromPackage:
    missing: Missing
    owner: ApiObject | Instance


@dataclass(frozen=True, slots=True)
class RefusedByPackage:
    """A call that fits none of a package's signatures."""

    callee: ApiObject
    signature: Signature
    mismatch: Mismatch
    advice: str = ""
    """The package's own words, where it refuses a keyword that it once took."""


@dataclass(frozen=True, slots=True)
class DeprecatedInPackage:
    found: ApiObject
    deprecation: Deprecation
    argument: str | None = None
    how: str = "passed"
    """As in `ArgumentDeprecation`."""


PackageProblem: TypeAlias = MissingFromPackage | RefusedByPackage | DeprecatedInPackage
PythonProblem: TypeAlias = Availability | NeverExisted | WrongArguments


class Suppliers(IntEnum):
    """What in the project could make a use work after all. Each takes in those before it."""

    PATCH = auto()
    """An assignment to the module or class itself: `pd.DataFrame.tidy = ...`."""
    ANY_ASSIGNMENT = auto()
    """An assignment of the attribute on any object, which may be this one: `app.redis = ...`."""
    SUBCLASSES = auto()
    ANY_CLASS = auto()
    """A member of any class, where only the code's word says what the value is."""


@dataclass(slots=True)
class Use:
    position: Position
    name: str
    problem: PythonProblem | PackageProblem
    reachable: VersionSet
    warned: VersionSet = NO_VERSIONS
    """Where its owner is deprecated too, and has drawn the warning."""
    unless: tuple[str, ...] = ()
    """It is no trouble if the code provides one of these itself. See `Observations.provided`."""
    excuse: str = ""
    """Why a failure here is worth only a warning."""
    suppliers: Suppliers = Suppliers.PATCH


@dataclass(frozen=True, slots=True)
class SyntaxUse:
    position: Position
    feature: Feature | RetiredFeature
    reachable: VersionSet


def position_of(node: ast.AST) -> Position:
    line, column = getattr(node, "lineno", 1), getattr(node, "col_offset", 0)
    if isinstance(node, ast.Attribute) and node.end_lineno != line:
        # In a chain of calls over several lines, the line that matters is the attribute's own.
        return node.end_lineno or line, max((node.end_col_offset or 0) - len(node.attr.encode()), 0)
    return line, column
