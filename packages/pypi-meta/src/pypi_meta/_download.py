"""A file from an index to the disk: whole and checked, or not at all."""

import hashlib
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import httpx

from ._errors import HashMismatchError, ResponseTooLargeError, UnavailableError
from ._fetch import Get, raw_chunks, stream
from ._simple import File

_HASH_FUNCTIONS = ("sha256", "sha512", "sha384", "blake2b", "sha224", "sha1", "md5")
_MAX_SECONDS = 3600
"""A server that drips never trips the timeout of one read."""


def download(
    file: File,
    destination: Path,
    *,
    max_bytes: int,
    progress: Callable[[int, int | None], None] | None = None,
    timeout: float = 30.0,
    transport: httpx.BaseTransport | None = None,
) -> None:
    """Write `file` to the path `destination`. After any failure, what was there is as it was.

    Args:
        max_bytes: The largest file to accept.
        progress: Is told the bytes so far, and the total if that is known. What it raises ends the download.
        timeout: Seconds that the server may stay silent.

    Raises:
        PyPIMetaError: A subclass that names the cause.
        OSError: The file cannot be written.
    """

    def check_size(size: int | None) -> None:
        if size and size > max_bytes:
            raise ResponseTooLargeError(f"{file.filename} is larger than {max_bytes:,} bytes.")

    check_size(file.size)
    function = next((name for name in _HASH_FUNCTIONS if name in file.hashes), None)
    digest = hashlib.new(function or "sha256", usedforsecurity=False)
    deadline = time.monotonic() + _MAX_SECONDS
    indexes = [file.index] if file.index else []
    get = Get(file.url, indexes, timeout, transport, "*/*", "identity", may_leave_origin=True)
    with tempfile.TemporaryDirectory(prefix=".download-", dir=destination.parent) as folder:
        partial = Path(folder, "partial")
        with stream(get) as response, partial.open("wb") as output:
            if response is None:
                raise UnavailableError(f"{file.filename} is not where it was said to be (HTTP 404).")
            length = response.headers.get("Content-Length", "")
            total = int(length) if length.isdecimal() else file.size
            check_size(total)
            for chunk in raw_chunks(response):
                check_size(output.tell() + len(chunk))
                output.write(chunk)
                digest.update(chunk)
                if progress:
                    progress(output.tell(), total)
                if time.monotonic() > deadline:
                    raise TimeoutError
        if function and digest.hexdigest() != file.hashes[function]:
            raise HashMismatchError(
                f"{file.filename} does not have the {function} hash that the index gives."
            )
        partial.replace(destination)
