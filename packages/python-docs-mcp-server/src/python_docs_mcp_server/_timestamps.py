"""Times as the index records them."""

from datetime import UTC, datetime


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
