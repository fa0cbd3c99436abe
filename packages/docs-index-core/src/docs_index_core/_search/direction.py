"""Reads which way a conversion goes. "Bytes to int" and "int to bytes" have the same words."""

from collections.abc import Container, Iterable
from itertools import takewhile

SOURCE, TARGET = "\x02", "\x03"
"""Each starts a stem, to say which side of a conversion it is on."""
OPPOSITE = {SOURCE: TARGET, TARGET: SOURCE}

_PREPOSITIONS = frozenset({"to", "into", "as", "from"})
_BEFORE_INFINITIVE = frozenset({"how", "way", "want", "need", "possible", "trying", "have"})
_BOUNDARIES = _PREPOSITIONS | {"in", "with", "using", "without", "for", "by", "and"}
_ON_NEITHER_SIDE = frozenset(
    """convert converting conversion turn turning cast change get getting make create creating return object
    """.split()  # noqa: SIM905
)
_MAX_WORDS = 3


def sides(words: list[str], ignored: Container[str]) -> list[tuple[str, str]]:
    """The words around each "to" or "from", each after its side."""
    found: list[tuple[str, str]] = []
    if _PREPOSITIONS.isdisjoint(words):
        return found
    for position, word in enumerate(words):
        if position and word in _PREPOSITIONS and not _starts_infinitive(words, position):
            before = _nearest(reversed(words[:position]), ignored)
            after = _nearest(words[position + 1 :], ignored)
            sources, targets = (after, before) if word == "from" else (before, after)
            found += [(SOURCE, each) for each in sources if each not in targets]
            found += [(TARGET, each) for each in targets if each not in sources]
    return found


def _starts_infinitive(words: list[str], position: int) -> bool:
    """As in "how to sort", and in "use os.walk to find"."""
    is_after_use = words[position] == "to" and "use" in words[max(position - _MAX_WORDS - 1, 0) : position]
    return is_after_use or words[position - 1] in _BEFORE_INFINITIVE


def _nearest(words: Iterable[str], ignored: Container[str]) -> list[str]:
    phrase = takewhile(lambda word: word not in _BOUNDARIES, words)
    return [word for word in phrase if word not in ignored and word not in _ON_NEITHER_SIDE][:_MAX_WORDS]
