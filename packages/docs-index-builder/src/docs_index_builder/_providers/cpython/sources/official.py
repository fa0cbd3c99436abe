"""The HTML archives that python.org publishes."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from docs_index_builder._errors import SourceError
from docs_index_builder._fetch.download import Downloader
from docs_index_builder._fetch.layout import INVENTORY, python_version
from docs_index_builder._fetch.source import DocsSource, Report, printable, work_folder

MAX_ARCHIVE_BYTES = 200 * 2**20
_MAX_PAGE_BYTES = 2**20
_FIRST_WITHOUT_PATCH_NUMBER = 12


class OfficialArchives:
    def __init__(self, downloader: Downloader, docs_url: str, releases_url: str) -> None:
        self._downloader = downloader
        self._docs_url = docs_url.rstrip("/")
        self._releases_url = releases_url.rstrip("/")

    def obtain(self, version: str, scratch: Path, report: Report) -> DocsSource:
        folder = work_folder(scratch, "download")
        archive = folder / f"python-{version}-docs-html.zip"
        reasons: list[str] = []
        try:
            for url in self._urls(version, folder):
                report(f"{version}: trying {printable(url)}")
                try:
                    self._downloader.download(url, archive, MAX_ARCHIVE_BYTES)
                    _check_archive(archive, version, printable(url))
                except SourceError as error:
                    archive.unlink(missing_ok=True)
                    reasons.append(str(error))
                else:
                    return DocsSource(archive, f"official archive {printable(url)}")
        except SourceError as error:
            reasons.append(str(error))
        raise SourceError("; ".join(dict.fromkeys(reasons)))

    def _urls(self, version: str, folder: Path) -> Iterator[str]:
        """Lazy, since the download page is needed only where the plain name is not enough."""
        base = f"{self._docs_url}/{version}/"
        tried: list[str] = []
        if int(version.partition(".")[2]) >= _FIRST_WITHOUT_PATCH_NUMBER:
            tried.append(f"{base}archives/python-{version}-docs-html.zip")
            yield tried[0]

        link, release = self._read_download_page(f"{base}download.html", version, folder)
        name = f"python-{release}-docs-html.zip"
        # A page is not followed to another host. Its link has been a 404 after security releases
        # (cpython#132633), when the same name was still among the release files.
        linked = urljoin(base, link)
        urls = [linked if urlsplit(linked)[:2] == urlsplit(base)[:2] else f"{base}archives/{name}"]
        if release != version:
            urls.append(f"{self._releases_url}/{release}/{name}")
        yield from (url for url in urls if url not in tried)

    def _read_download_page(self, url: str, version: str, folder: Path) -> tuple[str, str]:
        """The link to the zipped HTML, and the release that it names."""
        page = folder / "download.html"
        self._downloader.download(url, page, _MAX_PAGE_BYTES)
        release = rf"{re.escape(version)}(?:\.\d+(?:(?:a|b|rc)\d+)?)?"
        link = re.search(
            rf"""href=["']([\w./:-]{{0,200}}?python-({release})-docs-html\.zip)["']""",
            page.read_text(encoding="utf-8", errors="replace"),
            re.ASCII,
        )
        if not link:
            raise SourceError(f"{printable(url)}: it links to no HTML archive")
        return link[1], link[2]


def _check_archive(path: Path, version: str, url: str) -> None:
    """A zip's listing is at its end, so this catches half a download as well as an error page."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if name.rpartition("/")[2] == INVENTORY]
            found = None
            if names:
                with archive.open(min(names, key=len)) as inventory:
                    found = python_version(inventory)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise SourceError(f"{url}: the reply is an error page or an incomplete zip") from error
    if found != version:
        raise SourceError(f"{url}: it holds {f'the docs of {found}' if found else 'no Python docs'}")
