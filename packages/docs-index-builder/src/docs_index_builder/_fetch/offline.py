"""The setting that forbids every connection. It stands apart so that asking for it imports nothing."""

import os

OFFLINE_REASON = "PYTHON_DOCS_OFFLINE forbids connections"


def is_offline() -> bool:
    return os.environ.get("PYTHON_DOCS_OFFLINE", "") not in ("", "0")
