"""Python's index, and the background builds that this process starts for it."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from docs_index_core import Index, IndexFileError
from python_docs_mcp_server._settings import BUILD_COMMAND, is_offline

from ..index_file import IndexFile
from ..jobs import Job, Jobs
from .upkeep import UPGRADE, BuildRecord, Contents, Failure

if TYPE_CHECKING:
    from docs_index_core.history import History

_SILENCE_SECONDS = 60
"""A build that has reported nothing for this long was probably killed."""


class PythonIndex(IndexFile):
    """A server fetches every default version; a look-up at the terminal, only the one that it needs."""

    def __init__(self, path: Path, jobs: Jobs, *, is_serving: bool) -> None:
        super().__init__(path)
        self._is_serving = is_serving
        self._launched_at = time.time()
        self._jobs = jobs
        self._history: tuple[Index | None, History] | None = None

    def history(self, index: Index | None) -> "History":
        """The history that ships with the program, with links into `index`. It is kept between calls."""
        from docs_index_builder import python_history

        if (kept := self._history) is None or kept[0] is not index:
            kept = self._history = index, python_history(index)
        return kept[1]

    def _retire(self) -> None:
        self._history = None  # It would keep the replaced index in memory.
        super()._retire()

    def record(self) -> BuildRecord:
        return BuildRecord.load(self.path)

    def known_failure(self, version: str) -> Failure | None:
        """The last failure to fetch a version. A server ignores one from before its launch."""
        failure = self.record().failures.get(version)
        return None if failure and self._is_serving and failure.at < self._launched_at else failure

    def progress(self, build: Job) -> str | None:
        """How far a build is, or the one that it is waiting for; None once it has ended."""
        return (self.record().progress or "Starting to build the docs index") if build.is_running else None

    def progress_towards(self, version: str, build: Job) -> str | None:
        """Like `progress`, but None as soon as the version is there or has failed."""
        failure = self.record().failures.get(version)
        if failure and failure.at >= build.started_at:
            return None
        with suppress(IndexFileError), self.borrow() as opened:
            if version in opened.index.versions:
                return None
        return self.progress(build)

    def rebuild(self, wanted: str | None, stamp: str) -> Job | None:
        """Has the missing or damaged index of this `stamp` replaced, with `wanted` first."""
        return None if is_offline() else self._start(wanted, stamp)

    def fetch(self, index: Index, version: str) -> Job | None:
        """Has a version added, if the index is one that may fetch it."""
        if is_offline() or not self._is_writable() or version not in self.missing(index, version):
            return None
        return self._start(version, None)

    def complete(self, index: Index, wanted: str | None) -> None:
        """Starts a build if the index lacks a version or is outdated. A server calls it at each launch."""
        if not self._is_writable():
            return
        record = self.record()
        missing = [] if is_offline() else self.missing(index, wanted)
        if wanted in missing:
            self._start(wanted, None)
        elif any(map(record.is_due, missing)) or index.is_outdated:
            self._start(None, None)

    def upgrade(self) -> None:
        """Has an outdated index derived anew, unless that is under way or has lately failed."""
        record = self.record()
        is_building = record.progress and time.time() - record.saved_at < _SILENCE_SECONDS
        failure = record.failures.get(UPGRADE)
        if self._is_writable() and not is_building and (failure is None or failure.is_stale):
            self._start(None, None)

    def missing(self, index: Index, wanted: str | None = None) -> list[str]:
        """The versions that the index lacks, and may fetch without asking the user."""
        return Contents.of(index).missing(wanted)

    def is_chosen_by_user(self) -> bool:
        """Whether the user chose its versions, and so wants nothing downloaded unasked."""
        with suppress(IndexFileError), self.borrow() as opened:
            return not Contents.of(opened.index).completes_itself
        return not self.record().contents.completes_itself

    def why_missing(self, index: Index, version: str, *, in_full: bool = True) -> str | None:
        """Why an index that should have a version lacks it, and what happens next."""
        if version not in self.missing(index, version):
            return None
        if failure := self.record().failures.get(version):
            if not in_full:
                return f"Fetching {version} failed ({failure.short_reason}), and will be tried again."
            cause = f"Fetching {version} failed, and will be tried again. {failure.summary}"
        elif is_offline():
            return f"PYTHON_DOCS_OFFLINE forbids fetching {version}."
        elif not self._is_writable():
            return f"{version} cannot be fetched into the read-only folder {self.path.parent}."
        else:
            cause = f"{version} is still to be fetched."
        return f"{cause} `{BUILD_COMMAND} --add --versions {version}` tries now." if in_full else cause

    def why_outdated(self) -> str:
        if not self._is_writable():
            return "It still answers, and is upgraded once its folder is writable."
        if failure := self.record().failures.get(UPGRADE):
            return f"Upgrading it failed. {failure.summary}"
        return "It is being upgraded in the background."

    def _is_writable(self) -> bool:
        return os.access(self.path.parent, os.W_OK)

    def _start(self, wanted: str | None, unusable_stamp: str | None) -> Job:
        with self._jobs.lock:
            # The job that makes an index goes on to other versions, so it also meets the goal with no stamp.
            return self._jobs.find((self.path, wanted, unusable_stamp)) or self._jobs.start(
                [(self.path, wanted, unusable_stamp), (self.path, wanted, None)],
                "python.completion:complete",
                index=self.path,
                asked_at=time.time(),
                wanted=wanted,
                unusable_stamp=unusable_stamp,
                with_others=self._is_serving,
            )
