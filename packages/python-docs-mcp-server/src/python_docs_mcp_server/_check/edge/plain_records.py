"""Records as the plain values that `marshal` takes. Unlike a pickle, these can name no code to run."""

from types import ModuleType
from typing import Any

_ATOMS = frozenset({str, int, bool, type(None), frozenset})


def as_plain(value: Any) -> Any:
    """A record becomes a tuple that starts with its class's name. Any other tuple starts with no name."""
    kind = type(value)
    if kind in _ATOMS:
        return value
    if isinstance(value, str):
        return str(value)
    if kind is list:
        return list(map(as_plain, value))
    if kind is tuple:
        return ("", *map(as_plain, value))
    return (kind.__name__, *[as_plain(getattr(value, name)) for name in kind.__match_args__])


def from_plain(plain: Any, classes: ModuleType) -> Any:
    if type(plain) is list:
        return [from_plain(each, classes) for each in plain]
    if type(plain) is not tuple:
        return plain
    parts = [from_plain(each, classes) for each in plain[1:]]
    return getattr(classes, plain[0])(*parts) if plain[0] else tuple(parts)
