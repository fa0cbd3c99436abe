"""The packages that a project asks for."""

import os
import re
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from docs_index_core import package_key

from .files import Grouped, ignored, read_file
from .folders import Folder
from .readers import Gives, parse_requirements

if TYPE_CHECKING:
    from packaging.markers import Marker
    from packaging.requirements import Requirement
    from packaging.specifiers import SpecifierSet

MAX_FILES = 1000
"""Past this many files, includes are not followed."""

_LISTS = (".txt", ".in", ".yml", ".yaml")
_MAIN_GROUPS = ("base", "common", "main", "prod", "production")
_ARCHIVES = (".whl", ".tar.gz", ".zip")


@dataclass(frozen=True)
class Dependency:
    """One requirement in one of the project's files."""

    name: str
    """The distribution's name, normalised: `python-dateutil`."""
    source: Path
    specifier: "SpecifierSet"
    """Empty when any version will do."""
    marker: "Marker | None" = None
    group: str = ""
    """The extra or group that asks for it. Empty when the project always needs it."""

    def applies_to(self, python: str | None) -> bool:
        """Whether its marker holds on this machine for the newest release of `python`, an X.Y."""
        if not self.marker or not python:
            return not self.marker
        try:
            return self.marker.evaluate({"python_version": python, "python_full_version": f"{python}.99"})
        except (ValueError, KeyError):  # A comparison or a variable that has no meaning here.
            return False

    def allows(self, version: str) -> bool:
        from packaging.version import InvalidVersion, Version

        try:
            return self.specifier.contains(Version(version), prereleases=True)
        except InvalidVersion:
            return True


def read_dependencies(folders: Iterable[Folder]) -> tuple[tuple[Dependency, ...], tuple[str, ...]]:
    """What the files of `folders` ask for, with what is always needed first, and any problems."""
    found: list[Dependency] = []
    problems: list[str] = []
    listed = [each for folder in folders for each in folder.declarations(Gives.DEPENDENCIES)]
    pending = deque((path, declared, _group_of(path)) for path, declared in listed)
    seen = {(path, group) for path, _, group in pending}
    while pending:
        path, declared, group = pending.popleft()
        found += dependencies_in(declared.requirements, path, group)
        if declared.problem and not declared.requirements:
            problems.append(ignored(path, declared.problem))
        for including_group, name in declared.includes:
            file, file_group = Path(os.path.normpath(path.parent / name)), including_group or group
            # A group's file often includes the main one, which adds nothing.
            if seen.isdisjoint([(file, ""), (file, file_group)]) and len(seen) < MAX_FILES:
                seen.add((file, file_group))
                pending.append((file, read_file(file, parse_requirements), file_group))
    return tuple(sorted(found, key=lambda each: bool(each.group))), tuple(problems)


def _group_of(path: Path) -> str:
    """`dev` for `requirements-dev.txt` and `environment_dev.yml`."""
    if path.suffix not in _LISTS:
        return ""
    name = path.stem.lower().replace("_", "-")
    group = re.sub(r"requirements|environment|conda|\benv\b", "", name).strip("-.")
    return "" if group in _MAIN_GROUPS else group


@lru_cache(maxsize=256)
def dependencies_in(requirements: Grouped, source: Path, group: str = "") -> tuple[Dependency, ...]:
    """What is no requirement, such as a path or an address, is left out."""
    return tuple(
        Dependency(package_key(parsed.name), source, parsed.specifier, parsed.marker, own_group or group)
        for own_group, text in requirements
        if (parsed := _requirement(text)) and not parsed.name.endswith(_ARCHIVES)
    )


def _requirement(text: str) -> "Requirement | None":
    from packaging.requirements import InvalidRequirement, Requirement

    # A range that cannot be read still leaves the name.
    for part in (text, re.split(r"[\[<>=!~;]", text)[0]):
        with suppress(InvalidRequirement, RecursionError):
            return Requirement(part)
    return None
