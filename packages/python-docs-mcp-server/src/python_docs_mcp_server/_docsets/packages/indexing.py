"""The jobs that index packages, and keep their folder within its bound."""

import gc
import os
import shutil
import sys
import time
from collections.abc import Callable, Container
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from docs_index_builder import Distribution, Environment, IndexBuild, index_distribution
from docs_index_core import IndexWriter

from .store import index_name, name_prefix

MAX_BYTES = 1_000_000_000
SIZE_FILE = "size"
"""In the folder of an unpacked wheel: the bytes that it takes."""
_OVERLAY_BYTES = 100_000
"""More than one takes, so that they cannot pile up without end."""
_ABANDONED_SECONDS = 24 * 3600


def index_all(folder: str, environment: str, python: str | None, keys: list[str], is_background: bool) -> str:
    """Returns a sentence for each failure. Any number of these jobs may share the folder."""
    if is_background and sys.platform != "win32":
        os.nice(5)
    store, open_environment = Path(folder), partial(Environment, environment, python)
    store.mkdir(parents=True, exist_ok=True)
    opened = open_environment()
    queue = [(each, False) for key in keys if (each := opened.distribution(key))]
    queue.sort(key=lambda task: len(task[0].files.names))  # A large SDK should hold up nothing else.
    names = {index_name(opened, each) for each, _ in queue}
    # Work that nobody waits for takes turns, so that servers that start together do not swamp the machine.
    turn = FileLock(store / ".background-turn.lock") if is_background else nullcontext()
    failures: list[str] = []
    # A package that another process has locked goes to the back of the queue. The second time its lock
    # is waited for, so that it is still indexed if that process dies.
    while queue:
        distribution, waits = queue.pop(0)
        try:
            with turn, FileLock(store / f".{distribution.key}.package.lock", blocking=waits):
                _index(store, opened, distribution, open_environment)
        except Timeout:
            queue.append((distribution, True))
        # Anyone can publish a package, and an odd one must not cost the others their indexes.
        except Exception as error:
            failures.append(f"{distribution.name}: {str(error).rstrip('.') or type(error).__name__}.")
        gc.collect()
    evict(store, keep=names)
    return " ".join(failures)


def _index(
    folder: Path, environment: Environment, distribution: Distribution, reopen: Callable[[], Environment]
) -> None:
    path = folder / index_name(environment, distribution)
    if path.exists():
        return
    # The name says what the package holds, so the file gets it only if nothing changed during the build.
    unnamed = folder / f".{distribution.key}.new"
    IndexWriter.clear_leftovers(unnamed)
    index_distribution(environment, distribution, unnamed)
    now = reopen().distribution(distribution.key)
    if now is None or index_name(environment, now) != path.name:
        unnamed.unlink()
        return
    unnamed.replace(path)
    if distribution.is_editable:
        for older in folder.glob(f"{name_prefix(environment, distribution)}*.db"):
            if older != path:
                _remove(older)


def evict(folder: Path, keep: Container[str]) -> None:
    """Removes the indexes and wheels that were used longest ago, and what killed builds left."""
    indexes: list[tuple[float, int, Path]] = []
    for path in folder.iterdir():
        with suppress(OSError, ValueError):
            status = path.stat()
            if path.suffix == ".db":
                indexes.append((status.st_mtime, status.st_size, path))
            elif path.suffix == ".wheel":
                indexes.append((status.st_mtime, int((path / SIZE_FILE).read_text()), path))
            elif path.suffix == ".overlay":
                indexes.append((status.st_mtime, _OVERLAY_BYTES, path))
            elif path.suffix not in (".lock", ".json") and time.time() - status.st_mtime > _ABANDONED_SECONDS:
                _remove(path)
    total = sum(size for _, size, _ in indexes)
    for _, size, path in sorted(indexes):
        if total > MAX_BYTES and path.name not in keep:
            _remove(path)
            total -= size


def _remove(path: Path) -> None:
    # Windows refuses while a server has the file open. A later eviction removes it.
    with suppress(OSError):
        if path.is_dir():
            # Under its own name, a wheel is whole.
            shutil.rmtree(path.rename(path.with_name(f".{path.name}.removed")))
        else:
            path.unlink()


def upgrade(path: str) -> None:
    with IndexBuild(path) as build:
        build.upgrade()
