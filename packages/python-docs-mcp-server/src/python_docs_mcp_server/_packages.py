"""The packages of a project, as one call sees them: what is installed, and where its docs are."""

import math
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from docs_index_builder import Distribution, Environment, InstalledPackages, PackageEntry, SourceError
from docs_index_core import Index, IndexFileError, NotFoundError, Version
from python_docs_mcp_server._client import Waiter
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._known_packages import known_packages
from python_docs_mcp_server._project import Dependency, Project
from python_docs_mcp_server._settings import BUILD_COMMAND
from python_docs_mcp_server._shelf import Shelf, package_key
from python_docs_mcp_server._shelf.environments import OpenEnvironment
from python_docs_mcp_server._shelf.packages import MAX_OPEN_INDEXES, index_name

_MAX_NAMED = 8


@dataclass(frozen=True)
class PackageIndex:
    """An open index of a package, good until the call ends."""

    package: str
    version: str
    """One of the index's versions."""
    index: Index
    slug_prefix: str = ""
    """What a reply puts before the index's slugs, so that `get_docs` finds them again."""
    note: str | None = None
    """What a reply that uses it must say."""


class PackageIndexes(NamedTuple):
    ready: list[PackageIndex]
    note: str | None
    """Names those that are not ready, and why."""


class ProjectPackages:
    def __init__(self, project: Project, shelf: Shelf, waiter: Waiter | None, borrowed: ExitStack) -> None:
        self.project = project
        self._shelf = shelf
        self._waiter = waiter or Waiter(lambda _: None)
        self._borrowed = borrowed
        self._index_names: dict[str, str] = {}
        self._in_use: dict[Path, Index] = {}
        self._guides_in_use: list[Index] = []
        self._opened: OpenEnvironment | None = None
        self._problem = "no environment was found (PYTHON_DOCS_ENV names one)"
        if project.environment:
            try:
                self._opened = shelf.packages.environments.open(project.environment, project.version)
            except SourceError as error:
                self._problem = f"its environment cannot be read ({str(error).rstrip('.')})"

    @property
    def environment(self) -> Environment | None:
        return self._opened and self._opened.environment

    @property
    def api(self) -> InstalledPackages | None:
        """Reads names straight from the packages' source, with no need of an index."""
        return self._opened and self._opened.api

    def distribution(self, name: str) -> Distribution | None:
        """By a dotted name that it provides, or by its own name in any spelling."""
        if (environment := self.environment) is None:
            return None
        return environment.owner(name) or environment.distribution(name)

    def without_alias(self, name: str) -> str:
        """`pandas.merge` for `pd.merge`, if pandas is installed and nothing is called `pd`."""
        first, dot, rest = name.partition(".")
        if not dot or self.distribution(name):
            return name
        meant = (f"{meaning}.{rest}" for meaning in known_packages().meanings(first))
        return next(filter(self.distribution, meant), name)

    @cached_property
    def direct(self) -> list[Distribution]:
        """The installed direct dependencies or, with none declared, what nothing else requires."""
        if self._opened is None:
            return []
        if not self.project.dependencies:
            own = self.project.own_modules
            return [each for each in self._opened.top_level if own.isdisjoint(each.import_names)]
        names = dict.fromkeys(each.name for each in self.project.dependencies)
        found = ((name, self._opened.environment.distribution(name)) for name in names)
        return [each for name, each in found if each and each.key == name]

    def declared(self, name: str) -> Dependency | None:
        """The dependency that an import or distribution name probably means."""
        wanted, import_name = package_key(name), known_packages().import_name
        spellings = (wanted, f"py{wanted}", f"python-{wanted}", f"{wanted}-python", f"{wanted}-binary")
        declared = self.project.dependencies
        return next(
            (each for each in declared if each.name in spellings or import_name(each.name) == name), None
        )

    def absence_note(self, name: str) -> str:
        """Says that the package of this import or distribution name is not installed."""
        where = f"it is not installed in {self.project.environment}" if self._opened else self._problem
        if dependency := self.declared(name):
            return (
                f"{dependency.source.name} declares {dependency.name}, but {where}, so its docs are not here."
            )
        return f"{name[:80]} is not in the standard library, and {where}."

    def read(self, name: str) -> PackageEntry:
        """Any dotted name's entry, with no wait for an index. Raises NotFoundError."""
        if self._opened is None:
            raise NotFoundError(self.absence_note(name))
        if not (distribution := self.distribution(name)) or not self._unbuilt([distribution]):
            return self._opened.api.read(name)
        try:
            return self._shelf.packages.read_unindexed(self._opened, name)
        finally:
            if self._shelf.is_serving:
                self.start_indexing([distribution])

    def start_indexing(self, distributions: Sequence[Distribution]) -> None:
        """Has those that lack an index indexed in the background."""
        if self._opened:
            unbuilt = self._unbuilt(distributions[:MAX_OPEN_INDEXES])
            self._shelf.packages.build(self._opened, self._index_names_of(unbuilt), is_urgent=False)

    def indexes(self, distributions: Sequence[Distribution], seconds: float = math.inf) -> PackageIndexes:
        """Opens their indexes. It has the missing ones built, and waits for them for at most `seconds`."""
        wanted, left_out = distributions[:MAX_OPEN_INDEXES], distributions[MAX_OPEN_INDEXES:]
        notes = [f"Not searched unless named: {_listed(left_out)}."] if left_out else []
        opened = {each.key: self._open(each) for each in wanted}
        if unbuilt := [each for each in wanted if not opened[each.key]]:
            notes += self._build_and_wait(unbuilt, seconds)
            opened |= {each.key: self._open(each) for each in unbuilt}
        return PackageIndexes(list(filter(None, opened.values())), " ".join(notes) or None)

    def guides(self, name: str) -> PackageIndex | None:
        """The docs added by hand under a name, or for the package that is installed under it."""
        if not (known := self._shelf.guides.names()):
            return None
        distribution = self.distribution(name)
        spellings = [name, *((distribution.key, *distribution.import_names) if distribution else ())]
        if not (key := next((each for each in map(package_key, spellings) if each in known), None)):
            return None
        index = self._open_guides(key)
        version, note = index.versions[-1], None
        if distribution:
            installed = Version(distribution.version).numbers
            series = {each: Version(each).numbers for each in reversed(index.versions)}
            if fitting := [each for each, numbers in series.items() if installed[: len(numbers)] == numbers]:
                version = fitting[0]
            else:
                note = f"These guides are for {key} {version}, but {distribution.version} is installed."
        return PackageIndex(distribution.name if distribution else key, version, index, f"{key}/", note)

    def discard_damaged(self) -> bool:
        """Gives up each damaged index that this call has used, and says whether there was one."""
        if problems := [problem for index in self._guides_in_use for problem in index.verify()]:
            raise _unusable_guides(problems[0])
        damaged = [path for path, index in self._in_use.items() if index.verify()]
        for path in damaged:
            self._shelf.packages.discard(path)
        return bool(damaged)

    def _open_guides(self, key: str) -> Index:
        file = self._shelf.guides.file(key)
        try:
            index = self._borrowed.enter_context(file.borrow()).index
        except IndexFileError as error:
            raise _unusable_guides(str(error)) from error
        if index.is_outdated:
            self._shelf.guides.upgrade(key)
        self._guides_in_use.append(index)
        return index

    def _build_and_wait(self, distributions: list[Distribution], seconds: float) -> list[str]:
        """Returns a sentence for those that are still being indexed, and one for those that failed."""
        assert self._opened
        builds = self._shelf.packages.build(
            self._opened, self._index_names_of(distributions), is_urgent=seconds > 0
        )

        def in_progress() -> list[Distribution]:
            return self._unbuilt([each for each in distributions if builds[each.key].is_running])

        self._waiter.wait(lambda: f"Indexing {_listed(rest)}" if (rest := in_progress()) else None, seconds)
        notes: list[str] = []
        if waiting := in_progress():
            notes.append(f"Still being indexed, and so left out: {_listed(waiting)}. Call again shortly.")
        if failed := [each for each in self._unbuilt(distributions) if each not in waiting]:
            build = builds[failed[0].key]
            if not build.has_failed:
                self._opened.expire()
            cause = build.error_line[:200] if build.has_failed else "Files changed meanwhile; call again."
            notes.append(f"Could not be indexed, and so left out: {_listed(failed)}. {cause}")
        return notes

    def _index_names_of(self, distributions: Iterable[Distribution]) -> dict[str, str]:
        return {each.key: self._index_name(each) for each in distributions}

    def _index_name(self, distribution: Distribution) -> str:
        """Worked out once in a call: for an editable install it takes a look at every file."""
        assert self._opened
        if distribution.key not in self._index_names:
            self._index_names[distribution.key] = index_name(self._opened.environment, distribution)
        return self._index_names[distribution.key]

    def _unbuilt(self, distributions: Iterable[Distribution]) -> list[Distribution]:
        return [each for each in distributions if not self._shelf.packages.find(self._index_name(each))]

    def _open(self, distribution: Distribution) -> PackageIndex | None:
        if not (path := self._shelf.packages.find(self._index_name(distribution))):
            return None
        try:
            index = self._borrowed.enter_context(self._shelf.packages.file(path).borrow()).index
        except IndexFileError:
            self._shelf.packages.discard(path)
            return None
        self._in_use[path] = index
        return PackageIndex(distribution.name, index.versions[-1], index)


def _unusable_guides(cause: str) -> UserError:
    return UserError(f"{cause} Delete it, or add those guides again with `{BUILD_COMMAND} --from PATH`.")


def _listed(distributions: Sequence[Distribution]) -> str:
    names = ", ".join(each.name for each in distributions[:_MAX_NAMED])
    more = len(distributions) - _MAX_NAMED
    return f"{names} and {more} more" if more > 0 else names
