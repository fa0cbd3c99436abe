"""Which of a project's files and environments decides. It runs before every call, so it is kept cheap."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from .environments import EnvironmentFolder, active_environment, configured_environment, environment_at
from .files import encodable, ignored
from .folders import Folder, folders_upwards
from .interpreters import first_on_path
from .project import Project
from .ranges import lowest_version, versions_in
from .readers import Gives
from .spelling import parse_version


class _Stated(NamedTuple):
    """A version or a range, and what gave it."""

    value: str
    source: str


def detect_project(folder: Path) -> Project:
    """Find the project at `folder`, from its files as they are now."""
    try:
        folders = folders_upwards(folder)
    except FileNotFoundError:  # A server may outlive the checkout that it was started in.
        return Project(problems=("The working folder was deleted. Start again in the project's folder.",))
    root = _root(folders)
    above_root = folders[folders.index(root) + 1 :] if root else []
    workspace = next((each for each in above_root if each.workspace), None)
    if root and workspace and root.path not in workspace.members():
        # A project that a workspace leaves out takes nothing from it.
        folders, workspace = folders[: folders.index(workspace)], None

    walk = _Walk(folders, workspace)
    version = walk.version() or (None if walk.environment else _on_path(folders))
    own_folders = folders[: folders.index(root) + 1] if root else folders[:1]
    return Project(
        version=version and parse_version(version.value),
        release=version.value if version and version.value.count(".") == 2 else None,
        source=encodable(version.source) if version else "none",
        supported=walk.range and walk.range.value,
        problems=tuple(dict.fromkeys(walk.problems)),
        root=root and root.path,
        environment=walk.environment and walk.environment.folder,
        folders=(*own_folders, workspace) if workspace else tuple(own_folders),
    )


def _root(folders: Sequence[Folder]) -> Folder | None:
    """The nearest folder with a manifest; else the repository; else the nearest with a file that we read."""
    inside = [folder for folder in folders if folder.can_be_project]
    return (
        next((folder for folder in inside if folder.has_manifest), None)
        or next((folder for folder in inside if folder.is_repository), None)
        or next((folder for folder in inside if folder.has_known_file), None)
    )


class _Walk:
    """The walk upwards. The nearest folder that says something limits what those above it can say.

    So an environment further up is the project's only if it has the version that a nearer file asks for,
    or one in the nearer range. The oldest version of a range is a guess, used when nothing says more.
    """

    def __init__(self, folders: Sequence[Folder], workspace: Folder | None) -> None:
        self._folders = folders
        self.problems: list[str] = []
        configured = configured_environment([*(folder.path for folder in folders), Path()])
        self.environment = self._usable([configured]) or (workspace and self._environment_of(workspace))
        self.pin: _Stated | None = None
        self.range: _Stated | None = None
        for folder in folders:
            # What the home folder says is a default for what has no project.
            if not (self.environment or (folder.is_home and (self.pin or self.range))):
                environment = self._environment_of(folder)
                self.environment = environment if environment and self._allows(environment.version) else None
            if not (self.pin or self._environment_version() or (folder.is_home and self.range)):
                pin = self._first([folder], Gives.VERSION)
                self.pin = pin if pin and self._allows(pin.value) else None
            self.range = self.range or self._first([folder], Gives.RANGE)

    def version(self) -> _Stated | None:
        """What the project's environment or files say, or else the active environment."""
        found = self._environment_version() or self.pin
        if not found and self.range and (lowest := lowest_version(self.range.value)):
            found = _Stated(lowest, self.range.source)
        found = found or self._first(self._folders, Gives.LAST_RESORT)
        if not self.environment:
            self.environment = self._usable([active_environment()])
        return found or self._environment_version()

    def _environment_of(self, folder: Folder) -> EnvironmentFolder | None:
        candidates = folder.environment_candidates(is_start=folder is self._folders[0])
        return self._usable(map(environment_at, candidates))

    def _usable(self, environments: Iterable[EnvironmentFolder | None]) -> EnvironmentFolder | None:
        for environment in filter(None, environments):
            if not environment.problem:
                return environment
            self.problems.append(environment.problem)
        return None

    def _environment_version(self) -> _Stated | None:
        found = self.environment
        return _Stated(found.version, found.source) if found and found.version else None

    def _allows(self, version: str | None) -> bool:
        version = version and parse_version(version)
        if self.pin:
            return version == parse_version(self.pin.value)
        return not self.range or version in versions_in(self.range.value)

    def _first(self, folders: Iterable[Folder], wanted: Gives) -> _Stated | None:
        for folder in folders:
            for path, declared in folder.declarations(wanted):
                if declared.problem:
                    self.problems.append(ignored(path, declared.problem))
                if value := declared.supported if wanted is Gives.RANGE else declared.version:
                    return _Stated(value, str(path))
        return None


def _on_path(folders: Sequence[Folder]) -> _Stated | None:
    projects = [
        each for each in folders if each.can_be_project and (each.is_repository or each.has_known_file)
    ]
    outermost = projects[-1] if projects else folders[0]
    found = first_on_path(os.environ.get("PATH", ""), outermost.path)
    return found and _Stated(found[1], f"PATH ({found[0]})")
