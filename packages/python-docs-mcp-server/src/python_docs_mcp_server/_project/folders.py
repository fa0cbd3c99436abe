"""The folders from a project upwards, each with those of its files that some reader knows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path, PurePosixPath

from .files import Declaration, expanded, names_in, read_file, real
from .readers import READERS, Gives, Reader

_REPOSITORY_MARKS = (".git", ".hg")


@dataclass(frozen=True)
class Folder:
    """A folder as one detection sees it. Each file is read at most once."""

    path: Path
    files: tuple[tuple[Reader, Path], ...]
    is_repository: bool
    is_home: bool = False
    _read: dict[Path, Declaration] = field(default_factory=dict, compare=False, repr=False)

    def declarations(self, wanted: Gives) -> Iterator[tuple[Path, Declaration]]:
        """What each file that can tell `wanted` says, in order of precedence."""
        for reader, path in self.files:
            if reader.parse and wanted in reader.gives:
                if path not in self._read:
                    self._read[path] = read_file(path, reader.parse, reader.head_chars)
                yield path, self._read[path]

    def environment_candidates(self, *, is_start: bool) -> Iterator[Path]:
        is_project = self.can_be_project and (is_start or self.is_repository or self.has_known_file)
        for reader, path in self.files:
            if reader.environments and (is_project or not reader.needs_project):
                yield from reader.environments(path)

    @property
    def can_be_project(self) -> bool:
        """Some clients start servers in the home folder or in "/"."""
        return not self.is_home and self.path != self.path.parent

    @property
    def has_known_file(self) -> bool:
        return any(reader.parse for reader, _ in self.files)

    @property
    def has_manifest(self) -> bool:
        return any(declared.is_manifest for _, declared in self.declarations(Gives.MANIFEST))

    @property
    def workspace(self) -> Declaration | None:
        """What makes this folder the root of a workspace."""
        return next((declared for _, declared in self.declarations(Gives.MANIFEST) if declared.members), None)

    def members(self) -> list[Path]:
        """The folders of the other projects in its workspace."""
        if not (workspace := self.workspace):
            return []
        excluded = _paths_matching(self.path, workspace.excluded_members)
        return sorted(_paths_matching(self.path, workspace.members) - excluded - {self.path})


def open_folder(path: Path, *, is_home: bool = False) -> Folder:
    names = names_in(path)
    files = ((reader, file) for reader, match, rest in _matches(path, names) for file in _glob(match, rest))
    is_repository = any(mark in names for mark in _REPOSITORY_MARKS)
    return Folder(path, tuple(dict.fromkeys(files)), is_repository, is_home)


def folders_upwards(start: Path) -> list[Folder]:
    """From `start` to the root of its repository, or to the home folder."""
    folders: list[Folder] = []
    start, home = real(start), real(expanded("~"))
    for path in (start, *start.parents):
        folders.append(open_folder(path, is_home=path == home))
        if path == home or folders[-1].is_repository:
            break
    return folders


@lru_cache(maxsize=256)
def _matches(folder: Path, names: tuple[str, ...]) -> list[tuple[Reader, Path, list[str]]]:
    """Each of `names` that starts a reader's pattern, with the rest of that pattern."""
    by_lower_case = {name.lower(): name for name in sorted(names)}
    return [
        (reader, folder / by_lower_case[name], rest)
        for reader in READERS
        for first, *rest in reader.patterns
        for name in _matching(by_lower_case, first)
    ]


def _matching(names: dict[str, str], pattern: str) -> list[str]:
    """Compiling every pattern would double the time of the first detection, so most are ruled out first."""
    if pattern in names:
        return [pattern]
    longest_text = max(re.split(r"\[.*?\]|[*?]", pattern), key=len)
    return [name for name in names if longest_text in name and fnmatchcase(name, pattern)]


def _paths_matching(folder: Path, patterns: tuple[str, ...]) -> set[Path]:
    split = (list(PurePosixPath(pattern.lower().lstrip("/")).parts) for pattern in patterns)
    return {path for parts in split for path in _glob(folder, parts)}


def _glob(folder: Path, parts: list[str]) -> list[Path]:
    if not parts:
        return [folder]
    names = {name.lower(): name for name in sorted(names_in(folder))}
    return [path for name in _matching(names, parts[0]) for path in _glob(folder / names[name], parts[1:])]
