"""Finds source files, and checks them on every core."""

import gc
import io
import os
import signal
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import BinaryIO

from docs_index_core import Index
from python_docs_mcp_server._check import Checker, Finding, RefusedError, Targets, syntax_error

MAX_FILE_BYTES = 10_000_000

_SUFFIXES = (".py", ".pyw")
_SKIPPED_FOLDERS = ("__pycache__", "__pypackages__", "node_modules", "site-packages")
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_FILES_PER_WORKER = 40
"""Fewer are checked sooner than a worker starts."""
_MAX_WORKERS = 8


@dataclass(frozen=True, slots=True)
class Job:
    path: Path
    targets: Targets


def source_files(folder: Path) -> Iterator[Path]:
    """The Python files under `folder`, but for those in hidden folders and environments.

    A folder that cannot be listed is given too, so that the failure to read it is reported.
    """
    unlisted: list[OSError] = []
    for current, folders, files in os.walk(folder, onerror=unlisted.append):
        parent = Path(current)
        folders[:] = sorted(name for name in folders if not _is_skipped(parent / name))
        paths = (parent / name for name in sorted(files) if name.endswith(_SUFFIXES))
        # Reading a pipe would wait for ever, and an editor's lock is a link to nothing.
        yield from filter(os.path.isfile, paths)
    yield from (Path(error.filename) for error in unlisted)


def _is_skipped(folder: Path) -> bool:
    if folder.name.startswith(".") or folder.name in _SKIPPED_FOLDERS:
        return True
    return any(os.path.lexists(folder / mark) for mark in _ENVIRONMENT_MARKS)


def check_files(index: Index, jobs: Sequence[Job]) -> Iterator[Sequence[Finding]]:
    """Each job's findings, in order."""
    workers = min(os.cpu_count() or 1, len(jobs) // _FILES_PER_WORKER, _MAX_WORKERS)
    if workers < 2:
        checker = Checker(index.history)
        yield from (_check_file(checker, job) for job in jobs)
        return
    import multiprocessing

    # An open SQLite connection must not cross a fork.
    with multiprocessing.get_context("spawn").Pool(workers, _start_worker) as pool:
        yield from pool.imap(partial(_check_in_worker, index.path), jobs, chunksize=8)


def check_stream(
    checker: Checker, stream: BinaryIO, targets: Targets, *, folder: Path, is_snippet: bool
) -> Sequence[Finding]:
    """What keeps the code from being checked is an error too, so that no file passes unread."""
    data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        return [_unchecked(f"it is larger than {MAX_FILE_BYTES:,} bytes")]
    try:
        source = data.decode(tokenize.detect_encoding(io.BytesIO(data).readline)[0])
    except UnicodeDecodeError as error:
        before = error.object[: error.start]
        message = f"the file is not valid {error.encoding}; save it as UTF-8, or declare its encoding"
        return [syntax_error(message, before.count(b"\n") + 1, len(before) - before.rfind(b"\n"))]
    except (SyntaxError, LookupError, UnicodeError) as error:
        return [syntax_error(f"{error}; save the file as UTF-8, or declare its encoding")]
    try:
        local_modules = _local_modules(folder.absolute())
        return checker.check(source, targets, is_snippet=is_snippet, own_modules=local_modules).findings
    except RefusedError as error:
        return [_unchecked(str(error))]


def _check_file(checker: Checker, job: Job) -> Sequence[Finding]:
    try:
        with job.path.open("rb") as stream:
            is_snippet = job.path.suffix not in _SUFFIXES
            return check_stream(checker, stream, job.targets, folder=job.path.parent, is_snippet=is_snippet)
    except OSError as error:
        return [_unchecked(error.strerror or str(error))]


def _unchecked(reason: str) -> Finding:
    return Finding(1, 1, "file", "error", f"Not checked: {reason}.")


@lru_cache(maxsize=1024)
def _local_modules(folder: Path) -> frozenset[str]:
    """What is beside a script, or beside the outermost package around a module."""
    if os.path.lexists(folder / "__init__.py") and folder.parent != folder:
        return _local_modules(folder.parent)
    try:
        entries = list(folder.iterdir())
    except OSError:
        return frozenset()
    return frozenset(
        entry.stem for entry in entries if entry.suffix == ".py" or os.path.lexists(entry / "__init__.py")
    )


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    relax_collector()


def relax_collector() -> None:
    """Trees are large and have no cycles, so scanning them as they grow is a waste."""
    gc.freeze()
    gc.set_threshold(200_000)
    gc.enable()


@cache
def _worker_checker(index_path: Path) -> Checker:
    return Checker(Index.open(index_path).history)


def _check_in_worker(index_path: Path, job: Job) -> Sequence[Finding]:
    return _check_file(_worker_checker(index_path), job)
