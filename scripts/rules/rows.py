"""Reads the rules' TOML files, and packs them for the checker."""

import dataclasses
import json
import tomllib
import typing
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from conditions import ConditionError, Named, pack_condition, read_named

from python_docs_mcp_server._check.analysis.records.events import Action
from python_docs_mcp_server._check.rules import Rule

REPOSITORY = Path(__file__).parents[2]
SERVER = REPOSITORY / "packages/python-docs-mcp-server"
ROWS = SERVER / "src/python_docs_mcp_server/_check/rules/rows"

PYTHON = "python"
"""The topic of Python's own rows. Any other topic is a package's top-level module."""

Row = dict[str, Any]

_CONDITION_FIELDS = ("when", "may", "across", "proof")
_EXAMPLE_FIELDS = ("setup", "failing", "safe", "lookalikes", "finish", "examples_run_on")
_FIELDS = {field.name for field in dataclasses.fields(Rule)} | set(_EXAMPLE_FIELDS)


class RowError(ValueError):
    pass


def topics() -> list[str]:
    return [PYTHON, *sorted(path.stem for path in ROWS.glob("packages/*.toml"))]


def read_rows(topic: str) -> list[Row]:
    """Each with its id and its file's defaults, and with its conditions packed."""
    shared = read_named(_read(ROWS / "named.toml"), {})
    if topic == PYTHON:
        return [row for path in sorted(ROWS.glob("python/*.toml")) for row in _rows_of(path, shared, {})]
    return list(_rows_of(ROWS / f"packages/{topic}.toml", shared, {"package": topic, "mentions": [topic]}))


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _rows_of(path: Path, shared: dict[str, Named], defaults: Row) -> Iterator[Row]:
    table = _read(path)
    defaults = defaults | table.pop("defaults", {})
    named = read_named(table.pop("named", {}), shared)
    for name, written in table.items():
        row = {"id": name, **defaults, **written}
        if fault := _fault(row):
            raise RowError(f"{path.name}: [{name}]: {fault}")
        for field in filter(row.get, _CONDITION_FIELDS):
            try:
                row[field] = pack_condition(row[field], named)
            except ConditionError as error:
                raise RowError(f"{path.name}: [{name}] {field}: {error}") from None
        yield row


def _fault(row: Row) -> str | None:
    if unknown := row.keys() - _FIELDS:
        return f"there is no field {min(unknown)}"
    if missing := {"on", "change", "fix", "docs", "failing", "safe"} - row.keys():
        return f"it needs {min(missing)}"
    if unknown := row["on"].keys() - typing.get_args(Action):
        return f"there is no action {min(unknown)}"
    if row.keys().isdisjoint(("when", "may", "across")):
        return "it needs a condition: when, may or across"
    if "fails" in row and not row.get("errors"):
        return "it fails, and so needs errors"
    if "across" in row and "package" not in row:
        return "only a package's row can have across"
    if "package" in row and "changes" in row and ("when" in row or "may" in row):
        return "a package's silent change has only across; where code surely goes wrong, write misbehaves"
    return None


def programs(row: Row, example: str) -> list[str]:
    """`example` is "failing", "safe" or "lookalikes"."""
    written = row.get(example, [])
    return [_joined(row.get("setup"), each) for each in ([written] if isinstance(written, str) else written)]


def runnable(row: Row, program: str) -> str:
    return _joined(program, row.get("finish"))


def _joined(*parts: str | None) -> str:
    return "".join(part.rstrip("\n") + "\n" for part in parts if part)


def packed(topic: str, rows: list[Row]) -> str:
    """JSON Lines: first the fields of a `Topic`, and then each rule."""
    watched: defaultdict[str, list[str]] = defaultdict(list)
    for row in rows:
        for action, subjects in row["on"].items():
            watched[action] += subjects
    heading: Row = {"on": {action: list(dict.fromkeys(each)) for action, each in watched.items()}}
    if topic != PYTHON:
        heading |= {"package": topic, "mentions": sorted({topic}.union(*(row["mentions"] for row in rows)))}
    rules = ({key: value for key, value in row.items() if key not in _EXAMPLE_FIELDS} for row in rows)
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in (heading, *rules))
