"""Reads the docs' signatures, and says how a symbol's differs between two versions."""

import re
from dataclasses import dataclass
from functools import lru_cache

from docs_index_core._model.symbols import Parameter, Symbol

# Defaults and annotations hold commas of their own. Square brackets may also mark optional parameters.
_NESTED = re.compile(r"\([^()]*\)|\{[^{}]*\}|(?<=[\w=])\[[^\[\],][^\[\]]*\]|'[^']*'|\"[^\"]*\"")
_PARAMETER = re.compile(r"(?:^|,)[\s\[\]]*([^\W\d]\w*)(?::[^,=]*)?\s*(?:=\s*([^,\[\]]*))?")
_MAX_SIGNATURE = 2000
_MAX_NESTING = 3


@dataclass(frozen=True, slots=True)
class SignatureDelta:
    old: tuple[str, ...]
    """The older docs' signatures. These and `new` are empty unless both docs have some, and they differ."""
    new: tuple[str, ...]
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    now_keyword: tuple[str, ...] = ()
    now_positional_only: tuple[str, ...] = ()


def parameter_names(signature: str) -> tuple[str, ...]:
    """The named parameters of a signature as docs write it, such as `f(a, b=(1, 2)[, c], *args)`."""
    return tuple(name for name, _ in _parameters(signature))


@lru_cache(maxsize=2**14)
def _parameters(signature: str) -> tuple[tuple[str, str], ...]:
    """Each name, with a token of its default that is empty if it has none."""
    inside = signature[:_MAX_SIGNATURE].partition("(")[2].rpartition(")")[0]
    for _ in range(_MAX_NESTING):
        inside = _NESTED.sub(lambda nested: "·" + re.sub(r"\W", "", nested[0]), inside)
    return tuple(_PARAMETER.findall(inside))


def changed_parameters(symbol: Symbol, old: str, new: str) -> list[Parameter]:
    """The public parameters that are known to have come, gone, or changed how they are passed."""

    def has_changed(parameter: Parameter) -> bool:
        had, has = parameter.life.exists(old), parameter.life.exists(new)
        is_passed_anew = (old in parameter.positional_only) != (new in parameter.positional_only)
        return had is not None and has is not None and (had != has or (has and is_passed_anew))

    return [each for each in symbol.parameters if not each.name.startswith("_") and has_changed(each)]


def differ_in_style_only(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    """Whether two lists of signatures differ in style alone, as `f(a[, b])` and `f(a, b=1, /)` do."""
    before, after = (
        {name: default for each in side for name, default in _parameters(each)} for side in (old, new)
    )
    if any("/" in signature or "__(" in signature for signature in new) and len(before) == len(after):
        before = dict(zip(after, before.values(), strict=True)) if before.keys() != after.keys() else before
    defaults = ((before[name], after[name]) for name in before.keys() & after.keys())
    return before.keys() == after.keys() and all(a == b or not a or not b for a, b in defaults)


def describe(
    changed: list[Parameter], old: str, new: str, before: tuple[str, ...], after: tuple[str, ...]
) -> SignatureDelta:
    """`before` and `after` are the docs' signatures in the versions `old` and `new`."""
    added = [each.name for each in changed if not each.life.exists(old)]
    removed = [each.name for each in changed if not each.life.exists(new)]
    # One that the older docs already show could be passed, though not by its name.
    added = [name for name in added if not any(re.search(rf"\b{name}\b", signature) for signature in before)]
    kept = [each for each in changed if each.name not in (*added, *removed)]
    shown = (before, after) if before and after and before != after else ((), ())
    return SignatureDelta(
        *shown,
        added=tuple(added),
        removed=tuple(removed),
        now_keyword=tuple(each.name for each in kept if new not in each.positional_only),
        now_positional_only=tuple(each.name for each in kept if new in each.positional_only),
    )
