"""What every tool returns, and how much unless asked for more."""

import json
from typing import Any, NamedTuple

DEFAULT_HITS = 5
DEFAULT_CHARS = 8000
DEFAULT_SECTIONS = 20

MAX_REPLY_BYTES = 32_000
"""Of a reply's text, by `size_as_sent`. Codex and Gemini CLI cut a result at 40,000."""


class Reply(NamedTuple):
    """Some clients show the model only the data and others only the text, so each stands alone."""

    data: dict[str, Any]
    text: str


def size_as_sent(text: str) -> int:
    """In bytes of JSON, which is how Codex shows a result."""
    return len(json.dumps(text, ensure_ascii=False).encode(errors="replace"))


def present(**fields: Any) -> dict[str, Any]:
    """The optional fields that have something to say."""
    return {name: value for name, value in fields.items() if value}


def joined(*parts: str | None) -> str:
    """The parts that have something to say, with spaces between them."""
    return " ".join(filter(None, parts))
