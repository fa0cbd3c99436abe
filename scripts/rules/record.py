"""Runs the rules' examples on real interpreters, and keeps what they did."""

import hashlib
import json
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from rows import SERVER, Row, program

RECORD = SERVER / "tests/rule_examples"
EXAMPLES = ("failing", "safe")

Entry = dict[str, Any]
"""A row's id, the digest of its examples, and for each example its outcomes, with the versions `on` which."""
Outcome = dict[str, str]

_RUNNER = Path(__file__).with_name("run_examples.py")
_SLOW_IMPORTS = ("asyncio", "argparse", "dataclasses", "fractions", "pkgutil", "typing")
_ADDRESS = re.compile(r"0x[0-9a-f]{6,}|(?<=id=')\d+")
_MAX_OUTCOME = 300


def digest(row: Row) -> str:
    return hashlib.sha256("\0".join(program(row, each) for each in EXAMPLES).encode()).hexdigest()[:12]


def read_record(topic: str) -> dict[str, Entry]:
    path = RECORD / f"{topic}.jsonl"
    entries = map(json.loads, path.read_text(encoding="utf-8").splitlines()) if path.exists() else ()
    return {entry["id"]: entry for entry in entries}


def write_record(topic: str, entries: list[Entry]) -> None:
    lines = (json.dumps(entry, ensure_ascii=False) + "\n" for entry in entries)
    (RECORD / f"{topic}.jsonl").write_text("".join(lines), encoding="utf-8", newline="\n")


def run_rows(rows: list[Row], pythons: list[Path], package: str = "") -> list[Entry]:
    """Rows about a package are run in environments that have it, and recorded by its versions."""
    programs = [program(row, example) for row in rows for example in EXAMPLES]
    outcomes: defaultdict[str, dict[str, Outcome]] = defaultdict(dict)
    for python in pythons:
        if version := _version(python, package):
            for source, outcome in zip(programs, _run(programs, python, package), strict=True):
                outcomes[source][version] = outcome
    return [entry_for(row, outcomes) for row in rows if outcomes]


def entry_for(row: Row, outcomes: dict[str, dict[str, Outcome]]) -> Entry:
    entry: Entry = {"id": row["id"], "digest": digest(row)}
    for example in EXAMPLES:
        alike: defaultdict[tuple[tuple[str, str], ...], list[str]] = defaultdict(list)
        for version, outcome in outcomes[program(row, example)].items():
            steady = {key: _ADDRESS.sub("0", text)[:_MAX_OUTCOME] for key, text in outcome.items()}
            alike[tuple(steady.items())].append(version)
        entry[example] = [{"on": versions, **dict(outcome)} for outcome, versions in alike.items()]
    return entry


def _version(python: Path, package: str) -> str:
    """That of the interpreter, or of a package in its environment. Empty if the package is not there."""
    question = "import sys; print(*sys.version_info[:2], sep='.')"
    if package:
        question = (
            f"import importlib.metadata as m; print(m.version(m.packages_distributions()[{package!r}][0]))"
        )
    return subprocess.run([python, "-I", "-c", question], capture_output=True, text=True).stdout.strip()


def _run(programs: list[str], python: Path, package: str) -> list[Outcome]:
    options, imports = (["-I", "-B"], [package]) if package else (["-I", "-S"], _SLOW_IMPORTS)
    with tempfile.TemporaryDirectory() as folder:
        command = [python, *options, _RUNNER, folder, *imports]
        done = subprocess.run(
            command, input=json.dumps(programs), stdout=subprocess.PIPE, text=True, check=True
        )
    return json.loads(done.stdout)
