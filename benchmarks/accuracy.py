"""Holds compare_versions and check_code to real interpreters, on every documented name.

python benchmarks/accuracy.py INDEX PYTHON...
"""

import json
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

from docs_index_core import Index
from python_docs_mcp_server._docsets import Cache
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.check import check_code
from python_docs_mcp_server._tools.compare import compare_versions
from report import Row, table

_ACTS_ON_IMPORT = ("antigravity", "this", "idlelib", "turtledemo", "test", "__main__")
_PROBE = """
import json, sys
def runs(code):
    try:
        exec(code, {})
    except Exception:
        return False
    return True
print(json.dumps(["%d.%d" % sys.version_info[:2], [runs(code) for code in json.load(sys.stdin)]]))
"""


def programs(index: Index) -> dict[str, str]:
    """For each name, a program that only mentions it."""
    entries = [
        entry for version in index.versions for page in index.export(version).pages for entry in page.entries
    ]
    roles = {name.name: name.role for entry in entries for name in entry.names if name.domain == "py"}
    names = sorted(name for name in roles if name.partition(".")[0] not in _ACTS_ON_IMPORT)
    found: dict[str, str] = {}
    for name in names:
        owners = (name.rsplit(".", cut)[0] for cut in range(name.count(".") + 1))
        module = next((owner for owner in owners if roles.get(owner) == "module"), "builtins")
        found[name] = f"import {module}\nvalue = {name}\n"
    return found


def presence(pythons: list[str], codes: dict[str, str]) -> dict[str, set[str]]:
    """The versions on which each program runs. One that runs on none names something for another platform."""
    present: dict[str, set[str]] = {}
    for python in pythons:
        # Without site-packages, where setuptools stands in for the removed distutils.
        command = [python, "-I", "-S", "-W", "ignore", "-c", _PROBE]
        version, runs = json.loads(
            subprocess.check_output(command, input=json.dumps([*codes.values()]), text=True)
        )
        for name in (name for name, ran in zip(codes, runs, strict=True) if ran):
            present.setdefault(name, set()).add(version)
    return present


def verdict(session: Session, name: str, old: str, new: str) -> str:
    try:
        change = compare_versions(session, symbol=name, v1=old, v2=new).data["change"]
    except UserError:
        return "unknown"
    return "kept" if change in ("changed", "unchanged") else change


def measure(session: Session, pythons: list[str]) -> list[Row]:
    codes = programs(session.index)
    present = presence(pythons, codes)
    targets = sorted(set().union(*present.values()))
    verdicts: Counter[str] = Counter()
    checks: Counter[tuple[bool, bool]] = Counter()
    for name, versions in present.items():
        for old, new in pairwise(session.index.versions):
            if old in versions or new in versions:
                truth = "added" if old not in versions else "removed" if new not in versions else "kept"
                said = verdict(session, name, old, new)
                verdicts["right" if said == truth else "unknown" if said == "unknown" else "wrong"] += 1
        for target in targets:
            # A session keeps each checker until it ends, so it serves one call, as in the server.
            with Session(session.cache) as call:
                findings = check_code(call, code=codes[name], version=target).data["findings"]
            checks[target in versions, any(finding["severity"] == "error" for finding in findings)] += 1
    failing, running = (checks[runs, True] + checks[runs, False] for runs in (False, True))
    return [
        *(
            Row(
                f"`compare_versions`, {outcome} of {verdicts.total():,}",
                "%",
                100 * verdicts[outcome] / verdicts.total(),
            )
            for outcome in ("right", "wrong", "unknown")
        ),
        Row(f"`check_code`, caught of {failing:,} that fail", "%", 100 * checks[False, True] / failing),
        Row(f"`check_code`, false alarms on {running:,} that run", "%", 100 * checks[True, True] / running),
    ]


if __name__ == "__main__":
    with Session(Cache(Path(sys.argv[1]).parent)) as opened:
        print(table("Against real interpreters", measure(opened, sys.argv[2:])))
