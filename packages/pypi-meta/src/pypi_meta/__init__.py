"""Ask a package index: which one is meant, a package's links, its releases, and their files."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from ._errors import (
    HashMismatchError,
    InvalidNameError,
    InvalidResponseError,
    InvalidSettingError,
    PackageNotFoundError,
    PyPIMetaError,
    RateLimitedError,
    RequestTimeoutError,
    ResponseTooLargeError,
    UnavailableError,
)
from ._index import Index, Indexes
from ._package import Package, Source, SourceKind
from ._version import __version__ as __version__

if _TYPE_CHECKING:
    from ._download import download
    from ._lookup import lookup
    from ._metadata import documentation_sources
    from ._origins import ProjectOrigins, project_origins
    from ._settings import configured_indexes
    from ._simple import File, releases

# httpx and pydantic take long to import, and most runs of a program ask no index.
_LAZY = {
    "File": "_simple",
    "ProjectOrigins": "_origins",
    "configured_indexes": "_settings",
    "documentation_sources": "_metadata",
    "download": "_download",
    "lookup": "_lookup",
    "project_origins": "_origins",
    "releases": "_simple",
}

__all__ = [
    "File",
    "HashMismatchError",
    "Index",
    "Indexes",
    "InvalidNameError",
    "InvalidResponseError",
    "InvalidSettingError",
    "Package",
    "PackageNotFoundError",
    "ProjectOrigins",
    "PyPIMetaError",
    "RateLimitedError",
    "RequestTimeoutError",
    "ResponseTooLargeError",
    "Source",
    "SourceKind",
    "UnavailableError",
    "configured_indexes",
    "documentation_sources",
    "download",
    "lookup",
    "project_origins",
    "releases",
]


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_import_module(f".{_LAZY[name]}", __name__), name)
