"""Reads the rules' TOML files, and packs them for the checker."""

import json
import tomllib
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).parents[2]
SERVER = REPOSITORY / "packages/python-docs-mcp-server"
RULES = SERVER / "src/python_docs_mcp_server/_check/rules"

Row = dict[str, Any]

_EXAMPLE_FIELDS = ("setup", "failing", "safe", "examples_run_on")


def read_rows() -> list[Row]:
    """Each with its id. A file in `rows/packages` is named after the package that its rows are about."""
    rows: list[Row] = []
    for path in sorted(RULES.glob("rows/*/*.toml")):
        package = {"package": path.stem} if path.parent.name == "packages" else {}
        table = tomllib.loads(path.read_text(encoding="utf-8"))
        rows += ({"id": name, **package, **row} for name, row in table.items())
    return rows


def program(row: Row, example: str) -> str:
    """`example` is "failing" or "safe"."""
    return "".join(part.rstrip("\n") + "\n" for part in (row.get("setup"), row[example]) if part)


def packed(rows: list[Row]) -> str:
    """JSON with one rule on each line."""
    rules = ({key: value for key, value in row.items() if key not in _EXAMPLE_FIELDS} for row in rows)
    return "[\n" + ",\n".join(json.dumps(rule, ensure_ascii=False) for rule in rules) + "\n]\n"
