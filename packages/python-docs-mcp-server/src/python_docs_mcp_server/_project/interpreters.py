"""The Python of the active environment or of PATH, for projects whose files name none."""

import os
import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from .files import Declaration, read_declaration
from .spelling import parse_version

_PROGRAMS = ("python.exe", "python3.exe") if sys.platform == "win32" else ("python3", "python")
_RUN_SECONDS = 3


def ambient_declarations(project: Path) -> Iterator[tuple[str, Declaration]]:
    """Yield each source outside the project's files and what it says, in order of precedence."""
    if (venv := os.environ.get("VIRTUAL_ENV")) and (config := _lasting_config(venv)):
        yield f"active environment ({venv})", read_declaration(config)
    if conda := os.environ.get("CONDA_PREFIX"):
        yield f"active environment ({conda})", Declaration(_conda_version(conda))
    if found := _first_on_path(os.environ.get("PATH", ""), project):
        program, version = found
        yield f"PATH ({program})", Declaration(version)


@lru_cache(maxsize=8)
def _lasting_config(venv: str) -> Path | None:
    return None if _is_throwaway(Path(venv)) else Path(venv, "pyvenv.cfg")


def _is_throwaway(environment: Path) -> bool:
    """Whether this is one of the environments that `uvx` and `uv run --with` keep in uv's cache."""
    return bool(re.search(r"/(archive|builds|environments)-v\d+/", _real(environment).as_posix()))


@lru_cache(maxsize=8)
def _conda_version(prefix: str) -> str | None:
    records = Path(prefix, "conda-meta").glob("python-[0-9]*.json")
    return next((parse_version(record.name.split("-")[1]) for record in records), None)


@lru_cache(maxsize=32)
def _first_on_path(search_path: str, project: Path) -> tuple[Path, str] | None:
    own_venv = _real(Path(sys.prefix)) if sys.prefix != sys.base_prefix else None
    for folder in map(Path, search_path.split(os.pathsep)):
        # A launcher puts the server's own environment first on PATH; that says nothing of the project.
        if not folder.is_absolute() or _is_throwaway(folder) or _real(folder.parent) == own_venv:
            continue
        for program in (folder / name for name in _PROGRAMS):
            if not os.access(program, os.X_OK):
                continue
            version = _version_from_layout(program)
            if version is None and not _is_inside(program, project):
                version = _version_from_running(program)
            if version:
                return program, version
    return None


def _version_from_layout(program: Path) -> str | None:
    """Read the version from a link to `python3.13`, a virtual environment or Windows' `python313.dll`."""
    version = parse_version(_real(program).name)
    version = version or read_declaration(program.parent.parent / "pyvenv.cfg").version
    if version is None and program.suffix == ".exe":
        libraries = {parse_version(library.stem) for library in program.parent.glob("python3?*.dll")} - {None}
        return libraries.pop() if len(libraries) == 1 else None
    return version


def _version_from_running(program: Path) -> str | None:
    import subprocess

    try:
        # Outside the project, so that a version manager's shim cannot be steered by the project's files.
        done = subprocess.run(
            [program, "-E", "-V"],
            cwd=program.anchor,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_RUN_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    reported = re.search(r"^Python (\S+)", done.stdout.decode(errors="replace"), re.MULTILINE)
    return parse_version(reported[1]) if reported else None


def _is_inside(program: Path, project: Path) -> bool:
    if project == project.parent:  # Some clients start servers in "/", which is nobody's project.
        return False
    # A link counts at both ends: where it lies and where it leads.
    return any(_real(place).is_relative_to(project) for place in (program, *program.parents))


def _real(path: Path) -> Path:
    # Before 3.13, Path.resolve raises on a loop of links.
    return Path(os.path.realpath(path))
