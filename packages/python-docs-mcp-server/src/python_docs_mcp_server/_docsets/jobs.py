"""Runs background work. Each job is a process, so that it neither slows the server nor ends with it."""

import gc
import io
import json
import pkgutil
import sys
import threading
import time
from collections.abc import Hashable, Iterable
from typing import IO, TYPE_CHECKING, Any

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
    if isinstance(sys.stderr, io.TextIOWrapper):  # Windows would write the reason in a code page.
        sys.stderr.reconfigure(encoding="utf-8", errors="replace")
    # Builds make millions of objects and few cycles. A task that lives long collects them itself.
    gc.disable()
    failure = pkgutil.resolve_name(f"{__package__}.{task}")(**json.loads(arguments))
    sys.exit(" ".join(failure.split()) if failure else 0)


class Job:
    def __init__(self, task: str, arguments: dict[str, object]) -> None:
        import tempfile

        self.started_at = time.time()
        self.error_line = ""
        """The last line of its standard error, once it has ended."""
        self.has_failed = False
        self._ended_at: float | None = None
        try:
            # A file and not a pipe: the job goes on writing when the server has gone.
            errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed by _follow)
            process = start_process(task, arguments, stderr=errors)
        except OSError as error:
            self._end(f"Its process did not start: {error}.", has_failed=True)
        else:
            threading.Thread(target=self._follow, args=(process, errors), daemon=True).start()

    @property
    def is_running(self) -> bool:
        return self._ended_at is None

    @property
    def may_be_repeated(self) -> bool:
        """Not soon after a failure, or every call would start another."""
        if self._ended_at is None:
            return False
        return not self.has_failed or time.monotonic() - self._ended_at > _RETRY_SECONDS

    def _follow(self, process: "Popen[bytes]", errors: IO[bytes]) -> None:
        with errors:
            code = process.wait()
            errors.seek(0)
            last_line = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        self._end(last_line if code > 0 and last_line else "It was stopped.", has_failed=code != 0)

    def _end(self, error_line: str, *, has_failed: bool) -> None:
        self.error_line, self.has_failed = error_line, has_failed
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
