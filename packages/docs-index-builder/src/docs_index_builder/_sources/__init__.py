"""Get Sphinx HTML onto disk: from a folder, an archive, a download, apt, or source."""

from .archive import unpack
from .source import DocsSource

__all__ = ["DocsSource", "unpack"]
