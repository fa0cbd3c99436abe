"""Finished HTML for a Python version, from the first source that has it."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

import httpx

from docs_index_builder._errors import SourceError
from docs_index_builder._fetch.download import Downloader
from docs_index_builder._fetch.offline import OFFLINE_REASON, is_offline
from docs_index_builder._fetch.source import DiskFullError, DocsSource, Report, file_errors
from docs_index_builder._providers.cpython.sources.apt import AptMirror
from docs_index_builder._providers.cpython.sources.installed import find_installed, usual_folders
from docs_index_builder._providers.cpython.sources.official import OfficialArchives

DOCS_URL = "https://docs.python.org"
RELEASES_URL = "https://www.python.org/ftp/python/doc"


class PrebuiltDocs:
    """One for each build, so that a dead host is tried once and apt updates once."""

    def __init__(
        self,
        scratch: Path,
        report: Report,
        *,
        docs_url: str = DOCS_URL,
        releases_url: str = RELEASES_URL,
        transport: httpx.BaseTransport | None = None,
        installed_folders: Callable[[str], Iterable[Path]] = usual_folders,
        use_apt: bool = True,
    ) -> None:
        self._scratch = scratch
        self._report = report
        self._official = OfficialArchives(Downloader(transport), docs_url, releases_url)
        self._installed_folders = installed_folders
        self._apt = AptMirror() if use_apt else None

    def obtain(self, version: str) -> DocsSource:
        """`version` is as in "3.13". The error gives each source's reason, one to a line."""
        if not re.fullmatch(r"3\.[0-9]{1,3}", version):
            raise SourceError(f"{version!r} is not a Python version such as 3.13.")
        sources: dict[str, Callable[[], DocsSource]] = {
            "official archive": lambda: self._download(self._official, version),
            "installed docs": lambda: find_installed(version, self._installed_folders(version)),
            "apt mirror": lambda: self._download(self._apt, version),
        }
        reasons: list[str] = []
        for name, source in sources.items():
            try:
                with file_errors(f"save the docs of Python {version}", self._scratch):
                    return source()
            except DiskFullError:
                raise
            except SourceError as error:
                reasons.append(f"  {name}: {' '.join(str(error).split())}")
        raise SourceError("\n".join([f"No source has the docs of Python {version}:", *reasons]))

    def _download(self, source: OfficialArchives | AptMirror | None, version: str) -> DocsSource:
        if is_offline():
            raise SourceError(OFFLINE_REASON)
        if source is None:
            raise SourceError("turned off")
        return source.obtain(version, self._scratch, self._report)
