"""Runs tools on a cache whose indexes may be missing, half built or damaged."""

from collections.abc import Callable
from contextlib import suppress

from docs_index_core import DocsIndexError, IndexDamagedError, IndexMissingError
from python_docs_mcp_server._client import Client, Waiter
from python_docs_mcp_server._docsets import Cache
from python_docs_mcp_server._errors import PendingError, UserError, explain
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._settings import BUILD_COMMAND
from python_docs_mcp_server._tools.base import Reply

Tool = Callable[[Session], Reply]


class Service:
    def __init__(self, *, is_serving: bool) -> None:
        self._cache = Cache(is_serving=is_serving)

    def call(self, tool: Tool, client: Client, waiter: Waiter) -> Reply:
        """Raises UserError, with the remedy, for whatever keeps the tool from answering."""
        stamp = self._cache.python.stamp()
        try:
            with Session(self._cache, client, waiter) as session:
                try:
                    return _run(tool, session)
                # Another program's file, or a newer release's, is never replaced unasked.
                except (IndexMissingError, IndexDamagedError):
                    if not self._rebuild(session, stamp, waiter):
                        raise
                return _run(tool, session)
        except PendingError as error:
            return Reply({"pending": True, "note": str(error)}, str(error))
        except DocsIndexError as error:
            raise UserError(explain(error)) from error

    def prepare(self, client: Client) -> None:
        """Starts the builds that the client will need, ahead of its first call, which reports any trouble."""
        python = self._cache.python
        stamp = python.stamp()
        with suppress(UserError, DocsIndexError), Session(self._cache, client) as session:
            try:
                with python.borrow() as opened:
                    opened.index.check_file()
                    python.complete(opened.index, session.wanted_version)
            except (IndexMissingError, IndexDamagedError):
                python.rebuild(session.wanted_version, stamp)
            finally:
                if session.project.environment:
                    session.packages.start_indexing(session.packages.direct)

    def close(self) -> None:
        self._cache.close()

    def _rebuild(self, session: Session, stamp: str, waiter: Waiter) -> bool:
        """Waits until the unusable index with this `stamp` is replaced. False if no build is allowed."""
        python = self._cache.python
        session.return_indexes()
        if python.stamp() != stamp:
            return True
        if not (build := python.rebuild(session.wanted_version, stamp)):
            return False
        if progress := waiter.wait(lambda: python.progress(build) if python.stamp() == stamp else None):
            raise PendingError(progress)
        if python.stamp() == stamp:
            raise UserError(
                f"The docs index could not be built. {build.error_line} Once that is mended, run "
                f"`{BUILD_COMMAND}` (with `--from PATH` if you have the docs); "
                "a running server picks the index up by itself."
            )
        return True


def _run(tool: Tool, session: Session) -> Reply:
    """Raises IndexDamagedError only if Python's index is the damaged one."""
    try:
        return tool(session)
    # Damage that SQLite cannot see surfaces as what looks like a bug.
    except (IndexDamagedError, LookupError, TypeError, ValueError) as error:
        if session.discard_damaged_packages():
            session.return_indexes()
            return tool(session)
        if (index := session.index_if_any) and (problems := index.verify()):
            raise IndexDamagedError(problems[0]) from error
        raise
