"""Docs that a system package or a python.org installer has already put on this machine."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from docs_index_builder._errors import SourceError
from docs_index_builder._fetch.layout import INVENTORY, docs_root, python_version
from docs_index_builder._fetch.source import DocsSource

_MACOS_DOCS = "Resources/English.lproj/Documentation"


def usual_folders(version: str) -> list[Path]:
    prefix = Path(sys.base_prefix)
    if sys.platform == "win32":
        name = f"Python{version.replace('.', '')}"
        homes = [
            ("LOCALAPPDATA", f"Programs/Python/{name}"),
            ("LOCALAPPDATA", f"Python/pythoncore-{version}-64"),
            ("PROGRAMFILES", name),
        ]
        prefixes = [prefix, *(Path(os.environ[home], rest) for home, rest in homes if home in os.environ)]
        return [each / "Doc/html" for each in prefixes]
    if sys.platform == "darwin":
        return [
            prefix / _MACOS_DOCS,
            Path("/Library/Frameworks/Python.framework/Versions", version, _MACOS_DOCS),
        ]
    # Debian, Fedora and Arch.
    return [Path("/usr/share/doc", name, "html") for name in (f"python{version}", "python3-docs", "python")]


def find_installed(version: str, folders: Iterable[Path]) -> DocsSource:
    """Most of these folders have no version in their name, so the inventory decides."""
    others: list[str] = []
    for folder in folders:
        try:
            with (folder / INVENTORY).open("rb") as inventory:
                found = python_version(inventory)
            if found == version:
                return DocsSource(docs_root(folder, str(folder)), f"installed docs in {folder}")
        except (OSError, SourceError):
            continue
        if found:
            others.append(f"{folder} holds {found}")
    raise SourceError("; ".join(others) or "none found")
