"""Builds the indexes that are measured, and times the build."""

import subprocess
import time
from dataclasses import replace
from pathlib import Path

from client import OURS, environment, resident_mebibytes
from docs_index_builder._providers.cpython.provider import write_python
from docs_index_core import Docs, Index, Page
from report import Row


def index_in(cache_home: Path) -> Path:
    return cache_home / "mcp-python-docs" / "index.db"


def start_build(archives: list[Path], cache_home: Path) -> subprocess.Popen[bytes]:
    sources = [f"--from={archive}" for archive in archives]
    return subprocess.Popen(
        [*OURS, "build-index", *sources], env=environment(cache_home), stderr=subprocess.DEVNULL
    )


def build(archives: list[Path], cache_home: Path) -> list[Row]:
    started, peak = time.perf_counter(), 0.0
    with start_build(archives, cache_home) as process:
        while process.poll() is None:
            peak = max(peak, resident_mebibytes(process.pid, with_children=True))
            time.sleep(0.1)
    if process.returncode:
        raise SystemExit("build-index failed; run it by hand to see why")
    return [
        Row(f"`build-index`, {len(archives)} archives", "s", time.perf_counter() - started),
        Row("Peak memory of all its processes", "MiB", peak),
        Row("Index", "MB", index_in(cache_home).stat().st_size / 1e6),
    ]


def enlarge(source: Path, target: Path, times: int) -> None:
    """Each release gets copies of its pages, with names and text that the index cannot share."""
    with Index.open(source) as index:
        releases = [index.export(version) for version in index.versions]
    write_python((_enlarged(docs, times) for docs in reversed(releases)), target, {})


def _enlarged(docs: Docs, times: int) -> Docs:
    copies = [_copy(page, f"copy{number}") for number in range(1, times) for page in docs.pages]
    return Docs(docs.release, (*docs.pages, *copies))


def _copy(page: Page, mark: str) -> Page:
    entries = (
        replace(
            entry,
            text=f"{entry.text}\n\n{mark}",
            names=tuple(replace(name, name=f"{mark}.{name.name}") for name in entry.names),
        )
        for entry in page.entries
    )
    return Page(f"{mark}/{page.slug}", tuple(entries))
