"""A package's text is data: nothing in it may steer a terminal, or pass for the index's own marks."""

import re

GAP = "…"
"""Stands in a text for a part that is computed at run time."""

_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def clean(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    return clean(" ".join(text.split()))


def shortened(text: str, limit: int) -> str:
    """As one line, cut between words."""
    line = one_line(text)
    return line if len(line) <= limit else f"{line[:limit].rpartition(' ')[0] or line[:limit]} {GAP}"
