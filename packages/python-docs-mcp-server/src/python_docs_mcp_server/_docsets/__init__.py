"""Docsets: a project at a version, with its API and its indexes, and the cache that they are kept in."""

from .cache import Cache
from .docset import DocsIndex, Reading, Request
from .index_file import OpenIndex
from .python.docset import PythonDocset
from .python.versions import by_nearness

__all__ = ["Cache", "DocsIndex", "OpenIndex", "PythonDocset", "Reading", "Request", "by_nearness"]
