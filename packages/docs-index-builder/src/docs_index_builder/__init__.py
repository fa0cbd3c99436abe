"""Turn any Sphinx project's HTML into a searchable SQLite index."""

from docs_index_builder._build import IndexBuild, build_index
from docs_index_builder._errors import BuildError, NotSphinxDocsError, SourceError
from docs_index_builder._fetch.source import DocsSource
from docs_index_builder._providers.cpython.sources.from_source import source_build_problems

__version__ = "0.1.0"

__all__ = [
    "BuildError",
    "DocsSource",
    "IndexBuild",
    "NotSphinxDocsError",
    "SourceError",
    "build_index",
    "source_build_problems",
]
