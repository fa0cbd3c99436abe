"""One index for each installed distribution, named by its content and shared by every project."""

import os
import sys
import tempfile
import threading
import time
import zlib
from collections import OrderedDict
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from docs_index_builder import Distribution, Environment, PackageEntry

from .environments import Environments, OpenEnvironment
from .index_file import IndexFile
from .process import BuildProcess
from .source_reader import SourceReader

MAX_OPEN_INDEXES = 64
_DAY = 24 * 3600


def index_name(environment: Environment, distribution: Distribution) -> str:
    return f"{name_prefix(environment, distribution)}{distribution.fingerprint()}.db"


def name_prefix(environment: Environment, distribution: Distribution) -> str:
    """An editable install's names include its environment, so that each edit's index replaces the last."""
    place = f".{zlib.crc32(os.fsencode(environment.folder)):08x}" if distribution.is_editable else ""
    return f"{distribution.key}{place}."


class PackageShelf:
    """If `folder` cannot be written, new indexes go to the system's temporary folder."""

    def __init__(self, folder: Path, *, is_serving: bool) -> None:
        self._folder = folder
        self._source_reader = SourceReader() if is_serving else None
        self.environments = Environments(
            lambda environment, each: self.find(index_name(environment, each)), is_long_lived=is_serving
        )
        self._files: OrderedDict[Path, IndexFile] = OrderedDict()
        self._builds: dict[tuple[str, bool], BuildProcess] = {}
        self._damaged: set[tuple[Path, str]] = set()
        self._lock = threading.Lock()

    def find(self, name: str) -> Path | None:
        """Where the index of this `index_name` is, if it has been built."""
        for path in (folder / name for folder in self._folders):
            with suppress(OSError):
                status = path.stat()
                if self._damaged and (path, IndexFile(path).stamp()) in self._damaged:
                    continue
                if time.time() - status.st_mtime > _DAY and os.access(path, os.W_OK):
                    # Eviction goes by this time, so it has to show use.
                    os.utime(path)
                return path
        return None

    def read_unindexed(self, opened: OpenEnvironment, name: str) -> PackageEntry:
        return self._source_reader.read(opened, name) if self._source_reader else opened.api.read(name)

    def file(self, path: Path) -> IndexFile:
        with self._lock:
            file = self._files[path] = self._files.pop(path, None) or IndexFile(path, is_one_of_many=True)
            if len(self._files) > MAX_OPEN_INDEXES:
                self._files.popitem(last=False)[1].close()
            return file

    def discard(self, path: Path) -> None:
        """Gives up a damaged index, so that it is built again."""
        file = self.file(path)
        file.close()
        self._damaged.add((path, file.stamp()))
        with suppress(OSError):
            path.unlink()

    def build(
        self, opened: OpenEnvironment, names: Mapping[str, str], *, is_urgent: bool
    ) -> dict[str, BuildProcess]:
        """Takes each distribution's `index_name` by its key, and gives the process that is building it.

        An urgent build, which a call waits for, does not queue behind those that the launch started.
        """
        with self._lock:
            self._builds = {task: each for task, each in self._builds.items() if not each.may_be_repeated}
            if keys := [key for key, name in names.items() if (name, is_urgent) not in self._builds]:
                options = [f"--python={opened.python or ''}", *([] if is_urgent else ["--background"])]
                folders = [str(self._folders[0]), str(opened.environment.folder)]
                process = BuildProcess("index_packages", *options, *folders, *keys)
                self._builds |= {(names[key], is_urgent): process for key in keys}
            return {key: self._builds[name, is_urgent] for key, name in names.items()}

    def close(self) -> None:
        self.environments.close()
        if self._source_reader:
            self._source_reader.close()
        with self._lock:
            for file in self._files.values():
                file.close()

    @cached_property
    def _folders(self) -> list[Path]:
        """Where indexes are looked for. New ones go to the first."""
        if _is_writable(self._folder) or not (spare := _private_temporary_folder()):
            return [self._folder]
        return [spare, self._folder]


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
