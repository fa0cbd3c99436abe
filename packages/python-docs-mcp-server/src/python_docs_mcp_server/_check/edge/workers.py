"""Checks many files on every core.

The standard pools will not do: when the system kills a worker, as it does for want of memory, one waits for
ever and the other gives up on all that is left. Here that costs only the file that the worker was reading.
"""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._session import Session

from .file_checker import FileChecker, FileReport, unchecked
from .project_checker import Recipe

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_FILES_PER_WORKER = 40
"""Fewer are checked sooner than a worker starts."""
_MAX_WORKERS = 8
_SAMPLE = 3
"""How many files are checked afresh before the rest are judged by them."""
_BATCH = 16
_MAX_LOST_WORKERS = 20


def check_files(files: FileChecker, paths: Sequence[Path]) -> Generator[FileReport, None, None]:
    """Each file's report, in order. Workers take over once many of the rest seem to have none kept."""
    session, kept = files.checker.session, files.checker.kept_reports
    check = files.check_file if session.cache.is_serving else partial(_check_and_free, files)
    for done, path in enumerate(paths):
        misses = kept.misses if kept else 0
        expected = (len(paths) - done) * misses // done if misses >= _SAMPLE else 0
        if (count := min(os.cpu_count() or 1, expected // _FILES_PER_WORKER, _MAX_WORKERS)) > 1:
            files.checker.save()
            yield from check_in_workers(paths[done:], files.checker.recipe, count, session.checkpoint)
            return
        session.checkpoint()
        yield check(path)


def check_in_workers(
    paths: Sequence[Path], recipe: Recipe, count: int, checkpoint: Callable[[], None] = lambda: None
) -> Iterator[FileReport]:
    from multiprocessing.connection import wait

    # Neighbours share their project and their imports, so each worker starts on a stretch of its own.
    numbered = list(enumerate(paths))
    shares = [deque(numbered[len(paths) * n // count : len(paths) * (n + 1) // count]) for n in range(count)]
    done: dict[int, FileReport] = {}
    workers = [_Worker(recipe) for _ in range(count)]
    lost = 0
    try:
        for number in range(len(paths)):
            while number not in done:
                checkpoint()
                for worker, share in zip(workers, shares, strict=True):
                    worker.take_from(share or max(shares, key=len), count)
                ready = wait([worker.connection for worker in workers if worker.in_hand])
                for worker in [worker for worker in workers if worker.connection in ready]:
                    finished, _ = worker.in_hand.popleft()
                    if report := worker.receive():
                        done[finished] = report
                        continue
                    cause = worker.stop()
                    done[finished] = unchecked(f"the process that was reading it {cause}")
                    if (lost := lost + 1) == _MAX_LOST_WORKERS:
                        raise UserError(
                            f"Gave up after losing {lost} worker processes; the last one {cause}."
                        )
                    place = workers.index(worker)
                    shares[place].extendleft(reversed(worker.in_hand))
                    workers[place] = _Worker(recipe)
            try:
                yield done.pop(number)
            except GeneratorExit:  # The caller has waited long enough, and may call again for the rest.
                break
        for worker in workers:
            worker.finish()
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    def __init__(self, recipe: Recipe) -> None:
        import multiprocessing

        # An open SQLite connection must not cross a fork.
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, recipe), daemon=True)
        self._process.start()
        theirs.close()
        self.in_hand: deque[tuple[int, Path]] = deque()

    def take_from(self, waiting: deque[tuple[int, Path]], workers: int) -> None:
        """It gets more before it has run out, and fewer at a time towards the end."""
        if len(self.in_hand) > 1 or not waiting:
            return
        batch = [waiting.popleft() for _ in range(min(_BATCH, len(waiting) // (2 * workers)) or 1)]
        self.in_hand += batch
        with suppress(OSError):  # If it has died, `receive` finds out.
            self.connection.send([path for _, path in batch])

    def receive(self) -> FileReport | None:
        """None if the process has died."""
        try:
            answer = self.connection.recv()
        except (EOFError, OSError):
            return None
        if isinstance(answer, UserError):
            raise answer
        return answer

    def finish(self) -> None:
        """Waits until it has saved what it learnt. Two that saved at once would lose the part of one."""
        with suppress(OSError):
            self.connection.send([])
            while self.receive():
                pass

    def stop(self) -> str:
        """Says how it ended."""
        self._process.kill()
        self._process.join()
        self.connection.close()
        code = self._process.exitcode or 0
        return "was killed, perhaps for want of memory" if code < 0 else f"ended with code {code}"


def _serve(connection: "Connection", recipe: Recipe) -> None:
    """Runs in a worker until the command stops it or is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with Session() as session, suppress(EOFError, OSError):
        checker = recipe(session, is_batch=True)
        files = FileChecker(checker)
        try:
            for paths in iter(connection.recv, []):
                for path in paths:
                    connection.send(_check_and_free(files, path))
            checker.save()
            connection.send(None)
        except UserError as error:
            connection.send(error)


def _check_and_free(files: FileChecker, path: Path) -> FileReport:
    """Left to itself, the collector scans each tree several times while it is in use: a quarter of a run."""
    gc.disable()
    report = files.check_file(path)
    gc.collect(0)
    return report
