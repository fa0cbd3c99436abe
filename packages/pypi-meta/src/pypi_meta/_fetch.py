"""One GET, bounded in time and size, with credentials only for their own origin."""

import gzip
import io
import os
import ssl
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import dataclass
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
from ._index import Index, origin_of
from ._text import one_line
from ._version import __version__

_MAX_REDIRECTS = 3
_REFUSALS = (401, 403)


@dataclass(frozen=True)
class Get:
    url: str
    indexes: Sequence[Index]
    """Whose credentials may be sent, each to its own origin."""
    timeout: float
    transport: httpx.BaseTransport | None
    accept: str = "application/json"
    encoding: str = "gzip"
    may_leave_origin: bool = False
    """Whether a redirect to another site is followed. Indexes often keep their files on one."""


@dataclass(frozen=True)
class Page:
    url: str
    """Where the redirects ended."""
    content_type: str
    body: bytes


def fetch(get: Get, max_bytes: int) -> Page | None:
    """Return the whole answer within the timeout, or None when the server has nothing there."""
    deadline = time.monotonic() + get.timeout

    def read() -> Page | None:
        with _follow(client, get) as response:
            if response is None:
                return None
            body = _read_body(response, max_bytes, deadline)
            return Page(str(response.url), response.headers.get("Content-Type", ""), body)

    with _client(get) as client:
        return _finish_by(deadline, read)


@contextmanager
def stream(get: Get) -> Iterator[httpx.Response | None]:
    """Like `fetch`, with the body unread. The timeout is for each read."""
    with _client(get) as client, _follow(client, get) as response:
        yield response


def raw_chunks(response: httpx.Response) -> httpx.SyncByteStream:
    """The body as sent, because httpx inflates each chunk whole before it can be measured."""
    return cast(httpx.SyncByteStream, response.stream)


@contextmanager
def _client(get: Get) -> Iterator[httpx.Client]:
    """A client whose failures become this package's errors."""
    headers = {
        "User-Agent": f"pypi-meta/{__version__}",
        "Accept": get.accept,
        "Accept-Encoding": get.encoding,
    }
    try:
        client = httpx.Client(
            headers=headers, timeout=get.timeout, verify=_ssl_context(), transport=get.transport
        )
    except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
        raise InvalidSettingError(
            f"A proxy or certificate variable cannot be used: {one_line(str(error), 200)}"
        ) from error
    host = one_line(origin_of(get.url).host, 100)
    try:
        yield client
    except (TimeoutError, httpx.TimeoutException):
        raise RequestTimeoutError(f"The request to {host} timed out after {get.timeout:g} s.") from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise UnavailableError(f"The request to {host} failed: {one_line(str(error), 200)}.") from error
    finally:
        if get.transport is None:
            client.close()


def _ssl_context() -> ssl.SSLContext:
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return httpx.create_ssl_context()
    # httpx's own bundle lacks what a company adds to the system's store, such as its proxy's certificate.
    # Each request has its own context, because one stalled handshake would block a shared one.
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _finish_by(deadline: float, work: Callable[[], Page | None]) -> Page | None:
    """Wait for `work` on another thread, and raise TimeoutError at the deadline.

    httpx times each read apart, and name resolution not at all, so a slow drip would never time out.
    """
    outcome: Future[Page | None] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    # Unlike an executor's thread, a daemon that is left behind does not hold up the program's exit.
    threading.Thread(target=run, name="pypi-meta", daemon=True).start()
    return outcome.result(deadline - time.monotonic())


@contextmanager
def _follow(client: httpx.Client, get: Get) -> Iterator[httpx.Response | None]:
    # httpx's own redirects would go to any host, and read each body on the way with no limit.
    first = url = httpx.URL(get.url)
    for _ in range(_MAX_REDIRECTS + 1):
        request = client.build_request("GET", url)
        with closing(client.send(request, auth=_credentials(url, get.indexes), stream=True)) as response:
            if response.status_code in (404, 410):
                yield None
                return
            if response.next_request is None:
                _check_status(response)
                yield response
                return
            url = response.next_request.url
        stays = (url.scheme, url.netloc) == (first.scheme, first.netloc)
        if not (stays or (get.may_leave_origin and url.scheme in ("https", request.url.scheme))):
            target = one_line(f"{url.scheme}://{url.netloc.decode()}", 100)
            raise InvalidResponseError(
                f"{first.host} redirects to another site, {target}, which is not followed."
            )
    raise InvalidResponseError(f"{first.host} redirects more than {_MAX_REDIRECTS} times.")


def _credentials(url: httpx.URL, indexes: Sequence[Index]) -> tuple[str, str] | None:
    origin = origin_of(str(url))
    return next((each.credentials for each in indexes if each.credentials and each.origin == origin), None)


def _check_status(response: httpx.Response) -> None:
    host = response.url.host
    if response.status_code == 429:
        header = response.headers.get("Retry-After", "")
        seconds = int(header) if header.isdecimal() and len(header) < 9 else None
        when = "later" if seconds is None else f"in {seconds} s"
        raise RateLimitedError(f"The rate limit of {host} was reached (HTTP 429). Try again {when}.", seconds)
    if response.status_code in _REFUSALS:
        raise UnavailableError(f"{host} answered with HTTP {response.status_code}: check the credentials.")
    if response.status_code != 200:
        raise UnavailableError(f"{host} answered with HTTP {response.status_code}.")


def _read_body(response: httpx.Response, max_bytes: int, deadline: float) -> bytes:
    sent = bytearray()
    for chunk in raw_chunks(response):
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
