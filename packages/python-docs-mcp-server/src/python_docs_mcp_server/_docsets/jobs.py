"""Runs background work. Each job is a process, so that it neither slows the server nor ends with it."""

import gc
import json
import math
import os
import pkgutil
import sys
import threading
import time
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from python_docs_mcp_server._client import Waiter

if TYPE_CHECKING:
    from subprocess import Popen

# -P keeps the working folder, which may be an untrusted project, off the module path.
_PYTHON = (sys.executable, "-P", "-c")
_RETRY_SECONDS = 60


def start_process(task: str, arguments: dict[str, object], **streams: Any) -> "Popen[bytes]":
    """Calls `task`, a `module:function` of this folder, with `arguments` in a new process."""
    import subprocess  # Late: a look-up at the terminal should not pay for it.

    command = [*_PYTHON, f"import {__name__} as jobs; jobs.main()", task, json.dumps(arguments, default=str)]
    no_window = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL) | streams
    return subprocess.Popen[bytes](command, start_new_session=True, creationflags=no_window, **streams)


def main() -> None:
    """A task returns nothing, or the reason why it failed."""
    task, arguments = sys.argv[1:]
    # Builds make millions of objects and few cycles. A task that lives long collects them itself.
    gc.disable()
    if failure := pkgutil.resolve_name(f"{__package__}.{task}")(**json.loads(arguments)):
        report(failure)
        sys.exit(1)


def report(progress: str) -> None:
    """In a task, tells its `Job` how far it is. The task goes on if that has gone with its server."""
    with suppress(OSError):
        os.write(sys.stderr.fileno(), f"{' '.join(progress.split())}\n".encode(errors="replace"))


class Job:
    def __init__(self, task: str, arguments: dict[str, object]) -> None:
        from subprocess import PIPE

        self.started_at = time.time()
        self.progress = ""
        """The last line of its standard error."""
        self.error_line = ""
        """Why it failed, once it has."""
        self._ended_at: float | None = None
        try:
            process = start_process(task, arguments, stderr=PIPE)
        except OSError as error:
            self.error_line, self._ended_at = f"Its process did not start: {error}.", time.monotonic()
        else:
            threading.Thread(target=self._follow, args=(process,), daemon=True).start()

    @property
    def has_failed(self) -> bool:
        return bool(self.error_line)

    @property
    def is_running(self) -> bool:
        return self._ended_at is None

    @property
    def may_be_repeated(self) -> bool:
        """Not soon after a failure, or every call would start another."""
        if self._ended_at is None:
            return False
        return not self.has_failed or time.monotonic() - self._ended_at > _RETRY_SECONDS

    def wait(self, waiter: Waiter, first_words: str, seconds: float = math.inf) -> str | None:
        """Says how far it is if time runs out. `first_words` stand for that until it reports."""
        return waiter.wait(lambda: (self.progress or first_words) if self.is_running else None, seconds)

    def _follow(self, process: "Popen[bytes]") -> None:
        with process:
            for line in process.stderr or ():
                self.progress = line.decode(errors="replace").strip() or self.progress
        if code := process.returncode:
            self.error_line = self.progress if code > 0 and self.progress else "It was stopped."
        self._ended_at = time.monotonic()


class Jobs:
    """A goal is any key for something that a job achieves. No goal is worked on twice at once."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        """Hold it from `find` to `start`."""
        self._by_goal: dict[Hashable, Job] = {}

    def find(self, goal: Hashable) -> Job | None:
        """The job that is working on a goal, or has just failed to reach it."""
        job = self._by_goal.get(goal)
        return None if job is None or job.may_be_repeated else job

    def start(self, goals: Iterable[Hashable], task: str, **arguments: object) -> Job:
        job = Job(task, arguments)
        with self.lock:
            kept = {goal: each for goal, each in self._by_goal.items() if not each.may_be_repeated}
            self._by_goal = kept | dict.fromkeys(goals, job)
        return job

    def ensure(self, task: str, **arguments: Hashable) -> Job:
        """Starts a task, unless the same one is under way."""
        goal = (task, *arguments.values())
        with self.lock:
            return self.find(goal) or self.start([goal], task, **arguments)
