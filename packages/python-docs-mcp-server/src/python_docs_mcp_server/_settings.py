"""Names, paths and environment variables that users rely on."""

import os
import sys
from pathlib import Path

import platformdirs

from docs_index_builder import is_offline as is_offline

PROGRAM = "python-docs-mcp-server"
# What uvx runs is not on the user's PATH, so a remedy has to say where it is. uv marks its children with UV.
_LAUNCHER = sys.argv[0] if "UV" in os.environ and Path(sys.argv[0]).stem == PROGRAM else PROGRAM
COMMAND = f'"{_LAUNCHER}"' if " " in _LAUNCHER else _LAUNCHER
BUILD_COMMAND = f"{COMMAND} build-index"
GUIDES_COMMAND = f"{COMMAND} guides"

DEFAULT_VERSIONS = ("3.10", "3.11", "3.12", "3.13", "3.14")
KNOWN_VERSIONS = (*DEFAULT_VERSIONS, "3.15")


def cache_dir() -> Path:
    return folder_setting("PYTHON_DOCS_CACHE") or Path(platformdirs.user_cache_dir("mcp-python-docs"))


def folder_setting(name: str) -> Path | None:
    """No shell expands `~` in a client's config."""
    text = os.environ.get(name, "").strip()
    return Path(os.path.expanduser(text)).absolute() if text else None  # noqa: PTH111 (Path's can raise)


def pinned_version() -> str | None:
    return os.environ.get("PYTHON_DOCS_VERSION", "").strip() or None
