"""A tool's parameters: their JSON schema, and the check of what a client sent."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from python_docs_mcp_server._errors import UserError

_MAX_TEXT = 1000


class Parameter(NamedTuple):
    name: str
    help: str = ""
    required: bool = False
    default: str | int | None = None
    """An integer default makes it an integer; every other parameter is a string."""
    choices: tuple[str, ...] = ()
    minimum: int = 0
    maximum: int | None = None
    """The highest value of an integer."""
    max_length: int | None = _MAX_TEXT
    """None where the tool sets its own limit."""

    @property
    def is_integer(self) -> bool:
        return isinstance(self.default, int)

    def schema(self) -> dict[str, Any]:
        fields = {
            "type": "integer" if self.is_integer else "string",
            "description": self.help or None,
            "enum": list(self.choices) or None,
            "default": self.default,
            "minimum": self.minimum if self.is_integer else None,
            "maximum": self.maximum,
            "maxLength": None if self.max_length == _MAX_TEXT else self.max_length,
        }
        return {key: value for key, value in fields.items() if value is not None}

    def read(self, value: object) -> str | int:
        return self._integer(value) if self.is_integer else self._text(value)

    def _integer(self, value: object) -> int:
        if (isinstance(value, str) and value.isdecimal() and len(value) < 20) or (
            isinstance(value, float) and value.is_integer()
        ):
            value = int(value)
        if type(value) is int and self.minimum <= value <= (self.maximum or value):
            return value
        span = f"from {self.minimum} to {self.maximum}" if self.maximum else f"of {self.minimum} or more"
        raise UserError(f"{self.name} must be an integer {span}, not {_shown(value)}.")

    def _text(self, value: object) -> str:
        # Some clients send "404" as a number. A float is refused, since 3.10 arrives as 3.1.
        text = str(value) if type(value) is int else value
        if not isinstance(text, str):
            raise UserError(f"{self.name} must be a string, not {_shown(value)}. Put it in quotes.")
        if self.max_length and len(text) > self.max_length:
            raise UserError(f"{self.name} has {len(text):,} characters; shorten it to {self.max_length:,}.")
        if self.choices and text not in self.choices:
            raise UserError(f"{self.name} must be one of {', '.join(self.choices)}, not {_shown(text)}.")
        return text


def read_arguments(
    tool: str, parameters: tuple[Parameter, ...], given: Mapping[str, object]
) -> dict[str, Any]:
    known = {parameter.name: parameter for parameter in parameters}
    if unknown := [name for name in given if name not in known]:
        takes = ", ".join(known) or "no arguments"
        raise UserError(f"{tool} has no argument {', '.join(map(_shown, unknown[:5]))}. It takes {takes}.")
    if missing := [p.name for p in parameters if p.required and given.get(p.name) is None]:
        raise UserError(f"{tool} needs the argument {' and '.join(missing)}. Call it again with that.")
    return {p.name: p.default if given.get(p.name) is None else p.read(given[p.name]) for p in parameters}


def _shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:60]}…"
