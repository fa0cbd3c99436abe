"""Reads what an error's message complains of."""

import re
from typing import NamedTuple

from docs_index_builder import missing_name_messages

from .tracebacks import blames_own_module

_READS_LIKE_AN_ERROR = re.compile(
    r"error|exception|\b(can't|cannot|not?|must|only|invalid|illegal|bad\w*|un\w+ed|unknown|forbidden|takes"
    r"|expect\w*|require[sd])\b",
    re.IGNORECASE,
)
_CALLEE = r"\b(?P<name>\w++(?:\.\w++){0,20})\(\)"
_CLASS = r"'(?P<name>\w++(?:\.\w++){0,20})'"
_FAULTS = {
    "keyword": (
        rf"{_CALLEE} got (?:an unexpected keyword argument|some positional-only [a-z ]+:) \W?(?P<detail>\w+)",
        rf"'(?P<detail>\w+)' is an invalid keyword argument for (?:this function|{_CALLEE})",
        rf"{_CALLEE} takes no keyword arguments",
    ),
    "too many": (
        rf"{_CALLEE} takes (?:from \d+ to |at most |exactly )?(?P<detail>\d\d?) (?:positional )?arguments? ",
    ),
    "too few": (rf"{_CALLEE} missing (?:\d+ )?required (?:positional )?arguments?:? '(?P<detail>\w+)'",),
    "subscripted class": (rf"type {_CLASS} is not subscriptable",),
    "subscripted": (rf"{_CLASS} object is not subscriptable",),
    "entered": (rf"{_CLASS} object does not support the context manager",),
    "encoding": (r"unknown encoding: (?P<name>[\w.-]{1,40})",),
}


class MissingName(NamedTuple):
    owner: str
    """Empty for a global name or a top-level module. Python often leaves out a class's module."""
    name: str
    is_of_instance: bool
    is_module: bool


class Misuse(NamedTuple):
    """A use that a function, class or encoding refused."""

    fault: str
    """One of the keys of `_FAULTS`."""
    name: str
    """Empty where the message only says "this function"."""
    detail: str
    """The keyword or parameter if the message gives one, or the most arguments that the function takes."""


class PastedError(NamedTuple):
    text: str
    missing: list[MissingName]
    misuses: list[Misuse]

    @property
    def missing_module(self) -> str | None:
        """Not where Python adds "is not a package": a file of the user's then hides the module."""
        modules = (f"{each.owner}.{each.name}".lstrip(".") for each in self.missing if each.is_module)
        return None if "is not a package" in self.text else next(modules, None)


def read_error(text: str) -> PastedError | None:
    """None if the text is surely no error, or one that no library or release is to blame for."""
    if not _READS_LIKE_AN_ERROR.search(text) or blames_own_module(text):
        return None
    missing = [
        MissingName(parts.get("owner", ""), parts["name"], "instance" in parts, "module" in parts)
        for parts in _matches(missing_name_messages(), text)
    ]
    misuses = [
        Misuse(fault, parts["name"].removesuffix(".__init__"), parts.get("detail", ""))
        for fault, patterns in _FAULTS.items()
        for parts in _matches(patterns, text)
    ]
    return PastedError(text, missing, misuses)


def _matches(patterns: tuple[str, ...], text: str) -> list[dict[str, str]]:
    return [match.groupdict("") for pattern in patterns if (match := re.search(pattern, text))]
