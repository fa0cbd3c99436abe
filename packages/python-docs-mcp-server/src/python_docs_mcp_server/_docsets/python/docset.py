"""One version of Python's docs."""

from dataclasses import astuple, dataclass

from docs_index_core import Passage
from docs_index_core.disk_cache import DiskCache

from ..docset import Reading, Request
from ..index_file import OpenIndex


@dataclass
class PythonDocset:
    opened: OpenIndex
    results: DiskCache
    version: str
    note: str | None = None
    """What a reply must say about the choice of this version."""

    def read(self, request: Request) -> Reading:
        """Raises NotFoundError, with the nearest names."""
        key = (self.opened.stamp, self.version, *request)
        if (fields := self.results.get(key)) is None:
            fields = astuple(request.read(self.opened.index, self.version))
            self.results.put(key, fields)
        return Reading(Passage(*fields), note=self.note)
