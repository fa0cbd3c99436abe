"""The background build. Arguments: the index, the unusable file's stamp, the version wanted first."""

import gc
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from docs_index_builder import BuildError, DocsSource, IndexBuild, SourceError
from python_docs_mcp_server._settings import DEFAULT_VERSIONS, KNOWN_VERSIONS
from python_docs_mcp_server._timestamps import timestamp

from .index_file import IndexFile
from .status import HEARTBEAT_SECONDS, StatusFile
from .versions import by_nearness

_RETRY_SECONDS = 60
"""Servers that start within this long of a failure share it, and do not each try again."""


class _Progress(threading.Thread):
    """Writes the latest message again and again, which also shows that the build is alive."""

    def __init__(self, status: StatusFile) -> None:
        super().__init__(daemon=True)
        self._status = status
        self._message = "Starting"
        self._finished = threading.Event()

    def report(self, message: str) -> None:
        self._message = message

    def run(self) -> None:
        self._status.write(self._message)
        while not self._finished.wait(HEARTBEAT_SECONDS):
            self._status.write(self._message)

    def finish(self) -> None:
        self._finished.set()
        self.join()


def build_in_background(index: Path, unusable_stamp: str, wanted: str | None) -> None:
    status = StatusFile(index)
    progress = _Progress(status)
    with IndexBuild(index, progress.report) as build:
        last = status.read()
        if IndexFile(index).stamp() != unusable_stamp or (last and last.failed and last.age < _RETRY_SECONDS):
            return
        versions = [version for version in KNOWN_VERSIONS if version in DEFAULT_VERSIONS or version == wanted]
        progress.start()
        try:
            _build(build, by_nearness(wanted, versions))
        except BuildError as error:
            progress.finish()
            status.write(str(error), failed=True)
            raise
        progress.finish()
        status.clear()


def _build(build: IndexBuild, versions: Sequence[str]) -> None:
    """The first version that can be had is put in place alone, so that answers start early."""
    reasons: list[str] = []
    sources = _available(build, versions, reasons)
    if (first := next(sources, None)) is None:
        raise BuildError(reasons[0])
    build.write([first], built_at=timestamp(time.time()))
    # The index already serves; asking for a version that it lacks names the command that adds it.
    with suppress(BuildError):
        build.write(list(sources), add=True, built_at=timestamp(time.time()))


def _available(build: IndexBuild, versions: Sequence[str], reasons: list[str]) -> Iterator[DocsSource]:
    for version in versions:
        try:
            yield build.python_docs(version)
        except SourceError as error:
            reasons.append(str(error))


if __name__ == "__main__":
    gc.disable()
    try:
        build_in_background(Path(sys.argv[1]), sys.argv[2], sys.argv[3] or None)
    except BuildError as error:
        sys.exit(str(error))
