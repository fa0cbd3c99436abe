"""What every tool returns."""

from typing import Any, NamedTuple


class Reply(NamedTuple):
    """Some clients show the model only the data and others only the text, so each stands alone."""

    data: dict[str, Any]
    text: str


def present(**fields: Any) -> dict[str, Any]:
    """The optional fields that have something to say."""
    return {name: value for name, value in fields.items() if value}


def one_line(*parts: str | None) -> str:
    """The parts that have something to say, as one note."""
    return " ".join(filter(None, parts))
