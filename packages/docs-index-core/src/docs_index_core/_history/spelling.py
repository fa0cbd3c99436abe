"""Finds the names that a wrong one looks or sounds like."""

import difflib
from collections.abc import Iterable, Iterator, Mapping, Sequence

MAX_NEAR = 3


def spelt_like(word: str, choices: Iterable[str], cutoff: float) -> list[str]:
    """The closest first. Case does not count."""
    by_lowercase: dict[str, list[str]] = {}
    for choice in choices:
        by_lowercase.setdefault(choice.lower(), []).append(choice)
    close = difflib.get_close_matches(word.lower(), by_lowercase, MAX_NEAR, cutoff)
    return [choice for key in close for choice in by_lowercase[key] if choice != word]


def meant_by(word: str, choices: Iterable[str], synonyms: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Those that differ from `word` only by a synonym: `isdir` for `is_folder`."""
    plain, by_plain = _plain(word), {_plain(choice): choice for choice in choices}
    for foreign, ours in synonyms.items():
        for own in ours if foreign in plain else ():
            if found := by_plain.get(plain.replace(foreign, own)):
                yield found


def _plain(word: str) -> str:
    return word.lower().replace("_", "")
