"""Which of a package's guides serve: those that the user added, or those downloaded for its version."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from docs_index_core import Version
from python_docs_mcp_server._settings import BUILD_COMMAND

from ..cache import Cache
from ..docset import DocsIndex
from .guide_record import GuideRecord

if TYPE_CHECKING:
    from .docset import PackageDocset

_INFIX = ".guides-"


class Guides:
    """What is here. It never downloads, and a download calls for a new one."""

    def __init__(self, docset: "PackageDocset") -> None:
        self._docset, self._docsets = docset, docset.docsets
        self.file_name = f"{docset.key}{_INFIX}{quote(docset.version[:60], safe='')}.db"
        """Of the downloaded ones."""

    @cached_property
    def index(self) -> DocsIndex | None:
        """Added guides for this version, or else downloaded ones, or else added ones for another."""
        prefers_added = self.has_fitting_added or (self.added and not self.has_manual)
        return self.added if prefers_added else self.downloaded

    @cached_property
    def added(self) -> DocsIndex | None:
        if not (key := self._docset.added_key) or not (index := self._docsets.open_added(key)):
            return None
        name, numbers = self._docset.name, Version(self._docset.version).numbers
        for version in reversed(index.versions):
            if numbers[: len(series := Version(version).numbers)] == series:
                return DocsIndex(name, version, index, f"{key}/")
        note = f"These guides are for {key} {index.versions[-1]}, but {self._docset.version} is installed."
        return DocsIndex(name, index.versions[-1], index, f"{key}/", note)

    @cached_property
    def downloaded(self) -> DocsIndex | None:
        if not (index := self._docsets.open_derived(self.file_name)):
            return None
        distribution, hashes = self._docset.distribution, index.labels.get("source_hashes")
        if distribution and hashes is not None and not self.record.fit(distribution, hashes):
            return None
        self._docsets.upgrade(index)
        return DocsIndex(self._docset.name, index.versions[-1], index, f"{self._docset.key}/")

    @cached_property
    def record(self) -> GuideRecord:
        return GuideRecord.load(self._docsets.cache.packages.folder / self.file_name)

    @property
    def has_fitting_added(self) -> bool:
        """Whether the user added guides for this very version."""
        return self.added is not None and not self.added.note

    @property
    def has_manual(self) -> bool:
        """Whether more was downloaded than a README and a changelog."""
        return self.downloaded is not None and "has_manual" in self.downloaded.index.labels

    @property
    def is_verified(self) -> bool:
        """Whether the package index's release was found to have the installed files."""
        return self.downloaded is not None and "source_hashes" in self.downloaded.index.labels

    @property
    def is_a_strangers(self) -> bool:
        """Whether what was downloaded is another project's of the same name."""
        return not self.downloaded and self._docsets.cache.packages.find(self.file_name) is not None


def downloaded_versions(cache: Cache, key: str) -> list[str]:
    return [
        unquote(path.stem.partition(_INFIX)[2]) for path in cache.packages.folder.glob(f"{key}{_INFIX}*.db")
    ]


def unusable_guides(path: Path) -> str:
    return f"{path} is damaged. Delete it, or add those guides again with `{BUILD_COMMAND} --from PATH`."
