"""Works out on which interpreters a test holds."""

import ast
import operator
import re
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from docs_index_core import Version

from .stdlib import ALL_VERSIONS, KNOWN_PLATFORM, NO_VERSIONS, Stdlib
from .values import UNDECIDED, UNKNOWN_GUARD, Condition, Flag, StdlibValue, SystemInfo, Value

_ANY_VERSION = SystemInfo(NO_VERSIONS)
_ANY_PLATFORM = SystemInfo(~KNOWN_PLATFORM)
_ONLY_FOR_TYPE_CHECKERS = Condition(NO_VERSIONS, ALL_VERSIONS)

_COMPARISONS: dict[type[ast.cmpop], Callable[[Any, Any], Any]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}

# A guard that is defined in another file shows only by its name: PY311, HAS_TOMLLIB, is_windows().
_VERSION_NAME = re.compile(
    r"(?i:(\b|_)py(thon)?_?([23]|ver|g[te]|l[te]))|^_*(HAS|HAVE|SUPPORTS?)_|NOGIL|GIL_"
)
_PLATFORM_NAME = re.compile(
    r"(\b|_|is)(win(32|dows)?|linux|mac(os)?|darwin|posix|pypy|jython|graalpy|cpython)(\b|_)", re.IGNORECASE
)


_PLATFORMS = ("win32", "Windows", "darwin", "Darwin", "linux", "Linux", "PyPy", "pypy", "Jython", "CPython")


class _VersionInfo(NamedTuple):
    major: int
    minor: int
    micro: int
    releaselevel: str = "final"
    serial: int = 0


def traits(library: Stdlib) -> dict[str, Value]:
    """The names by which code asks about its interpreter."""
    releases = tuple(
        (library.where(version.__eq__) | KNOWN_PLATFORM, _VersionInfo(major, minor, micro))
        for version in library.versions
        for major, minor in [Version(version).numbers]
        for micro in (0, 99)
    )
    version_info = SystemInfo(NO_VERSIONS, releases)
    platform_names = "sys.platform sys.implementation os.name os.uname platform.system platform.uname"
    return {
        "sys.version_info": version_info,
        "sys.hexversion": derived(version_info, lambda v: v.major << 24 | v.minor << 16 | v.micro << 8 | 240),
        "sys.version": _ANY_VERSION,
        "sys.stdlib_module_names": _ANY_VERSION,
        "platform.python_version": _ANY_VERSION,
        "platform.python_version_tuple": _ANY_VERSION,
        "sysconfig.get_config_var": _ANY_VERSION,
        "sysconfig.get_python_version": _ANY_VERSION,
        "platform.python_implementation": _ANY_PLATFORM,
        **dict.fromkeys(platform_names.split(), _ANY_PLATFORM),
        "typing.TYPE_CHECKING": _ONLY_FOR_TYPE_CHECKERS,
    }


def derived(trait: SystemInfo, compute: Callable[[Any], Any]) -> SystemInfo:
    try:
        return SystemInfo(trait.reach, tuple((reach, compute(sample)) for reach, sample in trait.samples))
    except (AttributeError, LookupError, TypeError, ValueError):
        return SystemInfo(trait.reach)


def subscripted(trait: SystemInfo, index: ast.expr) -> SystemInfo:
    if not isinstance(index, ast.Slice):
        return derived(trait, lambda sample: sample[ast.literal_eval(index)])
    bounds = index.lower, index.upper, index.step
    return derived(trait, lambda sample: sample[slice(*(part and ast.literal_eval(part) for part in bounds))])


def combined(parts: list[Value], *, is_tuple: bool) -> SystemInfo:
    """A tuple or a text with traits in it, such as `(version.major, version.minor)`."""
    traits = [part for part in parts if isinstance(part, SystemInfo)]
    reach = reduce(operator.and_, (trait.reach for trait in traits))
    if not is_tuple or len(traits) < len(parts) or not all(trait.samples for trait in traits):
        return SystemInfo(reach)
    rows = zip(*(trait.samples for trait in traits), strict=True)
    return SystemInfo(reach, tuple((row[0][0], tuple(sample for _, sample in row)) for row in rows))


def as_condition(node: ast.expr, value: Value) -> Condition:
    value = _or_by_name(node, value)
    if isinstance(value, Condition):
        return value
    if isinstance(value, SystemInfo):
        if not value.samples:
            return Condition(value.reach, value.reach)
        true = false = NO_VERSIONS
        for reach, sample in value.samples:
            true, false = (true | reach, false) if sample else (true, false | reach)
        return Condition(true, false)
    if isinstance(node, ast.Constant):
        return Condition(ALL_VERSIONS, NO_VERSIONS) if node.value else Condition(NO_VERSIONS, ALL_VERSIONS)
    return UNDECIDED


def compared(node: ast.Compare, values: list[Value]) -> Value:
    nodes = [node.left, *node.comparators]
    values = [_or_by_name(*operand) for operand in zip(nodes, values, strict=True)]
    if isinstance(values[0], Condition):
        if values[1] != Flag(None):
            return Condition(values[0].true | values[0].false, values[0].true | values[0].false)
        return values[0].negated() if isinstance(node.ops[0], ast.Is | ast.Eq) else values[0]
    trait = next((value for value in values if isinstance(value, SystemInfo)), None)
    if trait is None:
        names_platform = any(isinstance(n, ast.Constant) and n.value in _PLATFORMS for n in nodes)
        return _ANY_PLATFORM if names_platform else None

    def holds(sample: Any) -> bool:
        sides = [sample if v is trait else ast.literal_eval(n) for n, v in zip(nodes, values, strict=True)]
        return all(_COMPARISONS[type(op)](*sides[place : place + 2]) for place, op in enumerate(node.ops))

    return as_condition(node, derived(trait, holds))


def probed(library: Stdlib, owner: StdlibValue | None, name: str) -> Value:
    """Whether `owner` has the member `name`; with no owner, whether there is such a module."""
    fact = library.fact(f"{owner.name}.{name}".removeprefix("builtins.") if owner else name)
    if fact is None:
        if owner is None:
            return None
        return Condition(
            ~KNOWN_PLATFORM if owner.is_instance or not owner.is_exact else NO_VERSIONS, ALL_VERSIONS
        )
    may_lack = fact.symbol.platforms or (fact.symbol.kind == "attribute" and not fact.absent)
    return Condition(~fact.absent, ALL_VERSIONS if may_lack else fact.absent | KNOWN_PLATFORM)


def last_name(node: ast.expr) -> str:
    """`c`, for `c`, `a.b.c` and `a.b.c()`."""
    if isinstance(node, ast.Call):
        node = node.func
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _or_by_name(node: ast.expr, value: Value) -> Value:
    if isinstance(value, Condition | SystemInfo) or not (name := last_name(node)):
        return value
    if name in ("TYPE_CHECKING", "MYPY"):
        return _ONLY_FOR_TYPE_CHECKERS
    if _VERSION_NAME.search(name):
        return UNKNOWN_GUARD
    return _ANY_PLATFORM if _PLATFORM_NAME.search(name) else value
