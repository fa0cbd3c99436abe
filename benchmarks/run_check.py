"""Times `check` beside vermin, and `check_code` beside ty. Both must be on PATH."""

import argparse
import shutil
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from client import OURS, Server, environment
from report import Row, table

_RUNS = 3
_FILES = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache_home", type=Path, help="an XDG_CACHE_HOME in which the packages are indexed")
    parser.add_argument("project", type=Path, help="a project with a .venv")
    parser.add_argument("--plain", type=Path, action="append", default=[], help="code to check for 3.10-3.15")
    parser.add_argument("--uses-packages", type=Path, action="append", default=[], help="code that uses them")
    given = parser.parse_args()
    if missing := [name for name in ("vermin", "ty") if not shutil.which(name)]:
        parser.error(f"install {' and '.join(missing)}")
    alone = environment(given.cache_home)
    with_packages = alone | {"PYTHON_DOCS_ENV": str(given.project / ".venv")}
    rows = [against_vermin(path, "3.10-3.15", alone) for path in given.plain]
    rows += [against_vermin(path, "3.13", with_packages) for path in given.uses_packages]
    rows += against_ty(given.cache_home, given.project, given.uses_packages)
    print(table("Checking", rows, peer="Other"))


def milliseconds(command: Sequence[str | Path], variables: dict[str, str] | None = None) -> float:
    started = time.perf_counter()
    subprocess.run(command, env=variables, capture_output=True, check=False)
    return (time.perf_counter() - started) * 1000


def against_vermin(path: Path, target: str, variables: dict[str, str]) -> Row:
    ours, theirs = [*OURS, "check", "--target", target, path], ["vermin", "-q", path]
    runs = [(milliseconds(ours, variables), milliseconds(theirs)) for _ in range(_RUNS)]
    mine, other = map(statistics.median, zip(*runs, strict=True))
    return Row(f"`check` on {path.name}, against vermin", "ms", mine, peer=other)


def against_ty(cache_home: Path, project: Path, folders: list[Path]) -> list[Row]:
    """Files of about 200 lines, each new to the server."""
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"))]
    files = [file for file in files if 170 <= file.read_bytes().count(b"\n") <= 230]
    if not (files := files[:: max(len(files) // _FILES, 1)][:_FILES]):
        return []
    ty = statistics.median(
        milliseconds(["ty", "check", "--python", project / ".venv", file]) for file in files
    )
    with Server(OURS, cache_home, project) as server:
        first, again = (
            statistics.median(server.call("check_code", code=file.read_text()).seconds for file in files)
            * 1000
            for _ in range(2)
        )
    return [
        Row("`check_code` on 200 lines, against ty", "ms", first, peer=ty),
        Row("The same files again", "ms", again, peer=ty),
    ]


if __name__ == "__main__":
    main()
