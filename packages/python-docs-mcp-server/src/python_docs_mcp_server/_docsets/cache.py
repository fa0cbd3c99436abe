"""The cache folder, as one object that a process shares between its calls."""

import os
import time
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from docs_index_core.disk_cache import DiskCache
from python_docs_mcp_server import __version__
from python_docs_mcp_server._settings import cache_dir

from .index_file import IndexFiles
from .jobs import Jobs
from .python.index import PythonIndex
from .readings import open_readings

if TYPE_CHECKING:
    from .packages.store import PackageStore

_MAX_RESULT_BYTES = 16 << 20


class Cache:
    def __init__(self, folder: Path | None = None, *, is_serving: bool = False) -> None:
        self.folder = folder or cache_dir()
        self.is_serving = is_serving
        self.opened_at = time.time()
        self.jobs = Jobs()
        self.python = PythonIndex(self.folder / "index.db", self.jobs, is_serving=is_serving)
        self.results = DiskCache(self.folder / "results", __version__, _MAX_RESULT_BYTES)
        self.files = IndexFiles()
        """Every other index that is open."""
        self._packages: PackageStore | None = None
        self._lock = Lock()

    @cached_property
    def readings(self) -> DiskCache:
        return open_readings(self.folder)

    @property
    def packages(self) -> "PackageStore":
        from .packages.store import PackageStore

        with self._lock:
            self._packages = self._packages or PackageStore(self)
            return self._packages

    def added_guides(self) -> list[str]:
        """The key of each project whose docs the user added. Nothing evicts these."""
        try:
            files = sorted(os.listdir(self.folder / "guides"))  # noqa: PTH208 (each call pays for this)
        except OSError:
            return []
        return [name.removesuffix(".db") for name in files if name.endswith(".db") and name[0] != "."]

    def added_guides_path(self, key: str) -> Path:
        return self.folder / "guides" / f"{key}.db"

    def close(self) -> None:
        if self._packages:
            self._packages.close()
        self.python.close()
        self.files.close()
