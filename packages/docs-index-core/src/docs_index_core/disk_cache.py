"""Keeps what took long to work out between runs, and tells whether the files behind it have changed."""

import marshal
import os
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

__all__ = ["DiskCache", "files_stamp"]

_BLOCK_BYTES = 4096
_TRIMS_PER_FILLING = 16
_SETTLING_NANOSECONDS = 2 * 10**9
"""The coarsest clock of a file system. A second change within one of its ticks would not show."""


class DiskCache:
    """A folder with a file for each key, of about `max_bytes` at most. Processes and threads may share it.

    Keys are texts, numbers and tuples of them, and values are what `marshal` takes. Only a cache of the same
    `version` finds a value again. On any trouble, nothing is kept or found.
    """

    def __init__(self, folder: Path, version: object, max_bytes: int = 256 << 20) -> None:
        self._folder = folder
        self._version = version
        self._max_bytes = max_bytes

    def get(self, key: object) -> Any:
        """None if there is no sound value."""
        name, path = self._place(key)
        try:
            data = path.read_bytes()
        except OSError:
            return None
        body = memoryview(data)[4:]
        # Starting the checksum from the key also tells apart two keys that share a file.
        return marshal.loads(body) if data[:4] == _checksum(name, body) else None

    def put(self, key: object, value: Any) -> None:
        name, path = self._place(key)
        body = marshal.dumps(value)
        checksum = _checksum(name, body)
        with suppress(OSError):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            # Writing over a file makes some file systems flush it. A half-written one fails its checksum.
            path.unlink(missing_ok=True)
            path.write_bytes(checksum + body)
            # No process knows how much the others wrote, so the checksum decides by lot when to look.
            if int.from_bytes(checksum) % (self._max_bytes // _TRIMS_PER_FILLING) < len(body) + _BLOCK_BYTES:
                self._trim()

    def _place(self, key: object) -> tuple[bytes, Path]:
        name = ascii((self._version, key)).encode()
        return name, self._folder / f"{zlib.crc32(name):08x}{zlib.adler32(name):08x}"

    def _trim(self) -> None:
        """Deletes the oldest values, and leaves room for those that come before the next trim."""
        files = []
        for entry in list(os.scandir(self._folder)):
            with suppress(OSError):
                files.append((entry.stat().st_mtime_ns, entry.stat().st_size + _BLOCK_BYTES, entry.path))
        room = self._max_bytes * 3 // 4
        for _, size, path in sorted(files, reverse=True):
            if (room := room - size) < 0:
                with suppress(OSError):
                    Path(path).unlink()


def _checksum(name: bytes, body: bytes | memoryview) -> bytes:
    return zlib.crc32(body, zlib.crc32(name[::-1])).to_bytes(4)


def files_stamp(paths: Iterable[str]) -> int:
    """Differs once one of the files has changed, come or gone, and each time while a change is very recent.

    For a path that ends with a separator, only the names in that folder count.
    """
    now = time.time_ns()
    states: list[object] = []
    for path in paths:
        try:
            if path.endswith(os.sep):
                states += path, *sorted(os.listdir(path))  # noqa: PTH208 (making a Path costs more than the call)
            else:
                status = os.stat(path)  # noqa: PTH116
                is_recent = abs(now - status.st_mtime_ns) < _SETTLING_NANOSECONDS
                states += (
                    path,
                    status.st_size,
                    status.st_mtime_ns,
                    status.st_ctime_ns,
                    is_recent and os.urandom(8),
                )
        except (OSError, ValueError):
            states += path, None
    # Later formats of marshal mark shared objects, and so equal values can differ.
    return zlib.crc32(marshal.dumps(states, 2))
