"""The exception tree. Each message names the cause; callers add the command that mends it."""

from collections.abc import Sequence


class DocsIndexError(Exception):
    """Base of every error that this package raises."""


class FTS5UnavailableError(DocsIndexError):
    """This Python's SQLite lacks the FTS5 extension."""


class IndexFileError(DocsIndexError):
    """The index file cannot be used."""


class IndexMissingError(IndexFileError):
    """There is no file, or it is empty."""


class IndexDamagedError(IndexFileError):
    """The file is truncated or corrupt."""


class IndexFormatError(IndexFileError):
    """The file is another program's, or a newer release of this one wrote it."""


class IndexWriteError(IndexFileError):
    """The index could not be written. The previous one is untouched."""


class RequestError(DocsIndexError):
    """The index is sound, but cannot answer this request."""


class VersionNotIndexedError(RequestError):
    def __init__(self, version: str, indexed: Sequence[str]) -> None:
        super().__init__(f"Version {version} is not indexed. Indexed: {', '.join(indexed)}.")
        self.version = version
        self.indexed = tuple(indexed)


class NotFoundError(RequestError):
    """No such page, anchor or name. `near` holds the closest real ones."""

    def __init__(self, message: str, near: Sequence[str] = ()) -> None:
        super().__init__(f"{message} Nearest: {', '.join(near)}." if near else message)
        self.near = tuple(near)


class InvalidArgumentError(RequestError):
    """An argument is out of its range."""
