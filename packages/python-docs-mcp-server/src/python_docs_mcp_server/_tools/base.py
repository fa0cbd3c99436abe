"""What every tool returns, and how much unless asked for more."""

from typing import Any, NamedTuple

DEFAULT_HITS = 5
DEFAULT_CHARS = 8000
DEFAULT_SECTIONS = 20


class Reply(NamedTuple):
    """Some clients show the model only the data and others only the text, so each stands alone."""

    data: dict[str, Any]
    text: str


def present(**fields: Any) -> dict[str, Any]:
    """The optional fields that have something to say."""
    return {name: value for name, value in fields.items() if value}


def joined(*parts: str | None) -> str:
    """The parts that have something to say, with spaces between them."""
    return " ".join(filter(None, parts))
