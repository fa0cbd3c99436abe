"""Other projects' docs that the user added by hand: one index for each, which nothing evicts."""

import os
import re
from pathlib import Path

from .index_file import IndexFile


def package_key(project: str) -> str:
    """A project's name as pip would spell it, which is also safe as a file's name."""
    return re.sub(r"[\W_]+", "-", project.lower())[:60].strip("-") or "docs"


class Guides:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, IndexFile] = {}
        self._upgraded: set[str] = set()

    def names(self) -> list[str]:
        try:
            files = sorted(os.listdir(self._folder))  # noqa: PTH208 (each call pays for this)
        except OSError:
            return []
        return [name.removesuffix(".db") for name in files if name.endswith(".db") and name[0] != "."]

    def file(self, name: str) -> IndexFile:
        return self._files.get(name) or self._files.setdefault(name, IndexFile(self._folder / f"{name}.db"))

    def upgrade(self, name: str) -> None:
        """Has an outdated index derived anew. This process tries that once."""
        from .process import BuildProcess

        if name not in self._upgraded and os.access(self._folder, os.W_OK):
            self._upgraded.add(name)
            BuildProcess("upgrade_guides", str(self.file(name).path))

    def close(self) -> None:
        for file in self._files.values():
            file.close()
