"""Starts the background build for a server, at most once for each unusable index, and follows it."""

import subprocess
import sys
import tempfile
import threading

from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._settings import BUILD_COMMAND, is_offline

from .index_file import IndexFile
from .status import StatusFile

# -P keeps the working folder, which may be an untrusted project, off the module path.
BUILD_PROCESS = (sys.executable, "-P", "-m", "python_docs_mcp_server._shelf")


class BuildWatcher:
    def __init__(self, index: IndexFile) -> None:
        self._index = index
        self._status = StatusFile(index.path)
        self._lock = threading.Lock()
        self._tried_stamp: str | None = None
        self._thread: threading.Thread | None = None
        self._last_words = ""

    def mend(self, wanted: str | None, stamp: str) -> str | None:
        """Has the unusable index of this `stamp` rebuilt. Says how far that is; None when offline."""
        if is_offline():
            return None
        with self._lock:
            if self._tried_stamp != stamp and not self._is_building():
                self._tried_stamp = stamp
                self._thread = threading.Thread(target=self._build, args=(stamp, wanted), daemon=True)
                self._thread.start()
        if self._is_building():
            return self.progress() or "Starting"
        if self._index.stamp() != stamp:
            return "Finished"
        status = self._status.read()
        cause = status.message if status and status.failed else self._last_words or "It was stopped."
        raise UserError(
            f"The docs index could not be built. {cause} Once that is mended, run `{BUILD_COMMAND}` "
            "(with `--from PATH` if you have the docs); this server picks the index up by itself."
        )

    def progress(self) -> str | None:
        """How far a background build is, whichever server started it."""
        status = self._status.read()
        return status.message if status and status.is_running else None

    def saw(self, stamp: str) -> None:
        """Once the index has changed, losing it again deserves a new build."""
        if stamp != self._tried_stamp:
            self._tried_stamp = None

    def _is_building(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    def _build(self, stamp: str, wanted: str | None) -> None:
        # The build has a session of its own and no pipe to this server, so it outlives a client that quits.
        try:
            with tempfile.TemporaryFile() as errors:
                subprocess.run(
                    [*BUILD_PROCESS, str(self._index.path), stamp, wanted or ""],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=errors,
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                    check=False,
                )
                errors.seek(0)
                self._last_words = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        except OSError as error:
            self._last_words = f"Its process did not start: {error}."
