"""One pass over a tree, which finds the uses of the standard library and the versions that reach each."""

from .flow import Observations, Use
from .statements import observe
from .stdlib import ALL_VERSIONS, KNOWN_PLATFORM, Availability, Stdlib, VersionSet

__all__ = [
    "ALL_VERSIONS",
    "KNOWN_PLATFORM",
    "Availability",
    "Observations",
    "Stdlib",
    "Use",
    "VersionSet",
    "observe",
]
