"""Which package index a project's downloads come from, and when it may be asked."""

import os
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

import pypi_meta
from docs_index_builder import is_offline
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._known_packages import known_packages

URL_VARIABLE = "PYTHON_DOCS_PYPI_URL"


class PackageIndex:
    """It makes no request. A job builds its own, so that no credential is in a command line.

    Names are normalised. What reads settings raises UserError if they cannot be used.
    """

    def __init__(self, root: Path | None, *, is_serving: bool) -> None:
        self._root = root
        self._is_serving = is_serving

    @property
    def indexes(self) -> pypi_meta.Indexes:
        """Those that may be asked. The server never contacts an address from a project's files."""
        return self._of_user if self._is_serving else self.of_project

    @cached_property
    def of_project(self) -> pypi_meta.Indexes:
        """Those that an install in the project would ask."""
        return _configured(self._root)

    def is_from_elsewhere(self, key: str) -> bool:
        """Whether the project takes a package from somewhere that may not be asked."""
        known = (self.indexes.default, *self.indexes.extra, *self.indexes.pinned.values())
        return bool(self._origins and self._origins.is_from_elsewhere(key, *known))

    def is_public(self, key: str, version: str = "") -> bool:
        """Whether its name may reach PyPI though the caller did not write it."""
        is_well_known = key in known_packages().distributions and "+" not in version
        return is_well_known or bool(self._origins and self._origins.is_from_pypi(key))

    def refusal(self, key: str) -> str | None:
        """Why no request may be made about a package, in a sentence."""
        if is_offline():
            return "PYTHON_DOCS_OFFLINE forbids downloads."
        if self._is_serving and self.is_from_elsewhere(key):
            return f"The project takes {key} from its own source, which the server never contacts."
        return None

    @cached_property
    def _of_user(self) -> pypi_meta.Indexes:
        return _configured(None)

    @cached_property
    def _origins(self) -> "pypi_meta.ProjectOrigins | None":
        try:
            return self._root and pypi_meta.project_origins(self._root)
        except pypi_meta.PyPIMetaError as error:
            raise UserError(f"{error} Until it is mended, nothing is downloaded for this project.") from None


def package_index_for(root: Path | None, *, is_serving: bool) -> PackageIndex:
    """The same one until a file in `root` changes, since a lock file takes long to read."""
    stamps: list[object] = [os.environ.get(URL_VARIABLE)]
    with suppress(OSError), os.scandir(root or "") as entries:
        stamps += (each.stat().st_mtime_ns for each in entries if each.is_file())
    return _kept(root, is_serving, tuple(stamps))


@lru_cache(maxsize=2)
def _kept(root: Path | None, is_serving: bool, _stamps: object) -> PackageIndex:
    return PackageIndex(root, is_serving=is_serving)


def _configured(project: Path | None) -> pypi_meta.Indexes:
    url = os.environ.get(URL_VARIABLE, "").strip().rstrip("/")
    try:
        return pypi_meta.configured_indexes(url and f"{url}/simple/", project=project)
    except pypi_meta.PyPIMetaError as error:
        raise UserError(f"{error} Check {URL_VARIABLE}, and the index in pip's or uv's settings.") from None
