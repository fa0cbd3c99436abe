"""Times the hook, `check_code` and `check` beside ty, and `check` beside vermin. Those must be on PATH."""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from client import OURS, Server, environment
from report import Row, table

_RUNS = 3
_EDITS = 9
_FILES = 20
_APP = """\
from pathlib import Path

import pandas as pd
from fastapi import Depends, FastAPI, HTTPException, Query
from pydantic import BaseModel

app = FastAPI(title="Sales")


class Sale(BaseModel):
    region: str
    amount: float


def load() -> pd.DataFrame:
    frame = pd.read_csv(Path("sales.csv"), parse_dates=["day"])
    return frame.dropna(subset=["amount"]).sort_values("day")


@app.get("/totals")
def totals(region: str = Query(default=""), frame: pd.DataFrame = Depends(load)):
    if frame.empty:
        raise HTTPException(status_code=404, detail="no sales")
    return frame.groupby("region")["amount"].sum().to_dict()


@app.post("/sales")
def add(sale: Sale):
    frame = pd.DataFrame([sale.model_dump()]).append(load())
    frame.to_csv("sales.csv", index=False)
"""
_NEW_METHODS = ("head", "tail", "describe", "count", "nunique", "cumsum", "isna", "stack", "melt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache_home", type=Path, help="an XDG_CACHE_HOME in which the packages are indexed")
    parser.add_argument("project", type=Path, help="a project whose .venv has pandas and FastAPI")
    parser.add_argument("--plain", type=Path, action="append", default=[], help="code to check for 3.10-3.15")
    parser.add_argument("--uses-packages", type=Path, action="append", default=[], help="code that uses them")
    parser.add_argument(
        "--whole", type=Path, action="append", default=[], help="a project with its own .venv"
    )
    given = parser.parse_args()
    if not shutil.which("ty") or (given.plain and not shutil.which("vermin")):
        parser.error("install ty, and for --plain vermin too")
    cache_home, packages = given.cache_home.absolute(), given.project.absolute() / ".venv"
    rows = [*the_hook(cache_home, packages)]
    for folder in given.uses_packages:
        rows += the_tool(cache_home, folder, packages)
    for folder in given.whole:
        rows += the_tool(cache_home, folder, folder.absolute() / ".venv")
        rows += a_whole_project(cache_home, folder)
    print(table("Checking, against ty", rows, peer="ty"))
    if given.plain:
        rows = [against_vermin(path, "3.10-3.15", cache_home, {}) for path in given.plain]
        chosen = {"PYTHON_DOCS_ENV": str(packages)}
        rows += [against_vermin(path, "3.13", cache_home, chosen) for path in given.uses_packages]
        print(table("Checking, against vermin", rows, peer="vermin"))


def milliseconds(
    command: Sequence[str | Path], variables: dict[str, str] | None = None, **more: object
) -> float:
    started = time.perf_counter()
    subprocess.run(command, env=variables, capture_output=True, check=False, **more)
    return (time.perf_counter() - started) * 1000


def in_turns(label: str, runs: int, ours: Callable[[int], float], theirs: Callable[[int], float]) -> Row:
    mine, other = zip(*((ours(run), theirs(run)) for run in range(runs)), strict=True)
    return Row(label, "ms", statistics.median(mine), peer=statistics.median(other))


@contextmanager
def copied(folder: Path | None, packages: Path) -> Iterator[Path]:
    """A project to edit, which uses `packages`."""
    with tempfile.TemporaryDirectory() as temporary:
        project = Path(temporary, "project")
        if folder:
            shutil.copytree(folder, project, symlinks=True, ignore=shutil.ignore_patterns(".venv", ".git"))
        (project / ".git").mkdir(parents=True)
        (project / ".venv").symlink_to(packages)
        yield project


@contextmanager
def first_use(cache_home: Path) -> Iterator[dict[str, str]]:
    """The variables for a cache that has Python's docs, and nothing of any package."""
    with tempfile.TemporaryDirectory() as temporary:
        (folder := Path(temporary, "mcp-python-docs")).mkdir()
        (folder / "index.db").symlink_to(cache_home / "mcp-python-docs/index.db")
        yield environment(Path(temporary))


def the_hook(cache_home: Path, packages: Path) -> Iterator[Row]:
    """With no package indexed. The file has an error from the start, so the hook checks its old text too."""
    with copied(None, packages) as project, first_use(cache_home) as variables:
        file = project / "main.py"
        file.write_text(_APP)

        def edit(line: str) -> float:
            file.write_text(file.read_text() + line)
            change = {"file_path": str(file), "old_string": "", "new_string": line}
            event = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": change}
            return milliseconds([*OURS, "hook"], variables, input=json.dumps(event).encode(), cwd=project)

        def ty(_: int) -> float:
            return milliseconds(["ty", "check", file], cwd=project)

        yield in_turns("The hook, at the first edit", 1, lambda _: edit("    rows = 0\n"), ty)
        yield in_turns("At later edits", _EDITS, lambda run: edit(f"    rows = len(frame) + {run}\n"), ty)
        yield in_turns(
            "At one that uses a new method",
            _EDITS,
            lambda run: edit(f"    load().{_NEW_METHODS[run]}()\n"),
            ty,
        )


def the_tool(cache_home: Path, folder: Path, packages: Path) -> Iterator[Row]:
    """Files of about 200 lines, each new to the server."""
    with copied(folder, packages) as project, Server(OURS, cache_home, project) as server:
        files = [
            file for file in sorted(project.rglob("*.py")) if 170 <= file.read_bytes().count(b"\n") <= 230
        ]
        files = [file for file in files if ".venv" not in file.parts]
        files = files[:: max(len(files) // _FILES, 1)][:_FILES]

        def call(run: int) -> float:
            result = server.call("check_code", path=str(files[run]))
            assert not result.is_error, result.text
            return result.seconds * 1000

        def ty(run: int) -> float:
            return milliseconds(["ty", "check", files[run]], cwd=project)

        for label in (f"`check_code` on a file of {folder.name}", "The same files again") if files else ():
            yield in_turns(label, len(files), call, ty)


def a_whole_project(cache_home: Path, folder: Path) -> Iterator[Row]:
    with copied(folder, folder.absolute() / ".venv") as project, first_use(cache_home) as variables:
        files = sorted(file for file in project.rglob("*.py") if ".venv" not in file.parts)

        def check(changed: list[Path]) -> float:
            for file in changed:
                file.write_bytes(file.read_bytes() + b"\n\ndef added():\n    return len(dir())\n")
            return milliseconds([*OURS, "check", "."], variables, cwd=project)

        def ty(_: int) -> float:
            return milliseconds(["ty", "check"], cwd=project)

        yield in_turns(f"`check` on {folder.name}, with nothing read before", 1, lambda _: check([]), ty)
        yield in_turns("With its packages read, and every file changed", _RUNS, lambda _: check(files), ty)
        yield in_turns("After one edit", _EDITS, lambda run: check([files[len(files) * run // _EDITS]]), ty)


def against_vermin(path: Path, target: str, cache_home: Path, variables: dict[str, str]) -> Row:
    def ours(_: int) -> float:
        # vermin keeps nothing between runs.
        shutil.rmtree(cache_home / "mcp-python-docs/readings", ignore_errors=True)
        return milliseconds([*OURS, "check", "--target", target, path], environment(cache_home) | variables)

    return in_turns(f"`check` on {path.name}", _RUNS, ours, lambda _: milliseconds(["vermin", "-q", path]))


if __name__ == "__main__":
    main()
