"""One version of Python's docs."""

from dataclasses import asdict, dataclass

from docs_index_core import Passage
from python_docs_mcp_server import __version__

from ..docset import Docset, DocsIndex, Reading, Request
from ..index_file import OpenIndex
from .result_cache import ResultCache


@dataclass
class PythonDocset(Docset):
    opened: OpenIndex
    results: ResultCache
    version: str
    note: str | None = None
    """What a reply must say about the choice of this version."""
    name: str = "Python"

    @property
    def indexes(self) -> list[DocsIndex]:
        return [DocsIndex(self.name, self.version, self.opened.index, note=self.note)]

    def read(self, request: Request) -> Reading:
        index = self.opened.index
        key = ("passage", self.version, *request, str(index.path), self.opened.stamp, __version__)
        fields = self.results.fetch(key, lambda: asdict(request.read(index, self.version)))
        return Reading(Passage(**fields), note=self.note)
