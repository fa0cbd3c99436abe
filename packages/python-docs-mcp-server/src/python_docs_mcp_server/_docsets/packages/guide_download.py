"""Downloads a release's guides, from its source distribution or its repository, and indexes their text."""

import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from packaging.version import InvalidVersion, Version

import pypi_meta
from docs_index_builder import BuildError, GuideSource, IndexBuild, NoDocsError, clone_docs
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._timestamps import timestamp

from ..jobs import report
from .guide_record import HASH_DIGITS, GuideRecord
from .indexing import evict
from .package_index import PackageIndex

MAX_SDIST_BYTES = 250_000_000


def download_guides(
    path: str, key: str, version: str, repository: str | None, root: str | None, is_serving: bool
) -> None:
    """The job. Its outcome goes to the record beside `path`."""
    package_index = PackageIndex(Path(root) if root else None, is_serving=is_serving)
    asked_at = time.time()
    with IndexBuild(path) as build:
        record = GuideRecord.load(Path(path))
        if record.tried_at < asked_at:  # Or another server has just done it.
            _Download(build, record, key, version).run(package_index, repository)
    evict(Path(path).parent, keep={Path(path).name})


class _Download:
    def __init__(self, build: IndexBuild, record: GuideRecord, key: str, version: str) -> None:
        self._build = build
        self._record = record
        self._key = key
        self._version = version
        self._problems: list[str] = []
        self._may_pass = False

    def run(self, package_index: PackageIndex, repository: str | None) -> None:
        """If a `repository` fails, the source distribution stands in with its changelog. It is read once."""
        record = self._record
        is_cloned = repository and self._attempt(partial(self._from_repository, repository))
        has_read_sdist = record.index.exists() or record.is_sdist_empty
        if not is_cloned and not (repository and has_read_sdist):
            self._attempt(partial(self._from_sdist, package_index))
        record.end(" ".join(self._problems), may_pass=self._may_pass)

    def _attempt(self, download: Callable[[Path], None]) -> bool:
        try:
            with tempfile.TemporaryDirectory(prefix="guides-", ignore_cleanup_errors=True) as folder:
                download(Path(folder))
        except NoDocsError as error:  # Asking again soon will not help.
            self._problems.append(str(error))
        except (pypi_meta.PyPIMetaError, BuildError, UserError, OSError) as error:
            self._problems.append(" ".join(str(error).split())[:250].rstrip(".") + ".")
            self._may_pass = True
        else:
            return True
        return False

    def _from_repository(self, url: str, folder: Path) -> None:
        report(f"Cloning the docs of {self._key} {self._version}")
        tree, tag = clone_docs(url, self._key, self._version, folder)
        self._index(tree, f"{url} at {tag}")

    def _from_sdist(self, package_index: PackageIndex, folder: Path) -> None:
        files = ()
        with suppress(InvalidVersion):
            files = pypi_meta.releases(self._key, package_index.indexes).get(Version(self._version), ())
        if not (sdist := next((each for each in files if not each.is_wheel), None)):
            raise NoDocsError(f"The package index has no source distribution of {self._version}.")

        def show(done: int, total: int | None) -> None:
            share = f": {done * 4 // total * 25}%" if total else ""
            report(f"Downloading {sdist.filename}{share}")

        pypi_meta.download(sdist, folder / sdist.filename, max_bytes=MAX_SDIST_BYTES, progress=show)
        self._index(folder / sdist.filename, sdist.filename)

    def _index(self, path: Path, origin: str) -> None:
        report(f"Indexing the guides of {self._key} {self._version}")
        what = "repository" if path.is_dir() else "source distribution"
        nothing = NoDocsError(f"Its {what} has no guides or release notes.")
        with GuideSource.open(path, self._key, self._version) as source:
            if path.is_dir() and source.docs_folder is None and self._record.index.exists():
                raise nothing  # It would only take the place of the changelog.
            try:
                docs = source.docs()
            except NoDocsError:
                self._record.is_sdist_empty |= path.is_file()
                raise nothing from None
            labels = {"has_manual": "yes"} if source.docs_folder is not None else {}
            if path.is_file():  # A clone has only the docs, and so nothing to compare.
                hashes = {each[:HASH_DIGITS] for each in source.python_hashes.values()}
                labels["source_hashes"] = " ".join(sorted(hashes))
        release = replace(docs.release, source=origin, built_at=timestamp(time.time()))
        self._build.write([], docs=[replace(docs, release=release)], labels=labels)
