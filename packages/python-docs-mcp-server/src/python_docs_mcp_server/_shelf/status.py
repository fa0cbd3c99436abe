"""The file through which a background build tells every server how far it is."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

HEARTBEAT_SECONDS = 1
_SILENCE_SECONDS = 6
"""A build that has not touched the file for this long was killed."""


class Status(NamedTuple):
    message: str
    failed: bool
    age: float

    @property
    def is_running(self) -> bool:
        return not self.failed and self.age < _SILENCE_SECONDS


class StatusFile:
    def __init__(self, index: Path) -> None:
        self._path = index.with_name("build-status.json")

    def read(self) -> Status | None:
        try:
            message, failed = json.loads(self._path.read_bytes())
            return Status(message, failed, time.time() - self._path.stat().st_mtime)
        except (OSError, ValueError, TypeError):
            return None

    def write(self, message: str, *, failed: bool = False) -> None:
        draft = self._path.with_suffix(".new")
        # The disk may be full, which the build itself goes on to report.
        with suppress(OSError):
            draft.write_text(json.dumps([message, failed]), "utf-8")
            draft.replace(self._path)

    def clear(self) -> None:
        with suppress(OSError):
            self._path.unlink()
