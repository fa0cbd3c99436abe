"""One change to Python's index, by `build-index` or in the background. It loses no version unasked."""

import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from docs_index_builder import BuildError, DocsSource, IndexBuild, SourceError, is_python
from docs_index_core import (
    Docs,
    Index,
    IndexDamagedError,
    IndexFileError,
    IndexFormatError,
    IndexMissingError,
    Release,
)
from python_docs_mcp_server._timestamps import timestamp

from .upkeep import BuildRecord, Contents, Failure


@contextmanager
def changing_python_index(path: Path, report: Callable[[str], None]) -> Iterator["PythonBuild"]:
    """Waits for any other build of the index, and keeps the record for servers to read."""
    record: BuildRecord | None = None

    def note_progress(message: str) -> None:
        report(message)
        if record:
            record.progress = message
            record.save()

    with IndexBuild(path, note_progress) as builder:
        record = BuildRecord.load(path)
        try:
            yield PythonBuild(path, builder, record)
        finally:
            record.progress = ""
            record.save()


class PythonBuild:
    def __init__(self, path: Path, builder: IndexBuild, record: BuildRecord) -> None:
        self.builder = builder
        self.record = record
        self.obstacle: str | None = None
        """Why nothing can be added to the file, which is then only ever replaced on request."""
        self.set_aside: Path | None = None
        """Where such a file is kept, once it has been replaced."""
        self._path = path
        self.contents = self._read_contents()

    def fetch(self, versions: Iterable[str], *, from_source: bool = False) -> dict[str, DocsSource]:
        """The docs of those versions that can be had. The record gets the reason for each of the others."""
        sources: dict[str, DocsSource] = {}
        for version in versions:
            with self._recording_failure(version):
                sources[version] = self.builder.python_docs(version, from_source=from_source)
        # They are unpacked all at once, and then asked one by one, so that a bad archive costs one version.
        with suppress(SourceError):
            self.builder.releases_of(list(sources.values()))
        readable: dict[str, DocsSource] = {}
        for version, source in sources.items():
            with self._recording_failure(version):
                self.builder.releases_of([source])
                readable[version] = source
        return readable

    def replace(self, sources: Sequence[DocsSource], docs: Sequence[Docs] = ()) -> tuple[Release, ...]:
        """Makes an index of exactly these, which then counts as chosen by the user."""
        self.record.failures.clear()
        return self._write(sources, docs, Contents(completes_itself=False))

    def add(self, sources: Sequence[DocsSource], docs: Sequence[Docs] = ()) -> tuple[Release, ...]:
        """Keeps each other version that can still be read, and notes the rest as lost."""
        new = {each.version for each in (*self.builder.releases_of(sources), *(one.release for one in docs))}
        kept = self.readable_docs(without=new)
        written = new | {each.release.version for each in kept}
        lost = [each for each in (*self.contents.versions, *self.contents.lost) if each not in written]
        return self._write(sources, [*docs, *kept], self.contents._replace(lost=tuple(lost)))

    def is_repairable(self) -> bool:
        """Whether the index is damaged, and some of its text is not."""
        with suppress(IndexFileError), Index.open(self._path) as index:
            return bool(index.verify() and self.readable_docs())
        return False

    def readable_docs(self, without: Iterable[str] = ()) -> list[Docs]:
        found: list[Docs] = []
        with suppress(IndexFileError), Index.open(self._path) as index:
            for version in set(self.contents.versions).intersection(index.versions).difference(without):
                # Damage that SQLite cannot see surfaces as any of these.
                with suppress(IndexDamagedError, LookupError, TypeError, ValueError):
                    found.append(index.export(version))
        return found

    def _write(
        self, sources: Sequence[DocsSource], docs: Sequence[Docs], contents: Contents
    ) -> tuple[Release, ...]:
        built_at = timestamp(time.time())
        with self._keeping_foreign_index():
            releases = self.builder.write(sources, docs=docs, labels=contents.labels, built_at=built_at)
        versions = tuple(release.version for release in releases)
        self.contents = self.record.contents = contents._replace(versions=versions)
        for version in versions:
            self.record.failures.pop(version, None)
        self.record.save()
        return releases

    @contextmanager
    def _keeping_foreign_index(self) -> Iterator[None]:
        """Sets another program's index aside. It is copied, so that its place is never empty."""
        if not self.obstacle:
            yield
            return
        names = (self._path.with_stem(f"{self._path.stem}.set-aside-{number}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        # SQLite keeps recent changes beside a file.
        parts = {
            Path(f"{self._path}{end}"): Path(f"{aside}{end}") for end in ("", "-wal", "-shm", "-journal")
        }
        parts = {part: copy for part, copy in parts.items() if part.exists()}
        leftovers = list(parts.values())
        try:
            for part, copy in parts.items():
                shutil.copy2(part, copy)
            yield
            leftovers, self.obstacle, self.set_aside = list(parts)[1:], None, aside
        except OSError as error:
            raise BuildError(f"Cannot set {self._path} aside: {error}. Move it, and build again.") from error
        finally:
            for path in leftovers:
                path.unlink(missing_ok=True)

    def _read_contents(self) -> Contents:
        try:
            with Index.open(self._path) as index:
                if is_python(index.releases[0]):
                    self.record.contents = Contents.of(index)
                    return self.record.contents
                self.obstacle = f"{self._path} holds the docs of {index.releases[0].project}."
        except IndexFormatError as error:
            self.obstacle = str(error)
        except (IndexMissingError, IndexDamagedError):
            # Deleting the index starts afresh.
            if self._path.exists():
                return self.record.contents
        return Contents()

    @contextmanager
    def _recording_failure(self, version: str) -> Iterator[None]:
        try:
            yield
        except SourceError as error:
            self.record.failures[version] = Failure(str(error))
            self.record.save()
