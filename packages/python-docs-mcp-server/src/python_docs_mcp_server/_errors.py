"""Errors as users and agents read them: the cause, then what to call or run."""

from docs_index_core import (
    DocsIndexError,
    IndexDamagedError,
    IndexFormatError,
    IndexMissingError,
    NotFoundError,
    VersionNotIndexedError,
)
from python_docs_mcp_server._settings import BUILD_COMMAND, KNOWN_VERSIONS


class UserError(Exception):
    """A request that cannot be served. The message names the cause and the remedy."""


class PendingError(UserError):
    """The reply is not ready, and the same call is to be made again."""

    def __init__(self, progress: str) -> None:
        super().__init__(f"Not ready yet ({progress.rstrip('.')}). Make the same call again.")


def explain(error: UserError | DocsIndexError) -> str:
    """The error's message, with the remedy that core cannot know."""
    match error:
        case IndexMissingError():
            return f"{error} Build it with `{BUILD_COMMAND}`."
        case IndexDamagedError() | IndexFormatError():
            return f"{error} Replace it with `{BUILD_COMMAND}`."
        case VersionNotIndexedError(version=version) if version in KNOWN_VERSIONS:
            return f"{error} Add it with `{BUILD_COMMAND} --add --versions {version}`."
        case VersionNotIndexedError(version=version):
            return (
                f"{error} Use one of those, or add docs that you have with "
                f"`{BUILD_COMMAND} --add --from PATH` (or, to download them, `--add --versions {version}`)."
            )
        case NotFoundError():
            return f"{error} search_docs finds slugs and anchors."
        case _:
            return str(error)
