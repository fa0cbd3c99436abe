"""What one call of a tool works with: the index, the project, and the version that follows from both."""

from contextlib import ExitStack, closing
from functools import cached_property
from typing import NamedTuple, Self

from docs_index_core import Index, VersionNotIndexedError
from python_docs_mcp_server import _settings
from python_docs_mcp_server._client import Client
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._project import Project, detect_project, parse_version
from python_docs_mcp_server._shelf import OpenIndex, Shelf, by_nearness


class VersionChoice(NamedTuple):
    version: str
    note: str | None = None
    """What a reply must say about the choice."""


class Session:
    """A context manager for one call. Without `shelf`, it opens the user's for itself."""

    def __init__(self, shelf: Shelf | None = None, client: Client | None = None) -> None:
        self._resources = ExitStack()
        self.shelf = shelf or self._resources.enter_context(closing(Shelf()))
        self.client = client or Client()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @cached_property
    def opened(self) -> OpenIndex:
        return self._resources.enter_context(self.shelf.python.borrow())

    @property
    def index(self) -> Index:
        return self.opened.index

    @cached_property
    def project(self) -> Project:
        return detect_project(self.client.folder)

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
