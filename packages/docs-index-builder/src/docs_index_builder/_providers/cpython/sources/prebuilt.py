"""Finished HTML for a Python version, from the first source that has it."""

import re
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from docs_index_builder._errors import SourceError
from docs_index_builder._fetch.source import (
    OFFLINE_REASON,
    DiskFullError,
    DocsSource,
    Report,
    file_errors,
    is_offline,
)
from docs_index_builder._providers.cpython.sources.apt import AptMirror
from docs_index_builder._providers.cpython.sources.installed import find_installed, usual_folders

if TYPE_CHECKING:
    import httpx

    from docs_index_builder._providers.cpython.sources.official import OfficialArchives

DOCS_URL = "https://docs.python.org"
RELEASES_URL = "https://www.python.org/ftp/python/doc"


class PrebuiltDocs:
    """One for each build, so that a dead host is tried once and apt updates once. Thread-safe."""

    def __init__(
        self,
        scratch: Path,
        report: Report,
        *,
        docs_url: str = DOCS_URL,
        releases_url: str = RELEASES_URL,
        transport: "httpx.BaseTransport | None" = None,
        installed_folders: Callable[[str], Iterable[Path]] = usual_folders,
        use_apt: bool = True,
    ) -> None:
        self._scratch = scratch
        self._report = report
        self._urls = (docs_url, releases_url)
        self._transport = transport
        self._installed_folders = installed_folders
        self._apt = AptMirror() if use_apt else None
        self._lock = threading.Lock()
        self._official: OfficialArchives | None = None

    def obtain(self, version: str) -> DocsSource:
        """`version` is as in "3.13". The error gives each source's reason, one to a line."""
        if not re.fullmatch(r"3\.[0-9]{1,3}", version):
            raise SourceError(f"{version!r} is not a Python version such as 3.13.")
        sources = {
            "official archive": self._from_official,
            "installed docs": self._from_installed,
            "apt mirror": self._from_apt,
        }
        reasons: list[str] = []
        for name, source in sources.items():
            try:
                with file_errors(f"save the docs of Python {version}", self._scratch):
                    return source(version)
            except DiskFullError:
                raise
            except SourceError as error:
                reasons.append(f"  {name}: {' '.join(str(error).split())}")
        raise SourceError("\n".join([f"No source has the docs of Python {version}:", *reasons]))

    def _from_official(self, version: str) -> DocsSource:
        if is_offline():
            raise SourceError(OFFLINE_REASON)
        # httpx is slow to import, and each worker process imports this package for `unpack` alone.
        from docs_index_builder._fetch.download import Downloader
        from docs_index_builder._providers.cpython.sources.official import OfficialArchives

        with self._lock:
            self._official = self._official or OfficialArchives(Downloader(self._transport), *self._urls)
        return self._official.obtain(version, self._scratch, self._report)

    def _from_installed(self, version: str) -> DocsSource:
        return find_installed(version, self._installed_folders(version))

    def _from_apt(self, version: str) -> DocsSource:
        if is_offline():
            raise SourceError(OFFLINE_REASON)
        if self._apt is None:
            raise SourceError("turned off")
        return self._apt.obtain(version, self._scratch, self._report)
