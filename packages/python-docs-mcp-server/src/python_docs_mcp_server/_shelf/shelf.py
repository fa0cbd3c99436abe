"""The cache folder, as one object that a process shares between its calls."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from python_docs_mcp_server._settings import cache_dir

from .index_file import IndexFile
from .result_cache import ResultCache

if TYPE_CHECKING:
    from .watcher import BuildWatcher


class Shelf:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or cache_dir()
        self.python = IndexFile(self.folder / "index.db")
        """Every version of Python's docs."""
        self.results = ResultCache(self.folder / "retrieved-docs-cache.sqlite3")

    @cached_property
    def builds(self) -> "BuildWatcher":
        # Imported late: a look-up at the terminal should not pay for subprocess and tempfile.
        from .watcher import BuildWatcher

        return BuildWatcher(self.python)

    def close(self) -> None:
        self.python.close()
        self.results.close()
