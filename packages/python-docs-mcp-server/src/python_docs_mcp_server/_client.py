"""Who is asking: what is remembered between one client's calls, and how one call waits or is cancelled."""

import math
import threading
import time
from collections.abc import Callable
from pathlib import Path

_POLL_SECONDS = 0.02
_REPEAT_SECONDS = 5
"""Progress is repeated this often, since some clients give up on a call that is silent."""


class Client:
    def __init__(self, *folders: Path) -> None:
        self.folders = folders or (Path(),)
        """Where the search for its project starts. An editor's window may have several."""
        self.notes_given: set[str] = set()

    @property
    def folder(self) -> Path:
        return self.folders[0]


class CancelledError(Exception):
    """The client no longer wants the reply."""


class Waiter:
    """Lets one call wait for a build, for `seconds` in all, and tells `report` how far the build is."""

    def __init__(self, report: Callable[[str], None], seconds: float = math.inf) -> None:
        self.cancelled = threading.Event()
        self._report = report
        self._repeat_seconds = _REPEAT_SECONDS if seconds < math.inf else math.inf
        self._deadline = time.monotonic() + seconds

    def checkpoint(self) -> None:
        if self.cancelled.is_set():
            raise CancelledError

    def wait(self, progress: Callable[[], str | None], seconds: float = math.inf) -> str | None:
        """Waits until `progress` gives None. If time runs out first, returns what it last gave."""
        deadline = min(self._deadline, time.monotonic() + seconds)
        reported, repeat_at = None, 0.0
        while (message := progress()) and (now := time.monotonic()) < deadline:
            if message != reported or now > repeat_at:
                self._report(message)
                reported, repeat_at = message, now + self._repeat_seconds
            self.cancelled.wait(_POLL_SECONDS)
            self.checkpoint()
        return message
