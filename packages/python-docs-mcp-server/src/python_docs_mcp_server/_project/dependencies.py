"""The packages that a project asks for."""

import os
import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from .files import Grouped, ignored, read_file
from .folders import Folder
from .readers import Gives, parse_requirements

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
    specifier: str = ""
    """As in PEP 440: `>=2,<3`. Empty when any version will do."""
    extras: tuple[str, ...] = ()
    marker: str = ""
    group: str = ""
    """The extra or group that asks for it. Empty when the project always needs it."""

    def applies_to(self, python: str | None) -> bool:
        """Whether its marker holds on this machine for the newest release of `python`, an X.Y."""
        if not self.marker:
            return True
        from packaging.markers import Marker

        try:
            return python is not None and Marker(self.marker).evaluate(
                {"python_version": python, "python_full_version": f"{python}.99"}
            )
        except (ValueError, KeyError):  # A comparison or a variable that has no meaning here.
            return False

    def allows(self, version: str) -> bool:
        from packaging.specifiers import SpecifierSet
        from packaging.version import InvalidVersion, Version

        try:
            return SpecifierSet(self.specifier).contains(Version(version), prereleases=True)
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
    group = re.sub(r"requirements|environment|conda|\benv\b", "", path.stem.lower().replace("_", "-")).strip(
        "-."
    )
    return "" if group in _MAIN_GROUPS else group


@lru_cache(maxsize=256)
def dependencies_in(requirements: Grouped, source: Path, group: str = "") -> tuple[Dependency, ...]:
    """What is no requirement, such as a path or an address, is left out."""
    if not requirements:
        return ()
    from packaging.requirements import InvalidRequirement, Requirement
    from packaging.utils import canonicalize_name

    found: list[Dependency] = []
    for own_group, text in requirements:
        try:
            parsed = Requirement(text)
        except (InvalidRequirement, RecursionError):
            # A range that we cannot read still leaves the name.
            if not (name := re.match(r"[a-z0-9][\w.-]*(?<=[a-z0-9])(?=\s*[\[<>=!~;])", text, re.I | re.A)):
                continue
            parsed = Requirement(name[0])
        if not parsed.name.endswith(_ARCHIVES):
            extras, marker = tuple(sorted(parsed.extras)), str(parsed.marker or "")
            name, specifier = canonicalize_name(parsed.name), str(parsed.specifier)
            found.append(Dependency(name, source, specifier, extras, marker, own_group or group))
    return tuple(found)
