"""Finds the names that a wrong one looks or sounds like."""

import difflib
from collections.abc import Iterable, Iterator, Mapping, Sequence

MAX_NEAR = 3
_CANDIDATES = 12
_SHORTEST_STEM = 4
_LONG_NAME = 9
"""A name of this length may hold two typos."""


def spelt_like(word: str, choices: Iterable[str], cutoff: float) -> list[str]:
    """Those that `word` could be a slip for, the closest first. Case and underscores do not count."""
    by_plain: dict[str, list[str]] = {}
    for choice in choices:
        by_plain.setdefault(_plain(choice), []).append(choice)
    plain = _plain(word)
    close = difflib.get_close_matches(plain, by_plain, _CANDIDATES, cutoff)
    return [choice for key in close if _is_slip(plain, key) for choice in by_plain[key] if choice != word]


def _is_slip(one: str, other: str) -> bool:
    """Whether they differ by a typo or two, or by one part that is left out, as `randomint` and `randint` do.

    To share a start or an end is not enough: `InstanceType` is no slip for `NoneType`.
    """
    shorter, longer = sorted((one, other), key=len)
    start = _shared_start(shorter, longer)
    if len(shorter) >= _SHORTEST_STEM and longer.endswith(shorter[start:]):
        return True
    return _is_within(shorter, longer, typos=2 if len(shorter) >= _LONG_NAME else 1)


def _is_within(one: str, other: str, typos: int) -> bool:
    """A typo is a letter that is added, dropped, changed, or swapped with the next."""
    start = _shared_start(one, other)
    one, other = one[start:], other[start:]
    if one == other or not typos:
        return one == other
    mended = [(one[1:], other), (one, other[1:]), (one[1:], other[1:]), (one[1:2] + one[:1] + one[2:], other)]
    return any(_is_within(*pair, typos - 1) for pair in mended)


def meant_by(word: str, choices: Iterable[str], synonyms: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Those that differ from `word` only by a synonym: `isdir` for `is_folder`."""
    plain, by_plain = _plain(word), {_plain(choice): choice for choice in choices}
    for foreign, ours in synonyms.items():
        for own in ours if foreign in plain else ():
            if found := by_plain.get(plain.replace(foreign, own)):
                yield found


def _shared_start(one: str, other: str) -> int:
    differing = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _plain(word: str) -> str:
    return word.lower().replace("_", "")
