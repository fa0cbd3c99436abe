"""What to write for a name that no table knows, from the installed release alone."""

import re
from collections.abc import Sequence

from docs_index_core.api import ApiObject, Instance, Missing, Packages
from docs_index_core.history import spelt_like

from .wording import did_you_mean

_SHORTEST_STEM = 4
_MAX_NEAR = 3
_NEGATIONS = ("n", "no", "not", "non", "un", "in", "de", "dis")
_OPPOSITES = (("get", "set"), ("max", "min"), ("decode", "encode"), ("to", "from"))


def guessed_fix(packages: Packages, missing: Missing, owner: ApiObject | Instance) -> tuple[str, str] | None:
    """With the entry of the name that it suggests, if any."""
    name, entry = missing.name, packages.public_name(missing.owner)
    if name == "__version__":
        return f'Use importlib.metadata.version("{missing.owner.package.name}").', ""
    if isinstance(packages.member(owner, name, is_thorough=False), ApiObject):
        return f"It is not a module: write `from {entry} import {name}`.", f"{entry}.{name}"
    namesakes = packages.namesakes(missing.owner, name) if missing.owner.kind == "module" else ()
    homes = sorted({packages.public_name(each) for each in namesakes if not each.deprecation})
    if public := sorted((each for each in homes if "._" not in each), key=len):
        return f"Use {' or '.join(public[:_MAX_NEAR])}, if that is the same thing.", public[0]
    if near := near_names(name, packages.member_names(owner)):
        return did_you_mean(near) or "", f"{entry}.{near[0]}"
    if isinstance(packages.member(owner, f"_{name}", is_thorough=False), ApiObject):
        homes = [f"{entry}._{name}"]
    return (f"Did you mean {homes[0]}, which is private?", homes[0]) if len(homes) == 1 else None


def near_names(name: str, names: Sequence[str]) -> list[str]:
    related = sorted((other for other in names if _is_related(name, other)), key=len)
    # One letter more or less makes another word of a short name, and one word more another thing.
    alike = [
        each
        for each in spelt_like(name, names, 0.8 if len(name) >= _SHORTEST_STEM else 1)
        if not name.endswith(f"_{each}")
    ]
    return [each for each in dict.fromkeys([*alike, *related]) if not _is_opposite(name, each)][:_MAX_NEAR]


def _is_opposite(name: str, other: str) -> bool:
    """Whether what tells two names apart changes the meaning: `NINF` and `inf`, `int8` and `int16`."""
    first, second = ([*filter(None, re.split(r"(\d+)|_", each.lower()))] for each in (name, other))
    differing = sorted(set(first) ^ set(second), key=lambda word: (len(word), word))
    match differing:
        case [word]:
            return word in ("no", "not", "non")
        case [short, long]:
            is_negated = long.endswith(short) and long.removesuffix(short) in _NEGATIONS
            return is_negated or (short + long).isdigit() or (short, long) in _OPPOSITES
        case _:
            return False


def _is_related(name: str, other: str) -> bool:
    """`strip_chars` for `strip`, `trapezoid` for `trapz`, and `items` for `iteritems`."""
    if min(len(name), len(other)) < _SHORTEST_STEM:
        return False
    is_spelt_out = other.startswith(name[:-1]) and len(other) <= len(name) + _SHORTEST_STEM
    is_main_part = name.endswith(other) and not name.endswith(f"_{other}") and len(other) * 2 > len(name)
    return other.startswith(f"{name}_") or is_spelt_out or is_main_part
