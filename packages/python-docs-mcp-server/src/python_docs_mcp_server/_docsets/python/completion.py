"""The job that builds, repairs, upgrades and completes Python's index."""

from contextlib import suppress
from pathlib import Path

from docs_index_builder import BuildError
from docs_index_core import Index, IndexFileError
from python_docs_mcp_server._settings import is_offline

from ..index_file import IndexFile
from .build import PythonBuild, changing_python_index
from .upkeep import UPGRADE, Failure
from .versions import by_nearness


class Completion:
    """What was asked for at the time `asked_at`. Other builds may have done it since, or failed to."""

    def __init__(self, build: PythonBuild, index: Path, wanted: str | None, asked_at: float) -> None:
        self._build = build
        self._index = index
        self._wanted = wanted
        self._asked_at = asked_at
        self._task: list[str] = []
        """The names under which a failure of the present step is recorded."""

    def run(self, *, unusable_stamp: str | None, with_others: bool) -> None:
        try:
            if IndexFile(self._index).stamp() == unusable_stamp:
                self._make_usable()
            self._add([version for version in self._missing() if version == self._wanted])
            self._upgrade()
            if with_others:
                self._add([version for version in self._missing() if self._build.record.is_due(version)])
        except BuildError as error:
            for name in self._task:
                self._build.record.failures[name] = Failure(str(error), is_local=True)
            raise

    def _make_usable(self) -> None:
        """Puts something in place as early as it can, so that answers start before the rest is fetched."""
        build = self._build
        if build.readable_docs():
            build.add([])
            return
        build.contents = build.contents._replace(
            versions=(), lost=(*build.contents.versions, *build.contents.lost)
        )
        versions = by_nearness(self._wanted, build.contents.missing(self._wanted))
        if not any(self._add([version]) for version in versions):
            raise BuildError(build.record.failures[versions[0]].reason)

    def _upgrade(self) -> None:
        with suppress(IndexFileError):
            with Index.open(self._index) as index:
                is_outdated = index.is_outdated
            if is_outdated and not self._has_just_failed(UPGRADE):
                self._task = [UPGRADE]
                self._build.builder.upgrade()
                self._build.record.failures.pop(UPGRADE, None)

    def _add(self, versions: list[str]) -> bool:
        self._task = [version for version in versions if not self._has_just_failed(version)]
        sources = self._build.fetch(self._task)
        self._task = list(sources)
        return bool(sources and self._build.add(list(sources.values())))

    def _missing(self) -> list[str]:
        return [] if is_offline() or self._build.obstacle else self._build.contents.missing(self._wanted)

    def _has_just_failed(self, name: str) -> bool:
        """Servers that start together share one failure, and do not each try again."""
        failure = self._build.record.failures.get(name)
        return failure is not None and failure.at >= self._asked_at


def complete(
    index: str, asked_at: float, wanted: str | None, unusable_stamp: str | None, with_others: bool
) -> str | None:
    try:
        with changing_python_index(Path(index), lambda _: None) as build:
            completion = Completion(build, Path(index), wanted, asked_at)
            completion.run(unusable_stamp=unusable_stamp, with_others=with_others)
    except BuildError as error:
        return str(error)
    is_missing = wanted and wanted not in build.contents.versions
    return f"The docs of {wanted} could not be had." if is_missing else None
