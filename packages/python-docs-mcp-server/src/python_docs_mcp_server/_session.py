"""What one call of a tool works with: the index, the project, and the version that follows from both."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from docs_index_core import Index, Version, VersionNotIndexedError
from python_docs_mcp_server import _settings
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._project import Project, detect_project, parse_version
from python_docs_mcp_server._shared_index import OpenIndex, SharedIndex


class VersionChoice(NamedTuple):
    version: str
    note: str | None = None
    """What a reply must say about the choice."""


class Session:
    """A context manager for one call. Without `shared`, it opens the user's index for itself."""

    def __init__(self, shared: SharedIndex | None = None, folder: Path | None = None) -> None:
        self._resources = ExitStack()
        self.shared = shared or SharedIndex(_settings.index_path())
        if shared is None:
            self._resources.callback(self.shared.close)
        self.folder = folder or Path()
        """Where the search for the project starts."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @cached_property
    def opened(self) -> OpenIndex:
        return self._resources.enter_context(self.shared.borrow())

    @property
    def index(self) -> Index:
        return self.opened.index

    @cached_property
    def project(self) -> Project:
        return detect_project(self.folder)

    def version(self, requested: str | None = None) -> VersionChoice:
        """The indexed version that `requested` names, or else the default."""
        if not requested or not requested.strip():
            return self._default()
        version = self.spelled(requested)
        if version not in self.index.versions:
            raise VersionNotIndexedError(version, self.index.versions)
        return VersionChoice(version)

    def spelled(self, text: str, label: str = "version") -> str:
        """The `X.Y` that `text` names, indexed or not."""
        indexed = self.index.versions
        if text in indexed:
            return text
        if text.strip().lower() == "latest":
            return indexed[-1]
        if version := parse_version(text):
            return version
        raise UserError(
            f"{label} {text[:40]!r} is not a Python version. Write it as 3.13, 3.13.2 or latest. "
            f"Indexed: {', '.join(indexed)}."
        )

    def _default(self) -> VersionChoice:
        indexed = self.index.versions
        if pinned := _settings.pinned_version():
            wanted, whose, notes = self.spelled(pinned, "PYTHON_DOCS_VERSION"), "PYTHON_DOCS_VERSION", []
        else:
            wanted, whose, notes = self.project.version, "The project's Python", list(self.project.problems)
        version = by_nearness(wanted, indexed)[0]
        if wanted and version != wanted:
            notes.append(f"{whose} is {wanted}, which is not indexed; {version} serves instead.")
        return VersionChoice(version, " ".join(notes) or None)


def by_nearness(wanted: str | None, versions: Sequence[str]) -> list[str]:
    """The nearest to `wanted` first, the older on a tie; with nothing wanted, the newest first."""
    if wanted is None:
        return list(reversed(versions))
    return sorted(versions, key=lambda version: abs(_position(version) - _position(wanted)))


def _position(version: str) -> int:
    major, minor, *_ = (*Version(version).numbers, 0, 0)
    return major * 1000 + minor
