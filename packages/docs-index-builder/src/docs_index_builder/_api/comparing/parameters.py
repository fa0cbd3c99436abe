"""How the parameters of one function differ between two releases."""

import ast
import re
from collections.abc import Iterator

from docs_index_core.api import Call, Parameter, ParameterChange

_BY_POSITION = ("positional-only", "positional")
_PLAIN = re.compile(r"None|True|False|-?[\d.]+|(['\"])[^'\"]*\1")
_PLACEHOLDER = re.compile(r"warn|deprecat|default|unset|^auto$|^$", re.IGNORECASE)
"""A default such as "warn" stands for whatever the function then chooses."""


def changes(old: Call, new: Call) -> Iterator[ParameterChange]:
    before, after = _named(old), _named(new)
    for name in (name for name in after if name not in before):
        yield ParameterChange("added", name)
    for name, was in before.items():
        if name not in after:
            if was.kind != "positional-only" and all(each.name != name for each in new.deprecated_arguments):
                yield ParameterChange("removed", name)
        elif len(old.signatures) == len(new.signatures) == 1:
            now = after[name]
            if was.default and now.default and was.default != now.default:
                kind = "default" if _differ_in_meaning(was.default, now.default) else "default's text"
                yield ParameterChange(kind, name, was.default, now.default)
            if was.kind == "positional" and now.kind == "keyword-only":
                yield ParameterChange("keyword-only", name)
    if len(old.signatures) == len(new.signatures) == 1:
        places = (
            [name for name, each in side.items() if each.kind in _BY_POSITION] for side in (before, after)
        )
        for name, successor in zip(*places, strict=False):
            # With neither known to the other release, it has only been renamed.
            if name != successor and (name in after or successor in before):
                yield ParameterChange("displaced", name, new=successor)


def taken_by(call: Call) -> set[str]:
    """The keywords that it names, or takes with a warning."""
    return {*_named(call), *(each.name for each in call.deprecated_arguments)}


def is_plain(default: str) -> bool:
    """Whether a caller could write it, and it stands for nothing else."""
    return bool(_PLAIN.fullmatch(default)) and not _PLACEHOLDER.search(default.strip("'\""))


def _named(call: Call) -> dict[str, Parameter]:
    listed = (each for signature in call.signatures for each in signature.parameters)
    return {each.name: each for each in listed if each.kind[0] != "*"}


def _differ_in_meaning(old: str, new: str) -> bool:
    """Only two plain values of one kind surely do. None, a constant or a sentinel may stand for the other."""
    try:
        was, now = ast.literal_eval(old), ast.literal_eval(new)
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return False
    if isinstance(was, str) and isinstance(now, str):
        spellings = {re.sub(r"(?<=\w)[-_](?=\w)", "", each).lower() for each in (was, now)}
        return len(spellings) > 1 and not any(map(_PLACEHOLDER.search, spellings))
    return isinstance(was, int | float) and isinstance(now, int | float) and was != now
