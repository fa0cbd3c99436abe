"""The tables of `knowledge.toml`."""

import tomllib
from pathlib import Path
from typing import Any

KNOWN: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def inverted(table: str) -> dict[str, Any]:
    """Each listed name, with the key of its list."""
    return {name: key for key, names in KNOWN[table].items() for name in names}
