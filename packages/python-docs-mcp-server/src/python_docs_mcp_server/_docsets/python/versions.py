"""Which version stands in for one that cannot be had."""

from collections.abc import Sequence

from docs_index_core import Version


def by_nearness(wanted: str | None, versions: Sequence[str]) -> list[str]:
    """The nearest to `wanted` first, the older on a tie; with nothing wanted, the newest first."""
    if wanted is None:
        return list(reversed(versions))
    return sorted(versions, key=lambda version: abs(_position(version) - _position(wanted)))


def _position(version: str) -> int:
    major, minor, *_ = (*Version(version).numbers, 0, 0)
    return major * 1000 + minor
