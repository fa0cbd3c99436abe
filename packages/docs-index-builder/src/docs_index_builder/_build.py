"""Connects the stages: sources, inventory, pages, history, index."""

import os
import shutil
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from dataclasses import astuple, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

from filelock import FileLock, Timeout

from docs_index_builder._errors import BuildError, NotSphinxDocsError
from docs_index_builder._fetch.layout import is_sphinx_project
from docs_index_builder._fetch.source import DiskFullError, DocsSource, Report, printable_name
from docs_index_builder._fetch.sphinx import build_sphinx_project
from docs_index_builder._html.assemble import assemble
from docs_index_builder._html.inventory import Inventory
from docs_index_builder._providers.cpython.provider import as_published, is_python, write_python
from docs_index_builder._providers.cpython.sources.from_source import build_from_source
from docs_index_builder._providers.cpython.sources.prebuilt import PrebuiltDocs
from docs_index_builder._providers.guides.provider import write_guides
from docs_index_builder._text import printable_docs
from docs_index_builder._workers import PAGES_A_MESSAGE, prepare, read_file, start_pool
from docs_index_core import (
    Docs,
    DocsIndexError,
    Index,
    IndexFileError,
    IndexMissingError,
    IndexWriter,
    Release,
    Version,
)


def build_index(
    sources: Sequence[str | os.PathLike[str]],
    output: str | os.PathLike[str],
    *,
    add: bool = False,
    base_url: str | None = None,
    project: str = "",
    version: str = "",
    run_sphinx: bool = False,
    report: Report | None = None,
) -> tuple[Release, ...]:
    """Indexes folders or archives of Sphinx's HTML or of guides, each one release of the same project."""
    with IndexBuild(output, report) as build:
        found = [build.local(source, project, version, run_sphinx=run_sphinx) for source in sources]
        return build.write(found, add=add, base_url=base_url)


class _Part(NamedTuple):
    """A release to be written, and the call that waits for its pages."""

    release: Release
    read: Callable[[], Docs]


class IndexBuild:
    """A context manager that holds the sole right to replace one index, and a scratch folder beside it.

    Pages are parsed in spawned processes, so a script needs the usual `if __name__ == "__main__":` guard.
    What `unpacked_by`, a build that is still open, has unpacked is not unpacked again.
    """

    def __init__(
        self, output: str | os.PathLike[str], report: Report | None = None, *, unpacked_by: Self | None = None
    ) -> None:
        self._output = Path(output).absolute()
        self._report = report or (lambda _: None)
        self._scratch = self._output.parent / f".{self._output.name}.scratch"
        self._lock = FileLock(self._output.parent / f".{self._output.name}.lock")
        self._cleanup = ExitStack()
        self._inventories: dict[DocsSource, Future[Inventory | Docs]] = (
            unpacked_by._inventories if unpacked_by else {}
        )

    def __enter__(self) -> Self:
        if self._output.is_dir():
            raise BuildError(f"{self._output} is a folder. Name a file for the index, such as index.db.")
        with self._explained(), ExitStack() as cleanup:
            self._output.parent.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                self._report("Waiting for another build of this index")
                self._lock.acquire()
            cleanup.callback(self._lock.release)
            # With the lock held, whatever is here was left by a build that was killed.
            IndexWriter.clear_leftovers(self._output)
            shutil.rmtree(self._scratch, ignore_errors=True)
            self._scratch.mkdir(exist_ok=True)
            cleanup.callback(shutil.rmtree, self._scratch, ignore_errors=True)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def local(
        self,
        source: str | os.PathLike[str],
        project: str = "",
        version: str = "",
        *,
        run_sphinx: bool = False,
    ) -> DocsSource:
        """An archive or a folder. `project` and `version` name guides that are read from their source.

        With `run_sphinx`, a folder that has a conf.py is built first, which runs that file.
        """
        path = Path(source).absolute()
        # The name alone: the same docs give the same index wherever they lie.
        origin = printable_name(Path(os.path.normpath(path)).name)
        if run_sphinx and is_sphinx_project(path):
            path = build_sphinx_project(path, self._scratch, self._report)
        return DocsSource(path, origin, may_be_guides=True, project=project, version=version)

    def python_docs(self, version: str, *, from_source: bool = False) -> DocsSource:
        """Gets CPython's docs: prebuilt from the first place that has them, or by running Sphinx."""
        with self._explained():
            if from_source:
                return build_from_source(version, self._scratch, self._report)
            return self._prebuilt.obtain(version)

    def releases_of(self, sources: Sequence[DocsSource]) -> list[Release]:
        """The release that each source holds."""
        with self._explained():
            return [_published(each.release, None) for each in self._unpacked(sources)]

    def write(
        self,
        sources: Sequence[DocsSource],
        *,
        docs: Sequence[Docs] = (),
        add: bool = False,
        base_url: str | None = None,
        built_at: str = "",
        labels: Mapping[str, str] | None = None,
    ) -> tuple[Release, ...]:
        """Replaces the index with `sources`, and with `docs` that some index has exported.

        With `add`, it keeps the versions that those do not replace, and its labels unless others are given.
        No time is recorded unless `built_at` gives one, so that the same input gives the same file.
        """
        if not sources and not docs:
            raise BuildError("There is nothing to index. Name a folder or an archive of docs.")
        with self._explained():
            inventories = [
                replace(each, release=replace(_published(each.release, base_url), built_at=built_at))
                for each in self._unpacked(sources)
            ]
            inventories.sort(key=lambda inventory: _order(inventory.release), reverse=True)
            # Every page is queued at once, so that the workers parse one release while another is written.
            parts = [self._parse(inventory) for inventory in inventories] + list(map(_ready, docs))
            kept, kept_labels = self._kept({part.release.version for part in parts}) if add else ([], {})
            return self._write([*parts, *map(_ready, kept)], kept_labels if labels is None else labels)

    def upgrade(self) -> bool:
        """Derives an outdated index anew from the docs that it holds. Returns whether it was outdated."""
        with self._explained():
            with Index.open(self._output) as index:
                if not index.is_outdated:
                    return False
                self._report("Upgrading the index")
                parts, labels = list(map(_ready, _exported(index, ()))), index.labels
            self._write(parts, labels)
            return True

    def _unpacked(self, sources: Sequence[DocsSource]) -> list[Inventory | Docs]:
        for source in sources:
            if source not in self._inventories:
                self._report(f"Unpacking {source.origin}")
                self._inventories[source] = self._pool.submit(prepare, source, self._scratch)
        return [self._inventories[source].result() for source in dict.fromkeys(sources)]

    def _write(self, parts: list[_Part], labels: Mapping[str, str]) -> tuple[Release, ...]:
        parts.sort(key=lambda part: _order(part.release))
        releases = [part.release for part in parts]
        _check_together(releases)

        def newest_first() -> Iterator[Docs]:
            yield from (printable_docs(part.read()) for part in reversed(parts))
            self._report("Writing the index")

        write = write_python if is_python(releases[0]) else write_guides
        write(newest_first(), self._output, labels)
        return tuple(releases)

    def _parse(self, inventory: Inventory | Docs) -> _Part:
        """Starts parsing a release's pages, unless they have been read."""
        if isinstance(inventory, Docs):
            return _ready(inventory)
        results = self._pool.map(read_file, inventory.pages, chunksize=PAGES_A_MESSAGE)

        def collect() -> Docs:
            self._report(f"Reading {inventory.release.label}: {len(inventory.pages)} pages")
            pages = assemble(inventory, list(filter(None, results)))
            if not pages:
                raise NotSphinxDocsError(
                    f"{inventory.release.source} has an objects.inv but no Sphinx pages. "
                    "Name the whole output of Sphinx's html builder."
                )
            return Docs(inventory.release, pages)

        return _Part(inventory.release, collect)

    def _kept(self, replaced: set[str]) -> tuple[list[Docs], Mapping[str, str]]:
        try:
            with Index.open(self._output) as index:
                return _exported(index, replaced), index.labels
        except IndexMissingError:
            return [], {}
        except IndexFileError as error:
            raise BuildError(
                f"Cannot add to this index. {error} Build without --add to replace it."
            ) from error

    @cached_property
    def _pool(self) -> ProcessPoolExecutor:
        pool = start_pool()
        self._cleanup.callback(pool.shutdown, cancel_futures=True)
        return pool

    @cached_property
    def _prebuilt(self) -> PrebuiltDocs:
        if mirror := os.environ.get("PYTHON_DOCS_MIRROR", "").strip().rstrip("/"):
            # Whoever names a mirror wants no other host to be tried.
            return PrebuiltDocs(
                self._scratch, self._report, docs_url=mirror, releases_url=mirror, use_apt=False
            )
        return PrebuiltDocs(self._scratch, self._report)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        # A full disk is no fault of one source, so callers must not skip that version and go on.
        except (DocsIndexError, DiskFullError) as error:
            raise BuildError(str(error)) from error
        except BrokenProcessPool as error:
            raise BuildError(
                "A worker process died. Check that the machine has 1 GB of memory free, and that a script "
                "calls the builder only under `if __name__ == '__main__':`."
            ) from error
        except OSError as error:
            raise BuildError(
                f"Cannot build {self._output}: {error}. "
                "Check that its folder is writable and that the disk has room."
            ) from error


def _published(release: Release, base_url: str | None) -> Release:
    release = as_published(_cleaned(release)) if is_python(release) else _cleaned(release)
    if base_url:
        release = replace(release, base_url=f"{base_url.replace('{version}', release.version).rstrip('/')}/")
    return release


def _exported(index: Index, left_out: Container[str]) -> list[Docs]:
    if index.has_attachments:
        raise BuildError(
            f"{index.path} holds more than docs, so it cannot be remade from them. Build it anew."
        )
    # Damage that was copied would pass the new file's checksum.
    index.check_file()
    return [index.export(version) for version in index.versions if version not in left_out]


def _ready(docs: Docs) -> _Part:
    cleaned = replace(docs, release=_cleaned(docs.release))
    return _Part(cleaned.release, lambda: cleaned)


def _cleaned(release: Release) -> Release:
    return Release(*map(printable_name, astuple(release)))


def _order(release: Release) -> tuple[Version, str]:
    return Version(release.version), release.version


def _check_together(releases: list[Release]) -> None:
    for older, newer in pairwise(releases):
        both = f"{older.source} ({older.label}) and {newer.source} ({newer.label})"
        if older.project != newer.project:
            raise BuildError(f"{both} are different projects. Build an index for each.")
        if older.version == newer.version:
            raise BuildError(f"{both} are both version {older.version}. Name one of them.")
