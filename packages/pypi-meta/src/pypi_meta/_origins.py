"""Where a project's files say that its packages come from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from packaging.utils import canonicalize_name

from ._index import Index, is_pypi, origin_of, pypi_url
from ._settings import (
    declared_sources,
    project_settings,
    read_text,
    read_toml,
    requirements_texts,
    table,
    tables,
)

# `name @ https://...`, at the start of a line or of a string; and `...#egg=name`.
_DIRECT_REFERENCE = re.compile(
    r"""(?:^|["'])[ \t]*+([\w.-]++)(?:\[[\w\s,.-]*+\])?[ \t]*+@[ \t]*+(?:[\w+]++:|[./{$])"""
    r"|[#&]egg=([\w.-]+)",
    re.MULTILINE,
)
_NOT_FROM_AN_INDEX = ("git", "url", "path", "workspace")


@dataclass(frozen=True)
class ProjectOrigins:
    """Names are normalised. An address is an index's, or empty for a repository, a folder or a file."""

    by_package: dict[str, str]
    locked: frozenset[str]
    indexes: tuple[str, ...]
    """Those that the project names for any package."""

    def is_from_pypi(self, name: str) -> bool:
        """Whether a lock file says so."""
        return name in self.locked and is_pypi(self.by_package[name])

    def is_from_elsewhere(self, name: str, *known: Index) -> bool:
        """Whether the package comes, or may come, from anywhere but PyPI and the `known` indexes."""
        addresses = [self.by_package[name]] if name in self.by_package else self.indexes
        origins = {each.origin for each in known}
        return any(not is_pypi(url) and origin_of(url) not in origins for url in addresses)


def project_origins(folder: Path) -> ProjectOrigins:
    """Read a project's lock files and index settings. It makes no request.

    Raises:
        InvalidSettingError: A file cannot be read.
    """
    settings, pins = project_settings(folder)
    addresses = {each.name: each.url for each in settings}
    declared = {name: addresses[index] for name, index in pins.items() if index in addresses}
    for name, source in declared_sources(table(read_toml(folder / "pyproject.toml"), "tool")):
        if any(key in source for key in _NOT_FROM_AN_INDEX):
            declared[name] = ""
    for text in (read_text(folder / "pyproject.toml"), *requirements_texts(folder)):
        declared |= {canonicalize_name(name or egg): "" for name, egg in _DIRECT_REFERENCE.findall(text)}
    locked = {canonicalize_name(name): url for name, url in _locked(folder) if isinstance(name, str)}
    general = tuple(each.url for each in settings if not each.is_explicit)
    return ProjectOrigins({**locked, **declared}, frozenset(locked), general)


def _locked(folder: Path) -> Iterator[tuple[object, str]]:
    for package in tables(read_toml(folder / "poetry.lock").get("package")):
        source = table(package, "source")  # Poetry writes none for PyPI.
        index = source.get("url", "") if source.get("type") == "legacy" else ""
        yield package.get("name"), str(index) if source else pypi_url()
    for package in tables(read_toml(folder / "pylock.toml").get("packages")):
        # The index is optional, and pip writes none.
        if "index" in package or not ("wheels" in package or "sdist" in package):
            yield package.get("name"), str(package.get("index", ""))
    for package in tables(read_toml(folder / "uv.lock").get("package")):
        yield package.get("name"), str(table(package, "source").get("registry", ""))
