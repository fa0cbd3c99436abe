"""The cache folder, as one object that a process shares between its calls."""

from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from python_docs_mcp_server._settings import cache_dir

from .guides import Guides
from .python_docs import PythonDocs
from .result_cache import ResultCache

if TYPE_CHECKING:
    from .packages import PackageShelf


class Shelf:
    def __init__(self, folder: Path | None = None, *, is_serving: bool = False) -> None:
        self.folder = folder or cache_dir()
        self.is_serving = is_serving
        self.python = PythonDocs(self.folder / "index.db", is_serving=is_serving)
        """Every version of Python's docs."""
        self.guides = Guides(self.folder / "guides")
        self.results = ResultCache(self.folder / "retrieved-docs-cache.sqlite3")
        self._packages: PackageShelf | None = None
        self._lock = Lock()

    @property
    def packages(self) -> "PackageShelf":
        # Imported late: a look-up in Python's docs should not pay for the reader of packages.
        from .packages import PackageShelf

        with self._lock:
            self._packages = self._packages or PackageShelf(
                self.folder / "packages", is_serving=self.is_serving
            )
            return self._packages

    def close(self) -> None:
        if self._packages:
            self._packages.close()
        self.python.close()
        self.guides.close()
        self.results.close()
