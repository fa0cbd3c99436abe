"""One index for each installed distribution, named by its content and shared by every project."""

import os
import sys
import tempfile
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from docs_index_builder import Distribution, Environment, PackageEntry

from ..jobs import Job
from .environments import Environments, OpenEnvironment

if TYPE_CHECKING:
    from ..cache import Cache

_DAY = 24 * 3600

Urgency = Literal["background", "guessed", "named"]
"""Each has jobs of its own, so that a package that a call names never queues behind others."""


def index_name(environment: Environment, distribution: Distribution) -> str:
    return f"{name_prefix(environment, distribution)}{distribution.fingerprint()}.db"


def name_prefix(environment: Environment, distribution: Distribution) -> str:
    """An editable install's names include its environment, so that each edit's index replaces the last."""
    place = f".{zlib.crc32(os.fsencode(environment.folder)):08x}" if distribution.is_editable else ""
    return f"{distribution.key}{place}."


def mark_used(path: Path) -> None:
    """Eviction goes by a file's time, so that has to show use. Raises OSError if there is no such file."""
    if time.time() - path.stat().st_mtime > _DAY and os.access(path, os.W_OK):
        os.utime(path)


class PackageStore:
    """If the cache cannot be written, new indexes go to the system's temporary folder."""

    def __init__(self, cache: "Cache") -> None:
        self._cache = cache
        self._source_reader = None
        if cache.is_serving:
            from .source_reader import SourceReader

            self._source_reader = SourceReader()
        self.environments = Environments(
            lambda environment, each: self.find(index_name(environment, each)),
            is_long_lived=cache.is_serving,
        )

    def find(self, name: str) -> Path | None:
        """Where the index with this file name is, if it has been built."""
        for path in (folder / name for folder in self._folders):
            with suppress(OSError):
                if self._cache.files.is_damaged(path):
                    continue
                mark_used(path)
                return path
        return None

    def read_unindexed(self, opened: OpenEnvironment, name: str) -> PackageEntry:
        return self._source_reader.read(opened, name) if self._source_reader else opened.api.read(name)

    def build(self, opened: OpenEnvironment, names: Mapping[str, str], urgency: Urgency) -> dict[str, Job]:
        """Takes each distribution's `index_name` by its key, and gives the job that is building it."""
        jobs = self._cache.jobs
        # An index that is found damaged is a new goal, even while the job that made it goes on to others.
        goals = {key: (name, urgency, len(self._cache.files.damaged)) for key, name in names.items()}
        with jobs.lock:
            begun = {key: job for key, goal in goals.items() if (job := jobs.find(goal))}
            if not (keys := [key for key in names if key not in begun]):
                return begun
            job = jobs.start(
                [goals[key] for key in keys],
                "packages.indexing:index_all",
                folder=self.folder,
                environment=opened.environment.folder,
                python=opened.python,
                keys=keys,
                is_background=urgency == "background",
            )
            return begun | dict.fromkeys(keys, job)

    @property
    def folder(self) -> Path:
        """Where new indexes and wheels go."""
        return self._folders[0]

    def close(self) -> None:
        self.environments.close()
        if self._source_reader:
            self._source_reader.close()

    @cached_property
    def _folders(self) -> list[Path]:
        """Where indexes are looked for."""
        folder = self._cache.folder / "packages"
        if _is_writable(folder) or not (spare := _private_temporary_folder()):
            return [folder]
        return [spare, folder]


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        return os.access(folder, os.W_OK)
    return False


def _private_temporary_folder() -> Path | None:
    """None if someone else has made it: their files would pass for this user's docs."""
    # On Windows each user has a temporary folder of their own, and every owner reads as 0.
    user = 0 if sys.platform == "win32" else os.getuid()
    try:
        folder = Path(tempfile.gettempdir(), f"mcp-python-docs-{user}")
        folder.mkdir(0o700, exist_ok=True)
        return folder if folder.lstat().st_uid == user and not folder.is_symlink() else None
    except OSError:
        return None
