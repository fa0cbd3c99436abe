"""Leaves the functions out of a module's text. They are most of it, and few of them are ever asked about."""

import re

STRING = (
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"""|"(?:[^"\\\n]++|\\.)*+"|'''
    r"""'''(?:[^'\\]++|\\.|'(?!''))*+'''|'(?:[^'\\\n]++|\\.)*+'"""
)
_WITHIN_LINE = rf"""[^"'\#\\\n]++ | {STRING} | \#[^\n]*+ | \\.? | ["']"""
_UP_TO_FUNCTION = re.compile(
    rf"""
    ( (?: {_WITHIN_LINE} | \n (?! [ \t]*+ (?:async\ )? def\ +\w ) )*+ )
    (?: \Z | ( \n ([ \t]*+) (?:async\ )? def\ +\w+ )
        # It goes on while the next line with code is indented further, or closes a bracket.
        ( (?: {_WITHIN_LINE} | \n (?: [ \t]*+ (?:\#[^\n]*+)? \n )*+ \3 [ \t)\]] )*+ )
    )
    """,
    re.VERBOSE | re.DOTALL,
)


def skeleton(text: str) -> str:
    """Each function keeps its name, its first line and its last, as `def name():()`.

    One that is cut short, since it has a line in brackets that is indented too little, leaves a closing
    bracket behind. So a skeleton that parses is right.
    """
    return "".join(
        before + start + (rest if not start or _stays_whole(rest) else "():(" + "\n" * rest.count("\n") + ")")
        for before, start, _, rest in _UP_TO_FUNCTION.findall(f"\n{text}")
    )[1:]


def _stays_whole(function: str) -> bool:
    """Its defaults may bind a name with `:=`. An open bracket may mean that the file is damaged."""
    return ":=" in function or function.count("(") > function.count(")")
