"""Keeps an index open between calls, and follows it when a build replaces it."""

import gc
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from docs_index_core import Index, LruCache

_MAX_OPEN = 128


@dataclass
class OpenIndex:
    index: Index
    stamp: str
    borrowers: int = 0


class IndexFile:
    """`keep_open` is off on Windows, where a build cannot replace a file while it is open."""

    def __init__(
        self, path: Path, *, keep_open: bool = os.name != "nt", is_one_of_many: bool = False
    ) -> None:
        self.path = path
        self._keep_open = keep_open
        self._is_one_of_many = is_one_of_many
        self._current: OpenIndex | None = None
        self._lock = threading.Lock()

    def stamp(self) -> str:
        """Changes whenever the file does; empty if there is none."""
        try:
            status = self.path.stat()
        except OSError:
            return ""
        return f"{status.st_size}-{status.st_mtime_ns}-{status.st_ino}"

    @contextmanager
    def borrow(self) -> Iterator[OpenIndex]:
        """The index as it is now. It stays open for the borrower even if it is replaced meanwhile."""
        with self._lock:
            stamp = self.stamp()
            if self._current is None or self._current.stamp != stamp:
                if self._current:
                    self._retire()
                    # An index's caches are megabytes in cycles, which a quiet server would keep for hours.
                    gc.collect()
                self._current = OpenIndex(Index.open(self.path, is_one_of_many=self._is_one_of_many), stamp)
            opened = self._current
            opened.borrowers += 1
            if not self._keep_open:
                self._retire()
        try:
            yield opened
        finally:
            with self._lock:
                opened.borrowers -= 1
                if not opened.borrowers and opened is not self._current:
                    opened.index.close()

    def close(self) -> None:
        with self._lock:
            self._retire()

    def _retire(self) -> None:
        if self._current and not self._current.borrowers:
            self._current.index.close()
        self._current = None


class IndexFiles:
    """The files that were used last, by their paths."""

    def __init__(self) -> None:
        self._files = LruCache[Path, IndexFile](_MAX_OPEN, IndexFile.close)
        self.damaged: set[tuple[Path, str]] = set()
        self._lock = threading.Lock()

    def __getitem__(self, path: Path) -> IndexFile:
        with self._lock:
            return self._files.get(path, lambda: IndexFile(path, is_one_of_many=True))

    def mark_damaged(self, path: Path) -> None:
        """Until the file is replaced."""
        self[path].close()
        self.damaged.add((path, self[path].stamp()))

    def is_damaged(self, path: Path) -> bool:
        return bool(self.damaged) and (path, IndexFile(path).stamp()) in self.damaged

    def close(self) -> None:
        with self._lock:
            self._files.clear()
