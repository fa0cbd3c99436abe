"""One GET, bounded in time and size."""

import gzip
import io
import os
import ssl
import threading
import time
import zlib
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from typing import cast

import httpx
import truststore

from ._errors import (
    InvalidResponseError,
    InvalidSettingError,
    RateLimitedError,
    RequestTimeoutError,
    ResponseTooLargeError,
    UnavailableError,
)
from ._text import one_line
from ._version import __version__

_HEADERS = {"User-Agent": f"pypi-meta/{__version__}", "Accept": "application/json", "Accept-Encoding": "gzip"}
_MAX_REDIRECTS = 3


def fetch(
    url: httpx.URL,
    *,
    auth: httpx.Auth | None,
    timeout: float,
    max_bytes: int,
    transport: httpx.BaseTransport | None,
) -> bytes | None:
    """Return the body at `url`, or None when the server has nothing there."""
    deadline = time.monotonic() + timeout
    try:
        client = httpx.Client(
            auth=auth, headers=_HEADERS, timeout=timeout, verify=_ssl_context(), transport=transport
        )
    except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
        raise InvalidSettingError(
            f"A proxy or certificate variable cannot be used: {one_line(str(error), 200)}"
        ) from error
    try:
        return _finish_by(deadline, lambda: _get(client, url, max_bytes, deadline))
    except (TimeoutError, httpx.TimeoutException):
        raise RequestTimeoutError(f"The request to {url.host} timed out after {timeout:g} s.") from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise UnavailableError(f"The request to {url.host} failed: {one_line(str(error), 200)}.") from error
    finally:
        if transport is None:
            client.close()


def _ssl_context() -> ssl.SSLContext:
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return httpx.create_ssl_context()
    # httpx's own bundle lacks what a company adds to the system's store, such as its proxy's certificate.
    # Each request has its own context, because one stalled handshake would block a shared one.
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _finish_by(deadline: float, work: Callable[[], bytes | None]) -> bytes | None:
    """Wait for `work` on another thread, and raise TimeoutError at the deadline.

    httpx times each read apart, and name resolution not at all, so a slow drip would never time out.
    """
    outcome: Future[bytes | None] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    # Unlike an executor's thread, a daemon that is left behind does not hold up the program's exit.
    threading.Thread(target=run, name="pypi-meta", daemon=True).start()
    return outcome.result(deadline - time.monotonic())


def _get(client: httpx.Client, url: httpx.URL, max_bytes: int, deadline: float) -> bytes | None:
    # httpx's own redirects would go to any host, and read each body on the way with no limit.
    request = client.build_request("GET", url)
    for _ in range(_MAX_REDIRECTS + 1):
        with closing(client.send(request, stream=True)) as response:
            if response.status_code in (404, 410):
                return None
            if response.next_request is None:
                _check_status(response)
                return _read_body(response, max_bytes, deadline)
            request = response.next_request
        if (request.url.scheme, request.url.netloc) != (url.scheme, url.netloc):
            target = one_line(f"{request.url.scheme}://{request.url.netloc.decode()}", 100)
            raise InvalidResponseError(
                f"{url.host} redirects to another site, {target}, which is not followed."
            )
    raise InvalidResponseError(f"{url.host} redirects more than {_MAX_REDIRECTS} times.")


def _check_status(response: httpx.Response) -> None:
    host = response.url.host
    if response.status_code == 429:
        header = response.headers.get("Retry-After", "")
        seconds = int(header) if header.isdecimal() and len(header) < 9 else None
        when = "later" if seconds is None else f"in {seconds} s"
        raise RateLimitedError(f"The rate limit of {host} was reached (HTTP 429). Try again {when}.", seconds)
    if response.status_code != 200:
        raise UnavailableError(f"{host} answered with HTTP {response.status_code}.")


def _read_body(response: httpx.Response, max_bytes: int, deadline: float) -> bytes:
    # The raw stream, because httpx inflates each chunk whole before it can be measured.
    sent = bytearray()
    for chunk in cast(httpx.SyncByteStream, response.stream):
        sent += chunk
        if len(sent) > max_bytes:
            break
        if time.monotonic() > deadline:
            raise TimeoutError
    body = bytes(sent)
    if len(body) <= max_bytes and response.headers.get("Content-Encoding", "").lower() == "gzip":
        try:
            with gzip.open(io.BytesIO(body)) as inflated:
                body = inflated.read(max_bytes + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InvalidResponseError(f"The answer from {response.url.host} is damaged gzip.") from error
    if len(body) > max_bytes:
        raise ResponseTooLargeError(
            f"The answer from {response.url.host} is larger than {max_bytes:,} bytes."
        )
    return body
