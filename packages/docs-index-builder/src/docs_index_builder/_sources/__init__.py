"""Get Sphinx HTML onto disk: from a folder, an archive, a download, apt, or source."""

from docs_index_builder._sources.archive import unpack
from docs_index_builder._sources.cpython_source import (
    PINS,
    Pin,
    Problem,
    build_cpython_tree,
    build_from_source,
    source_build_problems,
)
from docs_index_builder._sources.layout import is_sphinx_project
from docs_index_builder._sources.prebuilt import PrebuiltDocs
from docs_index_builder._sources.source import DiskFullError, DocsSource, Report, is_offline
from docs_index_builder._sources.sphinx_project import build_sphinx_project

__all__ = [
    "PINS",
    "DiskFullError",
    "DocsSource",
    "Pin",
    "PrebuiltDocs",
    "Problem",
    "Report",
    "build_cpython_tree",
    "build_from_source",
    "build_sphinx_project",
    "is_offline",
    "is_sphinx_project",
    "source_build_problems",
    "unpack",
]
