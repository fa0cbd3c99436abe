"""Runs the rules' examples on real interpreters and releases, and keeps what they did."""

import hashlib
import json
import os
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from releases import Package, interpreter_for, releases_for
from rows import SERVER, Row, programs, runnable

RECORD = SERVER / "tests/rule_examples"
EXAMPLES = ("failing", "safe", "lookalikes")

Outcome = dict[str, str]
"""What a program `raises`, `warns` and `prints`."""
Record = dict[str, dict[str, Outcome]]
"""For the digest of each program, its outcome on each version."""

_RUNNER = Path(__file__).with_name("run_examples.py")
_SLOW_IMPORTS = ("asyncio", "argparse", "dataclasses", "fractions", "pkgutil", "typing")
_ONE_THREAD_NO_DISPLAY = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "Agg"}
_ADDRESS = re.compile(r"0x[0-9a-f]{6,}|(?<=id=')\d+")
_MAX_OUTCOME = 300


def digest(row: Row, program: str) -> str:
    return hashlib.sha256(runnable(row, program).encode()).hexdigest()[:12]


def read_record(topic: str) -> Record:
    path = RECORD / f"{topic}.jsonl"
    entries = map(json.loads, path.read_text(encoding="utf-8").splitlines()) if path.exists() else ()
    record: Record = defaultdict(dict)
    for entry in entries:
        for outcome in entry["outcomes"]:
            record[entry["digest"]] |= dict.fromkeys(outcome.pop("on"), outcome)
    return record


def written(rows: list[Row], record: Record, package: Package | None) -> str:
    """A line for each program, on which versions that agree share an outcome."""
    lines: list[dict[str, Any]] = []
    for row in rows:
        for example in EXAMPLES:
            for key in (digest(row, program) for program in programs(row, example)):
                alike: defaultdict[tuple[tuple[str, str], ...], list[str]] = defaultdict(list)
                for version in versions_to_run(row, example, package) if package else sorted(record[key]):
                    alike[tuple(record[key][version].items())].append(version)
                outcomes = [{"on": versions, **dict(outcome)} for outcome, versions in alike.items()]
                lines.append({"id": row["id"], "example": example, "digest": key, "outcomes": outcomes})
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def versions_to_run(row: Row, example: str, package: Package) -> list[str]:
    """Code that is right need only be right today."""
    versions = [release.version for release in releases_for(row, package)]
    return versions if example == "failing" else versions[-1:]


def run_on_pythons(rows: list[Row], record: Record, pythons: list[Path]) -> None:
    """Adds the outcomes that the record lacks."""
    question = "import sys; print(*sys.version_info[:2], sep='.')"
    examples = [(row, program) for row in rows for example in EXAMPLES for program in programs(row, example)]
    for python in pythons:
        version = subprocess.check_output([python, "-I", "-c", question], text=True).strip()
        if waiting := _not_run(examples, record, version):
            _run(waiting, record, version, [python, "-I", "-S"], ["python", *_SLOW_IMPORTS])


def run_on_releases(rows: list[Row], record: Record, package: Package, environments: Path) -> None:
    """Adds the outcomes that the record lacks."""
    for release in package.releases:
        examples = (
            (row, program)
            for row in rows
            for example in EXAMPLES
            if release.version in versions_to_run(row, example, package)
            for program in programs(row, example)
        )
        if waiting := _not_run(examples, record, release.version):
            python = interpreter_for(release, environments)
            _run(waiting, record, release.version, [python, "-I"], ["package", *package.preload])


def _not_run(examples: Iterable[tuple[Row, str]], record: Record, version: str) -> dict[str, str]:
    """The programs, by digest."""
    sources = {digest(row, program): runnable(row, program) for row, program in examples}
    return {key: source for key, source in sources.items() if version not in record[key]}


def _run(
    sources: dict[str, str], record: Record, version: str, python: Sequence[Path | str], arguments: list[str]
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        printed = subprocess.check_output(
            [*python, _RUNNER, folder, *arguments],
            input=json.dumps(list(sources.values())),
            env=os.environ | _ONE_THREAD_NO_DISPLAY,
            text=True,
        )
    for key, outcome in zip(sources, json.loads(printed), strict=True):
        record[key][version] = {
            kind: _ADDRESS.sub("0", text)[:_MAX_OUTCOME] for kind, text in outcome.items()
        }
    print(f"Ran {len(sources)} programs on {version}.")
