"""What an environment's folder says of its Python. Its interpreter is never run."""

import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from docs_index_core import Version

from .files import expanded, ignored, names_in, read_file, real
from .readers import parse_pyvenv_cfg
from .spelling import parse_version

SETTING = "PYTHON_DOCS_ENV"

# What uvx and `uv run --with` keep in uv's cache, and what pre-commit and prek make for a hook.
_TOOL_FOLDER = re.compile(r"/(?:archive|builds|environments)-v\d+/|/py_env-[^/]*$|/prek/hooks/")
_TOOL_MARKS = ("pipx_metadata.json", "uv-receipt.toml")
_CONDA_RECORD = re.compile(r"python-(\d+\.\d+(?:\.\d+)?)\D.*\.json")


@dataclass(frozen=True)
class EnvironmentFolder:
    folder: Path
    version: str | None
    """As X.Y or X.Y.Z."""
    source: str
    """How it was found, for a reply to quote."""
    problem: str | None = None


def environment_at(folder: Path) -> EnvironmentFolder | None:
    """The virtual environment, conda environment or `__pypackages__/X.Y` at `folder`, if there is one."""
    names = names_in(folder)
    if "pyvenv.cfg" in names:
        config = folder / "pyvenv.cfg"
        declared = read_file(config, parse_pyvenv_cfg)
        version = declared.version or _version_of_prefix(folder)
        problem = ignored(config, declared.problem) if declared.problem and not version else None
        return EnvironmentFolder(folder, version, str(config), problem)
    if "conda-meta" in names:
        records = (name for name in names_in(folder / "conda-meta") if name.startswith("python-"))
        version = next((found[1] for name in records if (found := _CONDA_RECORD.fullmatch(name))), None)
        return EnvironmentFolder(folder, version, str(folder)) if version else None
    if "lib" in names and folder.parent.name == "__pypackages__":
        return EnvironmentFolder(folder, parse_version(folder.name), str(folder))
    return None


def configured_environment(bases: Iterable[Path]) -> EnvironmentFolder | None:
    """What PYTHON_DOCS_ENV names. A relative path is tried in each of `bases`."""
    if not (setting := os.environ.get(SETTING, "").strip()):
        return None
    path = next(filter(os.path.exists, (base / expanded(setting) for base in bases)), None)
    if path is None:
        return _unusable_setting(f"there is no folder {setting[:200]}; give the folder of an environment")
    # People also give the interpreter, or the folder of the packages.
    named_versions = (parse_version(name) for name in (path.name, path.parent.name) if name.startswith("py"))
    is_inside = path.is_file() or path.name in ("bin", "Scripts", "site-packages", "dist-packages")
    for folder in path.parents[:3] if is_inside else [path]:
        found = environment_at(folder)
        version = found.version if found else _version_of_prefix(folder)
        if found or version or "site-packages" in names_in(folder / "Lib"):
            if is_inside and not found:
                version = next(filter(None, named_versions), version)
            return EnvironmentFolder(folder, version, f"{SETTING} ({folder})")
    return _unusable_setting(f"{path} holds no Python; give an environment, or a prefix such as /usr/local")


def _unusable_setting(cause: str) -> EnvironmentFolder:
    return EnvironmentFolder(Path(), None, SETTING, ignored(SETTING, cause))


def active_environment() -> EnvironmentFolder | None:
    venv, conda = os.environ.get("VIRTUAL_ENV"), os.environ.get("CONDA_PREFIX")
    folders = [Path(venv)] if venv else []
    if venv and is_for_a_tool(Path(venv)):
        # pre-commit has put its own in the variable, and the user's is still the next one on PATH.
        programs = (Path(entry) for entry in os.get_exec_path())
        folders = [each.parent for each in programs if each.is_absolute() and each.name in ("bin", "Scripts")]
    for folder in [*folders, *([Path(conda)] if conda else [])]:
        if (found := environment_at(folder)) and not (is_for_a_tool(folder) or _is_ours(folder, sys.prefix)):
            return EnvironmentFolder(folder, found.version, f"active environment ({folder})", found.problem)
    return None


def is_for_a_tool(folder: Path) -> bool:
    """Whether a launcher made this environment to run us or another tool. It says nothing of the project."""
    is_our_venv = sys.prefix != sys.base_prefix and _is_ours(folder, sys.prefix)
    return is_our_venv or _looks_like_a_tools(folder)


@lru_cache(maxsize=64)
def _is_ours(folder: Path, prefix: str) -> bool:
    return real(folder) == real(Path(prefix))


@lru_cache(maxsize=64)
def _looks_like_a_tools(folder: Path) -> bool:
    is_marked = any(os.path.lexists(folder / mark) for mark in _TOOL_MARKS)
    return is_marked or bool(_TOOL_FOLDER.search(real(folder).as_posix()))


def _version_of_prefix(prefix: Path) -> str | None:
    """Of the Pythons in `lib`, the one that `bin/python3` leads to, or else the newest."""
    names = (name for name in names_in(prefix / "lib") if name.startswith(("python", "pypy")))
    versions = [version for name in names if (version := parse_version(name))]
    if len(versions) > 1 and (linked := parse_version(real(prefix / "bin/python3").name)) in versions:
        return linked
    return max(versions, key=Version, default=None) or version_of_windows_prefix(prefix)


def version_of_windows_prefix(prefix: Path) -> str | None:
    libraries = (name.removesuffix(".dll") for name in names_in(prefix) if name.endswith(".dll"))
    versions = {parse_version(name) for name in libraries} - {None}
    return versions.pop() if len(versions) == 1 else None
