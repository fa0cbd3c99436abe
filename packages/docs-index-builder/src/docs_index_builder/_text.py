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


def code(text: str) -> str:
    """A Markdown code span."""
    if "`" not in text:
        return f"`{text}`" if text else ""
    ticks = _ticks_around(text, at_least=2)
    return f"{ticks} {text} {ticks}"


def fenced(lines: list[str], language: str = "") -> str:
    """A Markdown code block."""
    text = "\n".join(lines).strip("\n")
    fence = _ticks_around(text, at_least=3)
    return f"{fence}{language}\n{text}\n{fence}"


def _ticks_around(text: str, at_least: int) -> str:
    longest = max(map(len, re.findall("``+", text))) if "``" in text else 0
    return "`" * max(longest + 1, at_least)
