"""The temporary file in which an index is written, and which takes its place only once it is whole."""

import glob
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from docs_index_core._errors import IndexWriteError
from docs_index_core._storage.checksum import append_checksum
from docs_index_core._storage.schema import APPLICATION_ID, COMPATIBLE_FORMAT
from docs_index_core._storage.sqlite import driver

_REPLACE_SECONDS = 30
# The file is thrown away on any failure, so it needs no journal.
_PRAGMAS = f"""
PRAGMA page_size = 8192; PRAGMA cache_size = -80000;
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {COMPATIBLE_FORMAT};
"""


class NewIndexFile:
    def __init__(self, target: Path) -> None:
        self._target = target
        self._path = target.with_name(f".{target.name}.{os.urandom(4).hex()}.draft")
        with self.writing():
            target.parent.mkdir(parents=True, exist_ok=True)
            self.connection = driver().connect(self._path, isolation_level=None)

    @staticmethod
    def clear_leftovers(target: Path) -> None:
        for file in target.parent.glob(f".{glob.escape(target.name)}.????????.draft"):
            file.unlink(missing_ok=True)

    def start(self, tables: str) -> None:
        self.connection.executescript(f"{_PRAGMAS}{tables}BEGIN;")

    def publish(self, find_problems: Callable[[Path], list[str]]) -> None:
        self.connection.execute("COMMIT")
        self.connection.close()
        if problems := find_problems(self._path):
            raise IndexWriteError(f"The new index failed its check: {problems[0]}")
        with self._path.open("rb+") as file:
            append_checksum(file)
            file.flush()
            os.fsync(file.fileno())
        self._replace()

    def discard(self) -> None:
        self.connection.close()
        self._path.unlink(missing_ok=True)

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, driver().OperationalError) as error:
            raise IndexWriteError(
                f"Cannot write the index {self._target}: {getattr(error, 'strerror', None) or error}. "
                "Check that its folder is writable and that the disk has room."
            ) from error

    def _replace(self) -> None:
        """Windows cannot replace a file that is open. Servers there close it between calls."""
        deadline = time.monotonic() + _REPLACE_SECONDS
        while True:
            try:
                self._path.replace(self._target)
            except PermissionError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.005)
            else:
                return
