"""The cache folder, as one object that a process shares between its calls."""

from pathlib import Path

from python_docs_mcp_server._settings import cache_dir

from .guides import Guides
from .python_docs import PythonDocs
from .result_cache import ResultCache


class Shelf:
    def __init__(self, folder: Path | None = None, *, is_serving: bool = False) -> None:
        self.folder = folder or cache_dir()
        self.python = PythonDocs(self.folder / "index.db", is_serving=is_serving)
        """Every version of Python's docs."""
        self.guides = Guides(self.folder / "guides")
        self.results = ResultCache(self.folder / "retrieved-docs-cache.sqlite3")

    def close(self) -> None:
        self.python.close()
        self.guides.close()
        self.results.close()
