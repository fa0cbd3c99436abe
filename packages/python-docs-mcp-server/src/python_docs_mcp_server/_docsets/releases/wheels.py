"""Chooses a release and its wheel, and keeps unpacked wheels in the cache, for every project."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.tags import platform_tags
from packaging.utils import parse_wheel_filename
from packaging.version import Version

import pypi_meta
from docs_index_builder import Distribution, Environment, unpack_wheel
from python_docs_mcp_server._errors import UserError

from ..packages.indexing import SIZE_FILE
from .naming import is_exact, spelt

MAX_WHEEL_BYTES = 1_500_000_000
_MAX_NAMED_VERSIONS = 5

Releases = Mapping[Version, Sequence["pypi_meta.File"]]


def matching_versions(requirement: Requirement, releases: Releases) -> list[Version]:
    """Those that it allows and that have a wheel, oldest first. Raises UserError if there is none."""
    # As with pip, a release that was withdrawn is taken only when it is named.
    offered = [
        version
        for version, files in releases.items()
        if is_exact(requirement) or not all(each.is_yanked for each in files)
    ]
    allowed = list(requirement.specifier.filter(offered))
    if with_wheel := [version for version in allowed if best_wheel(releases[version])]:
        return with_wheel
    readable = [each for each in offered if best_wheel(releases[each]) and not each.is_prerelease]
    newest = ", ".join(map(str, readable[-_MAX_NAMED_VERSIONS:]))
    others = f" The newest releases with a wheel are {newest}." if newest else ""
    if allowed:
        raise UserError(
            f"{spelt(requirement)} has no wheel for any Python 3, and nothing is built here.{others}"
        )
    raise UserError(f"There is no release {spelt(requirement)}.{others}")


def best_wheel(files: Sequence["pypi_meta.File"], python: str = "") -> "pypi_meta.File | None":
    """The nearest to what this machine would install, since any wheel's source reads much the same."""

    def fit(file: pypi_meta.File) -> tuple[bool, bool, bool, int]:
        tags = parse_wheel_filename(file.filename)[3]
        names = {tag.interpreter for tag in tags}
        return (
            any(name[2:3] == "3" for name in names),
            any(tag.platform in _platforms() for tag in tags),
            f"cp{python.replace('.', '')}" in names,
            max(
                (int(name[3:]) for name in names if name.startswith("cp3") and name[3:].isdecimal()),
                default=0,
            ),
        )

    wheel = max((each for each in files if each.is_wheel), key=fit, default=None)
    return wheel if wheel and fit(wheel)[0] else None


def supports(files: Sequence["pypi_meta.File"], python: str) -> bool:
    """Whether a release's `Requires-Python` allows the newest release of an X.Y."""
    try:
        return all(f"{python}.99" in SpecifierSet(each.requires_python) for each in files if each.is_wheel)
    except InvalidSpecifier:
        return True


@cache
def _platforms() -> frozenset[str]:
    return frozenset({"any", *platform_tags()})


class Wheels:
    """Each is a folder of packages with one distribution. `source` keeps different indexes' wheels apart."""

    def __init__(self, folder: Path, source: str) -> None:
        self._folder = folder
        self._source = source

    def path(self, key: str, version: object) -> Path:
        return self._folder / f"{key}-{version}.{self._source}.wheel"

    def distribution(self, key: str, version: object) -> Distribution | None:
        path = self.path(key, version)
        return Environment(path).distribution(key) if path.is_dir() else None

    def downloaded(self, key: str) -> list[Distribution]:
        """Every release of a package, or with `*` of all."""
        folders = self._folder.glob(f"{key}-*.{self._source}.wheel")
        found = (each for folder in folders for each in Environment(folder).distributions())
        return [each for each in found if key in (each.key, "*")]

    def add(
        self, key: str, version: Version, file: "pypi_meta.File", progress: Callable[[int, int | None], None]
    ) -> None:
        """It appears whole or not at all, so any number of jobs may share the folder."""
        with tempfile.TemporaryDirectory(prefix=".wheel-", dir=self._folder) as scratch:
            wheel, unpacked = Path(scratch, file.filename), Path(scratch, "unpacked")
            pypi_meta.download(file, wheel, max_bytes=MAX_WHEEL_BYTES, progress=progress)
            size = unpack_wheel(wheel, unpacked)
            (unpacked / SIZE_FILE).write_text(str(size))
            try:
                unpacked.rename(self.path(key, version))
            except OSError:
                if not self.path(key, version).is_dir():
                    raise
