"""HTTP downloads that give up quickly on a host out of reach, and retry what may pass."""

import os
import ssl
import threading
import time
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import httpx
import truststore

from docs_index_builder._errors import SourceError
from docs_index_builder._fetch.source import printable

_TRANSIENT_STATUSES = frozenset({408, 429, 500, 502, 503, 504})
_OUT_OF_REACH = (httpx.ConnectError, httpx.TimeoutException, httpx.ProxyError, TimeoutError)


@dataclass(frozen=True)
class Patience:
    """In seconds. The first two are short, because a first launch waits for them before it tries apt."""

    connect: float = 4
    first_contact: float = 8
    stall: float = 30
    whole_download: float = 900
    retry_pauses: tuple[float, ...] = (0.5, 1.5)


class _TransientError(Exception):
    """The same request may work in a moment."""


class Downloader:
    """Remembers how each host behaved, so that one build pays for a dead host once."""

    def __init__(self, transport: httpx.BaseTransport | None = None, patience: Patience = Patience()) -> None:
        self._transport = transport
        self._patience = patience
        self._obstacles: dict[bytes, str | None] = {}
        """For each host that has been asked, why it is out of reach."""
        self._failing: set[bytes] = set()

    def download(self, url: str, target: Path, max_bytes: int) -> None:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL as error:
            raise SourceError(f"{printable(url)} is not a valid URL") from error
        pauses = [] if address.netloc in self._failing else list(self._patience.retry_pauses)
        while True:
            try:
                return self._attempt(address, target, max_bytes)
            except _TransientError as error:
                if not pauses:
                    self._failing.add(address.netloc)
                    raise SourceError(printable(f"{url}: {error}")) from error
                time.sleep(pauses.pop(0))

    def _attempt(self, url: httpx.URL, target: Path, max_bytes: int) -> None:
        try:
            with self._client() as client, closing(self._request(client, url)) as response:
                if response.status_code in _TRANSIENT_STATUSES:
                    raise _TransientError(f"HTTP {response.status_code}")
                if refusal := self._refusal(url, response) or self._save(response, target, max_bytes):
                    raise SourceError(printable(f"{url}: {refusal}"))
        except (httpx.NetworkError, httpx.TimeoutException, httpx.RemoteProtocolError) as error:
            raise _TransientError(f"the download broke off ({_words(error)})") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise SourceError(printable(f"{url}: {_words(error)}")) from error

    def _client(self) -> httpx.Client:
        # httpx reads these two itself. Without them it would trust its own bundle and not the system's.
        has_own_roots = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")
        try:
            return httpx.Client(
                transport=self._transport,
                verify=True if has_own_roots else truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
                timeout=httpx.Timeout(self._patience.stall, connect=self._patience.connect),
                follow_redirects=True,
                headers={"User-Agent": "docs-index-builder"},
            )
        except (ImportError, ValueError, OSError, httpx.InvalidURL) as error:
            raise SourceError(
                printable(f"the proxy or certificate settings in the environment are unusable ({error})")
            ) from error

    def _request(self, client: httpx.Client, url: httpx.URL) -> httpx.Response:
        request = client.build_request("GET", url)
        if url.netloc not in self._obstacles:
            try:
                response = _send_within(client, request, self._patience.first_contact)
            except _OUT_OF_REACH as error:
                self._obstacles[url.netloc] = printable(f"cannot reach {url.host} ({_words(error)})")
            else:
                self._obstacles[url.netloc] = None
                return response
        if obstacle := self._obstacles[url.netloc]:
            raise SourceError(obstacle)
        return client.send(request, stream=True)

    @staticmethod
    def _refusal(url: httpx.URL, response: httpx.Response) -> str | None:
        if response.status_code != httpx.codes.OK:
            return f"HTTP {response.status_code}"
        if url.scheme == "https" and any(r.url.scheme != "https" for r in (*response.history, response)):
            return "it redirects to plain HTTP"
        return None

    def _save(self, response: httpx.Response, target: Path, max_bytes: int) -> str | None:
        """Returns why the body was abandoned, if it was."""
        deadline = time.monotonic() + self._patience.whole_download
        with target.open("wb") as file:
            for chunk in response.iter_bytes():
                if file.tell() + len(chunk) > max_bytes:
                    return f"it is larger than {max_bytes / 2**20:g} MiB"
                if time.monotonic() > deadline:
                    return f"it did not finish in {self._patience.whole_download:g} s"
                file.write(chunk)
        return None


def _send_within(client: httpx.Client, request: httpx.Request, seconds: float) -> httpx.Response:
    """Send a request, unless the host cannot be reached in `seconds` all told.

    httpx's time-outs leave name resolution unbounded, and start again for each address of a host.
    """
    answer: Future[httpx.Response] = Future()
    steps: list[str] = []
    request.extensions["trace"] = lambda step, _: steps.append(step)

    def send() -> None:
        try:
            answer.set_result(client.send(request, stream=True))
        except Exception as error:
            answer.set_exception(error)

    # Not an executor, whose threads would hold up the end of the process.
    threading.Thread(target=send, daemon=True).start()
    # After a handshake the host is there, and a proxy that scans a file before passing it on needs longer.
    if wait([answer], seconds).done or any(step.endswith(".start_tls.complete") for step in steps):
        return answer.result()
    answer.add_done_callback(lambda late: late.exception() or late.result().close())
    raise TimeoutError(f"no answer in {seconds:g} s")


def _words(error: Exception) -> str:
    return str(error) or type(error).__name__
