"""Loads `knowledge.toml`, which explains each field."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class ArgumentRule:
    """Where a decorator's own arguments say what it deprecates. Each field lists a position and keywords."""

    argument: list[int | str]
    replacement: list[int | str] | None = None
    since: list[int | str] | None = None
    needs: str = ""
    """A keyword without which it takes the old name in silence."""


@dataclass(frozen=True)
class Knowledge:
    transparent_decorators: frozenset[str]
    wrapping_decorators: frozenset[str]
    property_decorators: frozenset[str]
    deprecating_decorators: frozenset[str]
    field_decorators: frozenset[str]
    argument_decorators: dict[str, ArgumentRule]
    positional_decorators: dict[str, str]
    docstring_decorators: frozenset[str]
    delegating_calls: dict[str, str]
    documenting_calls: dict[str, str]
    documenting_modules: dict[str, list[str]]
    empty_bases: frozenset[str]
    open_bases: frozenset[str]
    closed_classes: dict[str, str]
    complete_modules: frozenset[str]
    enum_exporting_modules: frozenset[str]
    lazy_import_keywords: frozenset[str]
    added_keywords: dict[str, str]
    complete_stubs: frozenset[str]
    misannotated: frozenset[str]
    results: dict[str, list[str]]
    main_classes: dict[str, int]
    unlisted_suffixes: frozenset[str]
    unlisted_folders: frozenset[str]
    accessor_makers: frozenset[str]
    refusing_helpers: frozenset[str]
    combining_methods: frozenset[str]
    internal_folders: frozenset[str]
    internal_modules: frozenset[str]


@cache
def knowledge() -> Knowledge:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    rules = {name: ArgumentRule(**rule) for name, rule in data.pop("argument_decorators").items()}
    fields = {key: frozenset(value) if isinstance(value, list) else value for key, value in data.items()}
    return Knowledge(argument_decorators=rules, **fields)  # pyright: ignore[reportArgumentType]
