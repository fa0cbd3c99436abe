"""Works out on which interpreters, and with which packages, a test holds."""

import ast
import operator
import re
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from docs_index_core import Version
from docs_index_core.syntax import COMPARISONS, last_name

from .records.stdlib import Stdlib
from .records.values import NONE, UNDECIDED, UNKNOWN_GUARD, Condition, StdlibValue, SystemInfo, Value
from .records.versions import (
    ALL_VERSIONS,
    ASSUMPTIONS,
    INSTALLED_PACKAGES,
    KNOWN_PLATFORM,
    NO_VERSIONS,
    SOME_VERSION,
    version_bit,
)

ANY_VERSION = SystemInfo(NO_VERSIONS)
_SOME_KNOWN_VERSION = SOME_VERSION | KNOWN_PLATFORM
ANY_PLATFORM = SystemInfo(~KNOWN_PLATFORM)
ANY_PACKAGES = SystemInfo(~INSTALLED_PACKAGES)
ONLY_FOR_TYPE_CHECKERS = Condition(NO_VERSIONS, ALL_VERSIONS)
TRUE_AS_INSTALLED = Condition(ALL_VERSIONS, ~INSTALLED_PACKAGES)

_TEXT_METHODS: dict[str, Callable[..., Any]] = {"startswith": str.startswith, "split": str.split}
_VERSION_PARSERS = ("Version", "LooseVersion", "parse", "parse_version")

# A guard whose definition we cannot follow shows only by its name.
# PY311, HAS_TOMLLIB
_VERSION_NAME = re.compile(
    r"(?i:(\b|_)py(thon)?_?([23]|ver|g[te]|l[te]))|^_*(HAS|HAVE|SUPPORTS?)_|NOGIL|GIL_"
)
# PY312, unlike PY2 or PY38, has a known version on each side.
_RECENT_VERSION_NAME = re.compile(r"(?i)py\D*3_?1[1-5]")
# is_windows(), ON_PYPY
_PLATFORM_NAME = re.compile(
    r"(\b|_|is)(win(32|dows)?|linux|mac(os)?|darwin|posix|pypy|jython|graalpy|cpython)(\b|_)", re.IGNORECASE
)
# np_version, PYDANTIC_V2, PANDAS_GE_210, NUMPY2, is_torch_available(), _no_scipy
_PACKAGE_NAME = re.compile(
    r"(?i:version|_ver$|_v\d|(\b|_)(g[te]|l[te]|[gl]te)_?\d|available|installed|^_*(has|have|no)_)|^[A-Z_]+\d"
)
_PLATFORMS = ("win32", "Windows", "darwin", "Darwin", "linux", "Linux", "PyPy", "pypy", "Jython", "CPython")


class _VersionInfo(NamedTuple):
    major: int
    minor: int
    micro: int
    releaselevel: str = "final"
    serial: int = 0


@lru_cache(maxsize=4)
def system_names(known_versions: tuple[str, ...]) -> dict[str, Value]:
    """The names by which code asks about its interpreter."""
    releases = tuple(
        (version_bit(place) | ASSUMPTIONS, _VersionInfo(major, minor, micro))
        for place, version in enumerate(known_versions)
        for major, minor in [Version(version).numbers]
        for micro in (0, 99)
    )
    version_info = SystemInfo(_SOME_KNOWN_VERSION, releases)
    platform_names = "sys.platform sys.implementation os.name os.uname platform.system platform.uname"
    return {
        "sys.version_info": version_info,
        "sys.hexversion": derived(
            version_info, lambda v: int(f"{v.major:x}{v.minor:02x}{v.micro:02x}f0", 16)
        ),
        "sys.version": ANY_VERSION,
        "sys.stdlib_module_names": ANY_VERSION,
        "platform.python_version": ANY_VERSION,
        "platform.python_version_tuple": ANY_VERSION,
        "sysconfig.get_config_var": ANY_VERSION,
        "sysconfig.get_python_version": ANY_VERSION,
        "platform.python_implementation": ANY_PLATFORM,
        **dict.fromkeys(platform_names.split(), ANY_PLATFORM),
        "typing.TYPE_CHECKING": ONLY_FOR_TYPE_CHECKERS,
    }


def package_version(text: str) -> SystemInfo:
    return SystemInfo(~INSTALLED_PACKAGES, ((ALL_VERSIONS, text),))


def derived(info: SystemInfo, compute: Callable[[Any], Any]) -> SystemInfo:
    try:
        samples = tuple((versions, compute(sample)) for versions, sample in info.samples)
    except (AttributeError, LookupError, TypeError, ValueError):
        samples = ()
    return SystemInfo(info.unaffected, samples)


def attribute(info: SystemInfo, name: str) -> SystemInfo:
    """Only the fields of a version are read: the code must not get to choose what we reach or call."""
    if name in _VersionInfo._fields:
        return derived(info, operator.attrgetter(name))
    return SystemInfo(info.unaffected)


def method_result(call: ast.Call, info: SystemInfo) -> SystemInfo:
    if method := _TEXT_METHODS.get(last_name(call)):
        return derived(info, lambda sample: method(sample, *map(ast.literal_eval, call.args)))
    return SystemInfo(info.unaffected)


def function_result(call: ast.Call, argument: SystemInfo) -> SystemInfo:
    name = last_name(call)
    if name in (*_VERSION_PARSERS, "int") and len(call.args) == 1:
        return derived(argument, int if name == "int" else Version)
    return SystemInfo(argument.unaffected)


def subscripted(info: SystemInfo, index: ast.expr) -> SystemInfo:
    if not isinstance(index, ast.Slice):
        return derived(info, lambda sample: sample[ast.literal_eval(index)])
    bounds = index.lower, index.upper, index.step
    return derived(info, lambda sample: sample[slice(*(part and ast.literal_eval(part) for part in bounds))])


def combined(parts: list[Value], *, is_tuple: bool) -> SystemInfo:
    """A tuple or a text with such values in it, as `(version.major, version.minor)` is."""
    infos = [part for part in parts if isinstance(part, SystemInfo)]
    unaffected = reduce(operator.and_, (info.unaffected for info in infos))
    are_numbers = all(isinstance(sample, int) for info in infos for _, sample in info.samples)
    are_alike = len(infos) == len(parts) and len({len(info.samples) for info in infos}) == 1
    if not (is_tuple and are_numbers and are_alike):
        return SystemInfo(unaffected)
    rows = zip(*(info.samples for info in infos), strict=True)
    return SystemInfo(unaffected, tuple((row[0][0], tuple(sample for _, sample in row)) for row in rows))


def as_condition(node: ast.expr, value: Value) -> Condition:
    value = _or_by_name(node, value)
    if isinstance(value, Condition):
        return value
    if isinstance(value, SystemInfo):
        true = false = value.unaffected & ~SOME_VERSION if value.samples else value.unaffected
        for versions, sample in value.samples:
            true, false = (true | versions, false) if sample else (true, false | versions)
        return Condition(true, false)
    if isinstance(node, ast.Constant):
        return Condition(ALL_VERSIONS, NO_VERSIONS) if node.value else Condition(NO_VERSIONS, ALL_VERSIONS)
    return UNDECIDED


def compared(node: ast.Compare, values: list[Value]) -> Value:
    nodes = [node.left, *node.comparators]
    values = [_or_by_name(*operand) for operand in zip(nodes, values, strict=True)]
    if isinstance(first := values[0], Condition):
        if values[1] != NONE:
            return Condition(first.true | first.false, first.true | first.false)
        return first.negated() if isinstance(node.ops[0], ast.Is | ast.Eq) else first
    infos = [value for value in values if isinstance(value, SystemInfo)]
    if not infos:
        names_platform = any(isinstance(n, ast.Constant) and n.value in _PLATFORMS for n in nodes)
        is_python2_test = {last_name(side) for side in nodes} == {"str", "bytes"}
        return ANY_PLATFORM if names_platform or is_python2_test else None
    info = next((each for each in infos if each.samples), infos[0])

    def holds(sample: Any) -> bool:
        sides = [sample if v is info else _constant(n) for n, v in zip(nodes, values, strict=True)]
        return all(COMPARISONS[type(op)](*sides[place : place + 2]) for place, op in enumerate(node.ops))

    return as_condition(node, derived(info, holds))


def probed(stdlib: Stdlib, owner: StdlibValue | None, name: str) -> Value:
    """Whether `owner` has the member `name`; with no owner, whether there is such a module."""
    found = stdlib.lookup(f"{owner.name}.{name}".removeprefix("builtins.") if owner else name)
    if found is None:
        if owner is None:
            return None
        may_have_it = owner.is_instance or not owner.is_exact
        return Condition(~KNOWN_PLATFORM if may_have_it else NO_VERSIONS, ALL_VERSIONS)
    may_lack = found.symbol.platforms or (found.symbol.kind == "attribute" and not found.absent)
    # A test for what came in a micro release passes on some machines of a version and not on others.
    has_it = ~found.absent & ~KNOWN_PLATFORM if found.backported else ~found.absent
    return Condition(has_it, ALL_VERSIONS if may_lack else found.absent | ASSUMPTIONS)


def _constant(node: ast.expr) -> Any:
    """A literal, or a version that is parsed from one."""
    match node:
        case ast.Call(args=[ast.Constant(str(text))]) if last_name(node) in _VERSION_PARSERS:
            return Version(text)
        case _:
            return ast.literal_eval(node)


def _or_by_name(node: ast.expr, value: Value) -> Value:
    if isinstance(value, Condition | SystemInfo):
        return value
    if isinstance(value, StdlibValue) and value.is_optional:
        return Condition(value.exists, ~value.exists | ASSUMPTIONS)
    is_derived = type(node) is ast.Subscript or type(node) is ast.Call
    name = "" if type(node) is ast.Subscript else last_name(node)
    return _guard_named(name) or (_tested_version(node) if is_derived else None) or value


def _tested_version(node: ast.expr) -> Value:
    """For `int(DB_VERSION[0])` and `DB_VERSION.startswith("1.")`, where only the name shows a version."""
    while True:
        match node:
            case ast.Subscript(inner) | ast.Call(ast.Attribute(inner, "startswith" | "split")):
                node = inner
            case ast.Call(ast.Name("int" | "tuple" | "parse"), [inner]):
                node = inner
            case _:
                return ANY_PACKAGES if "version" in last_name(node).lower() else None


@lru_cache(maxsize=4096)
def _guard_named(name: str) -> Value:
    if name in ("TYPE_CHECKING", "MYPY"):
        return ONLY_FOR_TYPE_CHECKERS
    if _RECENT_VERSION_NAME.search(name):
        return Condition(_SOME_KNOWN_VERSION, _SOME_KNOWN_VERSION)
    if _VERSION_NAME.search(name):
        return UNKNOWN_GUARD
    if _PLATFORM_NAME.search(name):
        return ANY_PLATFORM
    return ANY_PACKAGES if _PACKAGE_NAME.search(name) else None
