"""Times the library on one installed package, beside griffe and `ast.parse`. Each runs in a new process."""

import ast
import gc
import multiprocessing
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from docs_index_builder import Distribution, Environment, InstalledPackages, index_distribution
from report import Row


def sources(distribution: Distribution) -> list[Path]:
    """Its modules and stubs. Shipped tests are left out, since the index leaves them out."""
    names = (name for name in distribution.files.names if name.endswith((".py", ".pyi")))
    return [Path(distribution.files.path(name)) for name in names if "/tests/" not in name]


def compare(environment: Path, name: str, output: Path) -> list[Row]:
    """`name` is a dotted name of the package."""
    package = name.partition(".")[0]
    ours, griffe, indexing, parsing = (
        _in_new_process(job, environment, name, output) for job in (_look_up, _griffe, _index, _parse)
    )
    return [
        Row(f"`{name}`, cold, against griffe's load", "ms", ours, peer=griffe),
        Row(f"Indexing {package}, against `ast.parse`", "ms", indexing, peer=parsing),
    ]


def _in_new_process(job: Callable[..., float], *arguments: object) -> float:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(job, arguments) * 1000


def _look_up(environment: Path, name: str, _: Path) -> float:
    started = time.perf_counter()
    InstalledPackages(Environment(environment)).read(name)
    return time.perf_counter() - started


def _griffe(environment: Path, name: str, _: Path) -> float:
    import griffe

    site = Environment(environment).site_folders
    started = time.perf_counter()
    griffe.load(name.partition(".")[0], search_paths=site, allow_inspection=False)
    return time.perf_counter() - started


def _index(folder: Path, name: str, output: Path) -> float:
    gc.disable()  # As in the server's own builds.
    environment = Environment(folder)
    started = time.perf_counter()
    index_distribution(environment, environment.owner(name), output)
    return time.perf_counter() - started


def _parse(environment: Path, name: str, _: Path) -> float:
    gc.disable()
    warnings.simplefilter("ignore")
    texts = [file.read_bytes() for file in sources(Environment(environment).owner(name))]
    started = time.perf_counter()
    for text in texts:
        with suppress(SyntaxError):
            ast.parse(text)
    return time.perf_counter() - started
