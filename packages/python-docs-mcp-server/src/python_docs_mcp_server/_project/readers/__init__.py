"""The table of what a project's folder can hold, and how each is read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Flag, auto
from functools import cached_property
from pathlib import Path

from ..files import Parser
from . import locations
from .conda import parse_environment_file, parse_pixi
from .docker import parse_dockerfile
from .pip import parse_pipfile, parse_pylock, parse_requirements
from .pyproject import parse_pyproject, parse_script
from .setuptools import parse_setup_cfg, parse_setup_py
from .version_managers import (
    parse_mise,
    parse_pdm_python,
    parse_python_version,
    parse_pyvenv_cfg,
    parse_tool_versions,
)

__all__ = ["READERS", "Gives", "Reader", "parse_pyvenv_cfg", "parse_requirements", "parse_script"]


class Gives(Flag):
    """What a kind of file can tell. It is read only when that is wanted."""

    NOTHING = 0
    VERSION = auto()
    RANGE = auto()
    DEPENDENCIES = auto()
    MANIFEST = auto()
    LAST_RESORT = auto()
    """A version that counts only when no other file gives one."""


@dataclass(frozen=True, eq=False)
class Reader:
    names: str
    """Glob patterns, in order of precedence and separated by spaces. Letter case does not matter."""
    parse: Parser | None = None
    gives: Gives = Gives.NOTHING
    environments: Callable[[Path], Iterable[Path]] | None = None
    """Where to look for the project's environment, given the path that matched."""
    head_chars: int | None = None
    """How much to read of a kind of file that can be very long."""
    needs_project: bool = False
    """Whether it counts only in a project's own folder. A mere parent, such as /tmp, holds anyone's files."""

    @cached_property
    def patterns(self) -> list[list[str]]:
        """Each of `names`, split at its slashes."""
        return [name.lower().split("/") for name in self.names.split()]


_MISE = """
    .mise.local.toml mise.local.toml .mise/config.local.toml mise/config.local.toml
    .config/mise.local.toml .config/mise/config.local.toml
    .mise.toml mise.toml .mise/config.toml mise/config.toml .config/mise.toml .config/mise/config.toml
    .config/mise/mise.toml .mise/conf.d/*.toml mise/conf.d/*.toml .config/mise/conf.d/*.toml .rtx.toml
"""
_CONDA = """
    environment.yml environment.yaml environment[-_.]*.yml environment[-_.]*.yaml *[-_]environment.y*ml
    conda.y*ml conda[-_]env*.y*ml env.y*ml
"""
_REQUIREMENTS = """
    requirements.txt requirements.in requirements?*.txt requirements?*.in *[-_.]requirements.txt
    *[-_.]requirements.in requirements/*.txt requirements/*.in
"""
_DOCKER = """
    Dockerfile Containerfile Dockerfile.* *.Dockerfile docker/Dockerfile docker/Dockerfile.*
    .devcontainer/Dockerfile
"""
_PACKAGE = Gives.RANGE | Gives.DEPENDENCIES | Gives.MANIFEST

# In order of precedence within a folder.
READERS = (
    Reader("pyproject.toml", environments=locations.uv),
    Reader(".venv", environments=locations.dot_venv),
    Reader("venv env .env .conda", environments=locations.itself),
    Reader(".pixi", environments=locations.pixi),
    Reader(".pdm-python", parse_pdm_python, Gives.VERSION, locations.pdm),
    Reader("poetry.lock poetry.toml", environments=locations.poetry),
    Reader(".python-version .python-versions", parse_python_version, Gives.VERSION, locations.pyenv),
    Reader(_MISE, parse_mise, Gives.VERSION, locations.mise),
    Reader(".tool-versions", parse_tool_versions, Gives.VERSION),
    Reader("pyproject.toml", parse_pyproject, Gives.VERSION | _PACKAGE),
    Reader("setup.cfg", parse_setup_cfg, _PACKAGE),
    Reader("setup.py", parse_setup_py, _PACKAGE),
    Reader("Pipfile", parse_pipfile, Gives.VERSION | _PACKAGE, locations.pipenv),
    Reader("pixi.toml", parse_pixi, Gives.VERSION | _PACKAGE),
    Reader(_CONDA, parse_environment_file, Gives.VERSION | Gives.RANGE | Gives.DEPENDENCIES, locations.conda),
    Reader("pylock.toml pylock.*.toml", parse_pylock, Gives.VERSION | Gives.RANGE, head_chars=32_000),
    Reader("__pypackages__ .direnv", environments=locations.by_version),
    Reader("*env *env[-_.0-9]*", environments=locations.other_name, needs_project=True),
    Reader(_REQUIREMENTS, parse_requirements, Gives.DEPENDENCIES),
    Reader(_DOCKER, parse_dockerfile, Gives.LAST_RESORT),
)
