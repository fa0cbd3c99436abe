"""Times as the index records them."""

from datetime import UTC, datetime
from pathlib import Path

from docs_index_core import Release


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def built_at(release: Release, index: Path) -> str:
    # docs-index-builder records no time, so that its output is reproducible.
    return release.built_at or timestamp(index.stat().st_mtime)
