"""What the readers share: TOML, lines with comments, and the spellings of one version or a range."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from ..files import NOTHING, Declaration
from ..ranges import as_pep_440, lowest_version, versions_in
from ..spelling import parse_release

Table = dict[str, Any]
T = TypeVar("T", str, list[Any], Table)

# Whichever Python is on PATH or newest, to pyenv, asdf, mise or uv.
_NO_PARTICULAR_VERSION = ("system", "latest", "any", "default", "3", "python3", "cpython", "pypy", "graalpy")


def load_toml(text: str) -> Table:
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"not valid TOML: {str(error)[:200]}") from None
    except RecursionError:
        raise ValueError("nested too deeply") from None


def find(document: object, key: str) -> object:
    """The value at a dotted `key`, or None."""
    for part in key.split("."):
        document = document.get(part) if isinstance(document, dict) else None
    return document


def get(document: object, key: str, kind: type[T]) -> T:
    """The value at a dotted `key` if it is a `kind`, or else an empty one."""
    value = find(document, key)
    return value if isinstance(value, kind) else kind()


def strings(value: object) -> list[str]:
    """The strings of a list, or a lone string as a list."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def grouped(groups: Table) -> list[tuple[str, str]]:
    return [(group, item) for group, items in groups.items() for item in strings(items)]


def lines(text: str) -> Iterator[str]:
    """The lines that say something, without their comments."""
    return filter(None, (line.partition("#")[0].strip() for line in text.splitlines()))


def first_version(names: Iterable[str]) -> Declaration:
    """From a list in order of preference, as version managers keep."""
    unknown = None
    for name in names:
        if name.lower() in _NO_PARTICULAR_VERSION:
            return NOTHING
        # An interpreter's path may end in its version, or pass through it: /opt/python/3.12.1/bin/python.
        for part in (name, *reversed(re.split(r"[/\\]", name)[1:])):
            if version := parse_release(part):
                return Declaration(version)
        unknown = unknown or name
    return Declaration(
        problem=f"{unknown[:60]!r} is not a Python version" if unknown else "names no Python version"
    )


def supported_range(value: object, key: str) -> Declaration:
    """From `requires-python` or its like, which `key` names."""
    if value is not None and not isinstance(value, str):
        return Declaration(problem=f'{key} must be a string such as ">=3.11"')
    if not value or not value.strip():
        return NOTHING
    try:
        versions_in(value)
    except ValueError as error:
        return Declaration(problem=str(error))
    return Declaration(supported=" ".join(value.split()))


def requested_range(text: str) -> Declaration:
    """From what an environment is made with: `3.12.*` asks for one version, `>=3.12` allows several."""
    declared = supported_range(text, "python")
    if not declared.supported:
        return declared
    if len(versions := versions_in(text)) == 1:
        return Declaration(parse_release(text.lstrip("= ").removesuffix(".*")) or versions[0])
    return NOTHING if lowest_version(text) in (None, "3.0") else declared


def requirement(name: str, constraint: str, marker: str = "") -> str:
    """As in PEP 508. That has no "or", so a choice of ranges is read as any version."""
    specifier = "" if "|" in constraint else as_pep_440(constraint)
    return f"{name} {specifier}{f'; {marker}' if marker else ''}"


def table_requirements(table: Table) -> list[str]:
    """From `name = "range"` and `name = {version = "range", ...}`, as Poetry, Pipenv and pixi write."""
    requirements: list[str] = []
    for name, value in table.items():
        # A range that holds only under a condition with no marker would rule out a fair version.
        is_conditional = isinstance(value, dict) and value.keys() & {"python", "platform", "sys_platform"}
        constraint = value if isinstance(value, str) else "" if is_conditional else get(value, "version", str)
        if name.lower() != "python":
            requirements.append(requirement(name, constraint, get(value, "markers", str)))
    return requirements
