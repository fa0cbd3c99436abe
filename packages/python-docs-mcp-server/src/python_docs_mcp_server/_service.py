"""Runs tools for a long-lived server, whose index may be missing, half built or damaged."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from docs_index_core import DocsIndexError, IndexDamagedError, IndexMissingError, VersionNotIndexedError
from python_docs_mcp_server._errors import UserError, explain
from python_docs_mcp_server._first_launch.watcher import BuildWatcher
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._settings import DEFAULT_VERSIONS, index_path
from python_docs_mcp_server._shared_index import SharedIndex, stamp_of
from python_docs_mcp_server._tools.base import Reply
from python_docs_mcp_server._tools.catalog import Tool


class Refusal(NamedTuple):
    message: str


class Building(NamedTuple):
    """The call can be tried again once the build has got further."""

    progress: str


class Service:
    def __init__(self, index: Path | None = None) -> None:
        self._shared = SharedIndex(index or index_path())
        self._watcher = BuildWatcher(self._shared.path)

    def call(self, tool: Tool, arguments: Mapping[str, object], folder: Path) -> Reply | Refusal | Building:
        stamp = stamp_of(self._shared.path)
        try:
            try:
                with Session(self._shared, folder) as session:
                    reply = _call(tool, session, arguments)
            except DocsIndexError as error:
                if progress := self._progress_towards(error, folder, stamp):
                    return Building(progress)
                raise
        except (UserError, DocsIndexError) as error:
            return Refusal(explain(error))
        self._watcher.saw(stamp)
        return reply

    def prepare(self, folder: Path) -> None:
        """Starts a build if the index needs one, ahead of the first call. That call reports any trouble."""
        stamp = stamp_of(self._shared.path)
        with suppress(UserError):
            try:
                with self._shared.borrow():
                    pass
            except DocsIndexError as error:
                self._progress_towards(error, folder, stamp)

    def close(self) -> None:
        self._shared.close()

    def _progress_towards(self, error: DocsIndexError, folder: Path, stamp: str) -> str | None:
        """How far the build is that will mend `error`, if there is one."""
        match error:
            # Another program's file, or a newer release's, is never replaced unasked.
            case IndexMissingError() | IndexDamagedError():
                return self._watcher.mend(folder, stamp)
            case VersionNotIndexedError(version=version) if version in DEFAULT_VERSIONS:
                return self._watcher.progress() or (
                    "Finished" if stamp_of(self._shared.path) != stamp else None
                )
            case _:
                return None


def _call(tool: Tool, session: Session, arguments: Mapping[str, object]) -> Reply:
    try:
        return tool.call(session, arguments)
    except (LookupError, TypeError, ValueError) as error:
        # Damage that SQLite cannot see surfaces as what looks like a bug.
        if problems := session.index.verify():
            raise IndexDamagedError(problems[0]) from error
        raise
