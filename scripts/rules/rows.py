"""Reads the rules' TOML files, and packs them for the checker."""

import json
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from conditions import ConditionError, Named, pack_condition, read_named

REPOSITORY = Path(__file__).parents[2]
SERVER = REPOSITORY / "packages/python-docs-mcp-server"
ROWS = SERVER / "src/python_docs_mcp_server/_check/rules/rows"

Row = dict[str, Any]

_CONDITION_FIELDS = ("when", "may")
_EXAMPLE_FIELDS = ("setup", "failing", "safe", "examples_run_on")


def read_rows() -> dict[str, list[Row]]:
    """By topic, which is "python" or a package's top-level module. Their conditions are packed."""
    shared = shared_conditions()
    rows: defaultdict[str, list[Row]] = defaultdict(list)
    for path in sorted(ROWS.glob("*/*.toml")):
        package = path.stem if path.parent.name == "packages" else ""
        rows[package or "python"] += _rows_of(path, package, shared)
    return rows


def shared_conditions() -> dict[str, Named]:
    return read_named(_read(ROWS / "named.toml"), {})


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _rows_of(path: Path, package: str, shared: dict[str, Named]) -> Iterator[Row]:
    table = _read(path)
    named = read_named(table.pop("named", {}), shared)
    for name, row in table.items():
        for field in filter(row.get, _CONDITION_FIELDS):
            try:
                row[field] = pack_condition(row[field], named)
            except ConditionError as error:
                raise ConditionError(f"{path.name}: [{name}] {field}: {error}") from None
        yield {"id": name, "package": package, **row} if package else {"id": name, **row}


def program(row: Row, example: str) -> str:
    """`example` is "failing" or "safe"."""
    return "".join(part.rstrip("\n") + "\n" for part in (row.get("setup"), row[example]) if part)


def packed(rows: list[Row]) -> str:
    """JSON Lines: first what the rows watch, by action, and then each rule."""
    watched: defaultdict[str, list[str]] = defaultdict(list)
    for row in rows:
        for action, subjects in row["on"].items():
            watched[action] += subjects
    heading = {action: list(dict.fromkeys(subjects)) for action, subjects in watched.items()}
    rules = ({key: value for key, value in row.items() if key not in _EXAMPLE_FIELDS} for row in rows)
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in (heading, *rules))
