"""Look up the documentation links that a package declares on PyPI."""

from ._errors import (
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
from ._lookup import lookup
from ._metadata import documentation_sources
from ._package import Package, Source, SourceKind
from ._version import __version__ as __version__

__all__ = [
    "InvalidNameError",
    "InvalidResponseError",
    "InvalidSettingError",
    "Package",
    "PackageNotFoundError",
    "PyPIMetaError",
    "RateLimitedError",
    "RequestTimeoutError",
    "ResponseTooLargeError",
    "Source",
    "SourceKind",
    "UnavailableError",
    "documentation_sources",
    "lookup",
]
