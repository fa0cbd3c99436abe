"""The walk from a project's folder upwards. It runs before every tool call, so it is kept cheap."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from .dependencies import Dependency
from .files import read_declaration
from .interpreters import ambient_declarations
from .ranges import versions_in

# In order of precedence within a folder.
_FILES = (
    ".venv/pyvenv.cfg",
    "venv/pyvenv.cfg",
    "env/pyvenv.cfg",
    ".python-version",
    ".tool-versions",
    "pyproject.toml",
)
_REPOSITORY_MARKS = (".git", ".hg")


@dataclass(frozen=True)
class Project:
    """What a project says about its Python."""

    version: str | None = None
    """As X.Y."""
    source: str = "none"
    """The file, environment or program that gave `version`."""
    supported: str | None = None
    """The nearest `requires-python` range, as written."""
    problems: tuple[str, ...] = ()
    """A sentence for each file that could not be read or understood, with the cause."""
    root: Path | None = field(default=None, compare=False)
    """The folder of the nearest manifest, or else of the repository."""
    environment: Path | None = field(default=None, compare=False)
    """The folder of the environment whose packages the project uses."""
    dependencies: tuple[Dependency, ...] = ()
    own_modules: frozenset[str] = frozenset()

    @property
    def is_from_path(self) -> bool:
        """Whether nothing but the first Python on PATH gave `version`."""
        return self.source.startswith("PATH (")

    def supported_versions(self, known: Sequence[str]) -> tuple[str, ...]:
        """Return those of `known` (each X.Y) that `supported` allows; none when there is no range."""
        allowed = versions_in(self.supported) if self.supported else ()
        return tuple(version for version in known if version in allowed)


@dataclass(frozen=True)
class _Folder:
    """The paths to try in one folder, built once: joining them costs more than looking at them."""

    path: Path
    files: tuple[Path, ...]
    repository_marks: tuple[Path, ...]
    is_home: bool


def detect_project(folder: Path) -> Project:
    """Find the Python of the project at `folder`, from its files as they are now."""
    version, source, supported = None, "none", None
    problems: list[str] = []
    lineage = _lineage(folder.absolute(), os.path.expanduser("~"))  # noqa: PTH111 (Path.home can raise)
    outermost = lineage[0].path
    for current in lineage:
        for path in current.files if version is None else current.files[-1:]:
            found = read_declaration(path)
            if found.version and version is None:
                version, source = found.version, str(path)
            supported = supported or found.supported
            if found.problem:
                problems.append(found.problem)
        if current.is_home or (version and supported):
            break
        is_repository = any(os.access(mark, os.F_OK) for mark in current.repository_marks)
        if is_repository or os.access(current.files[-1], os.F_OK):
            outermost = current.path
        if is_repository:
            break
    if version is None:
        for place, found in ambient_declarations(outermost):
            if found.problem:
                problems.append(found.problem)
            if found.version:
                version, source = found.version, place
                break
    return Project(version, _encodable(source), supported, tuple(map(_encodable, dict.fromkeys(problems))))


def _encodable(text: str) -> str:
    """A path that is not valid UTF-8 would make every reply that quotes it impossible to send."""
    return text.encode(errors="replace").decode()


@lru_cache(maxsize=32)
def _lineage(folder: Path, home: str) -> tuple[_Folder, ...]:
    start, real_home = Path(os.path.realpath(folder)), Path(os.path.realpath(home))
    return tuple(
        _Folder(
            path,
            files=tuple(path / name for name in _FILES),
            repository_marks=tuple(path / name for name in _REPOSITORY_MARKS),
            is_home=path == real_home,
        )
        for path in (start, *start.parents)
    )
