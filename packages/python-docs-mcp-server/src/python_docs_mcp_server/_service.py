"""Runs tools for a long-lived server, whose index may be missing, half built or damaged."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from docs_index_core import DocsIndexError, IndexDamagedError, IndexMissingError, VersionNotIndexedError
from python_docs_mcp_server._client import Client
from python_docs_mcp_server._errors import UserError, explain
from python_docs_mcp_server._project import parse_version
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._settings import DEFAULT_VERSIONS, pinned_version
from python_docs_mcp_server._shelf import Shelf
from python_docs_mcp_server._tools.base import Reply


class Refusal(NamedTuple):
    message: str


class Building(NamedTuple):
    """The call can be tried again once the build has got further."""

    progress: str


class Service:
    def __init__(self) -> None:
        self._shelf = Shelf()
        self._builds = self._shelf.builds

    def call(self, tool: Callable[[Session], Reply], client: Client) -> Reply | Refusal | Building:
        stamp = self._shelf.python.stamp()
        try:
            with Session(self._shelf, client) as session:
                try:
                    reply = _call(tool, session)
                except DocsIndexError as error:
                    if progress := self._progress_towards(error, session, stamp):
                        return Building(progress)
                    raise
        except (UserError, DocsIndexError) as error:
            return Refusal(explain(error))
        self._builds.saw(stamp)
        return reply

    def prepare(self, client: Client) -> None:
        """Starts a build if the index needs one, ahead of the first call. That call reports any trouble."""
        stamp = self._shelf.python.stamp()
        with suppress(UserError), Session(self._shelf, client) as session:
            try:
                _ = session.index
            except DocsIndexError as error:
                self._progress_towards(error, session, stamp)

    def close(self) -> None:
        self._shelf.close()

    def _progress_towards(self, error: DocsIndexError, session: Session, stamp: str) -> str | None:
        """How far the build is that will mend `error`, if there is one."""
        match error:
            # Another program's file, or a newer release's, is never replaced unasked.
            case IndexMissingError() | IndexDamagedError():
                wanted = parse_version(pinned_version() or "") or session.project.version
                return self._builds.mend(wanted, stamp)
            case VersionNotIndexedError(version=version) if version in DEFAULT_VERSIONS:
                return self._builds.progress() or (
                    "Finished" if self._shelf.python.stamp() != stamp else None
                )
            case _:
                return None


def _call(tool: Callable[[Session], Reply], session: Session) -> Reply:
    try:
        return tool(session)
    except (LookupError, TypeError, ValueError) as error:
        # Damage that SQLite cannot see surfaces as what looks like a bug.
        if problems := session.index.verify():
            raise IndexDamagedError(problems[0]) from error
        raise
