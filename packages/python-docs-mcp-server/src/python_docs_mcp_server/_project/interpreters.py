"""The first Python on PATH, for a project that says nothing else."""

import os
import re
import sys
from functools import lru_cache
from pathlib import Path

from .environments import environment_at, is_for_a_tool, version_of_windows_prefix
from .files import real
from .spelling import parse_version

_PROGRAMS = ("python.exe", "python3.exe") if sys.platform == "win32" else ("python3", "python")
_RUN_SECONDS = 3


@lru_cache(maxsize=32)
def first_on_path(search_path: str, project: Path) -> tuple[Path, str] | None:
    """The program and its version. Nothing inside `project` is run."""
    for folder in map(Path, search_path.split(os.pathsep)):
        # A launcher puts the server's own environment first on PATH; that says nothing of the project.
        if not folder.is_absolute() or is_for_a_tool(folder.parent):
            continue
        for program in (folder / name for name in _PROGRAMS):
            if not os.access(program, os.X_OK):
                continue
            if version := _version_of(program, project):
                return program, version
    return None


def _version_of(program: Path, project: Path) -> str | None:
    """From a link to `python3.13`, its environment or Windows' `python313.dll`; else from running it."""
    if version := parse_version(real(program).name) or version_of_windows_prefix(program.parent):
        return version
    if environment := environment_at(program.parent.parent):
        return environment.version
    return None if _is_inside(program, project) else _version_from_running(program)


@lru_cache(maxsize=8)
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
    return any(real(place).is_relative_to(project) for place in (program, *program.parents))
