"""A build in a process of its own, so that it neither slows the server nor ends with it."""

import subprocess
import sys
import tempfile
import threading
import time
from subprocess import DEVNULL, Popen
from typing import IO

# -P keeps the working folder, which may be an untrusted project, off the module path.
_PYTHON = (sys.executable, "-P", "-m")
_RETRY_SECONDS = 60
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def command_for(module: str) -> list[str]:
    """Runs a module of the shelf."""
    return [*_PYTHON, f"{__package__}.{module}"]


class BuildProcess:
    def __init__(self, module: str, *arguments: str) -> None:
        self.started_at = time.time()
        self.error_line = ""
        """The last line of its standard error, once it has ended."""
        self.has_failed = False
        self._ended_at: float | None = None
        try:
            # A file and not a pipe: the build goes on writing when the server has gone.
            errors = tempfile.TemporaryFile()  # noqa: SIM115 (closed by _follow)
            process = Popen(
                [*command_for(module), *arguments],
                stdin=DEVNULL,
                stdout=DEVNULL,
                stderr=errors,
                start_new_session=True,
                creationflags=NO_WINDOW,
            )
        except OSError as error:
            self._end(f"Its process did not start: {error}.", has_failed=True)
        else:
            threading.Thread(target=self._follow, args=(process, errors), daemon=True).start()

    @property
    def is_running(self) -> bool:
        return self._ended_at is None

    @property
    def may_be_repeated(self) -> bool:
        """Not soon after a failure, or every call would start another build."""
        if self._ended_at is None:
            return False
        return not self.has_failed or time.monotonic() - self._ended_at > _RETRY_SECONDS

    def _follow(self, process: Popen[bytes], errors: IO[bytes]) -> None:
        with errors:
            code = process.wait()
            errors.seek(0)
            last_line = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        self._end(last_line if code > 0 and last_line else "It was stopped.", has_failed=code != 0)

    def _end(self, error_line: str, *, has_failed: bool) -> None:
        self.error_line, self.has_failed = error_line, has_failed
        self._ended_at = time.monotonic()
