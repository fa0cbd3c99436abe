"""The exception tree. README.md draws it."""


class PyPIMetaError(Exception):
    """A look-up failed. The message is one line, fit to show to a user."""


class InvalidNameError(PyPIMetaError):
    """The text is neither a package's name nor a requirement. No request was sent."""


class InvalidSettingError(PyPIMetaError):
    """An option, or a proxy or certificate variable, cannot be used. No request was sent."""


class PackageNotFoundError(PyPIMetaError):
    """The index has no such package, or has quarantined it."""


class UnavailableError(PyPIMetaError):
    """The index could not be reached, or refused the request. A later try may work."""


class RequestTimeoutError(UnavailableError):
    """The whole answer did not arrive in time."""


class RateLimitedError(UnavailableError):
    """The index asks for fewer requests."""

    def __init__(self, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        """Seconds to wait, when the index gave a number."""


class InvalidResponseError(PyPIMetaError):
    """The answer is not what was asked for."""


class ResponseTooLargeError(InvalidResponseError):
    """The answer is larger than `max_bytes`, as sent or once decompressed."""


class HashMismatchError(InvalidResponseError):
    """A file is not the one that the index describes."""
