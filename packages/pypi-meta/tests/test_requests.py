"""What is asked, and what each kind of answer comes to."""

import base64
import gzip
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from packageurl.contrib.purl2url import get_repo_url

import pypi_meta
from pypi_meta import lookup

METADATA = b'{"info": {"name": "demo", "version": "1.0"}}'
GZIP = {"Content-Encoding": "gzip"}


@pytest.mark.parametrize(
    "requirement",
    ["my-pkg", " My_Pkg\n", "my.pkg[socks]>=2", "my-pkg (==1.0) ; os_name == 'nt'", "my-pkg @ file:///x.whl"],
)
def test_one_request_for_the_normalised_name(local_index, requirement):
    local_index.publish("my-pkg")
    package = lookup(requirement, base_url=local_index.url + "/")
    [(path, headers)] = local_index.requests
    assert package.metadata_url == local_index.url + path == f"{local_index.url}/pypi/my-pkg/json"
    assert headers["User-Agent"] == f"pypi-meta/{pypi_meta.__version__}"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "..",
        "../simple",
        "a/b",
        "a?b",
        "a#b",
        "a b",
        "-e",
        "a_",
        "é",
        "a\nb",
        "a\0",
        "a" * 301,
        "a;" + "(" * 298,
    ],
)
def test_a_bad_name_sends_nothing(local_index, text):
    with pytest.raises(pypi_meta.InvalidNameError):
        lookup(text, base_url=local_index.url)
    assert local_index.requests == []


@pytest.mark.parametrize(
    "options",
    [
        *(
            {"base_url": url}
            for url in ("", "example.com", "file:///x", "http://", "http://h:x", "http://h/?a")
        ),
        *({"timeout": seconds} for seconds in (0, float("inf"), float("nan"))),
        {"base_url": "http://h:99999"},
        {"max_bytes": 0},
    ],
)
def test_a_bad_option_sends_nothing(options):
    with pytest.raises(pypi_meta.InvalidSettingError):
        lookup("demo", transport=httpx.MockTransport(lambda _: pytest.fail("sent")), **options)


def test_a_bad_proxy_variable_is_named(local_index, monkeypatch):
    monkeypatch.setenv("http_proxy", "gopher://127.0.0.1")
    with pytest.raises(pypi_meta.InvalidSettingError, match="proxy"):
        lookup("demo", base_url=local_index.url)


def test_the_default_index_is_pypi():
    package = lookup("demo", transport=httpx.MockTransport(lambda _: httpx.Response(200, content=METADATA)))
    page = get_repo_url("pkg:pypi/demo")
    assert package.sources[-1].url == page
    assert package.metadata_url == page.replace("/project/demo/", "/pypi/demo/json")


def test_credentials_are_sent_and_never_shown(local_index):
    local_index.routes["/team/pypi/demo/json"] = lambda handler: handler.reply(200, METADATA)
    package = lookup("demo", base_url=local_index.url.replace("//", "//me:s%40cret@") + "/team")
    assert local_index.requests[0][1]["Authorization"] == "Basic " + base64.b64encode(b"me:s@cret").decode()
    assert "cret" not in repr(package)


@pytest.mark.parametrize(
    ("status", "body", "headers", "error", "words"),
    [
        (404, b"", {}, "PackageNotFoundError", "no package named 'demo'"),
        (429, b"", {}, "RateLimitedError", "Try again later"),
        (429, b"", {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, "RateLimitedError", "Try again later"),
        (403, b"", {}, "UnavailableError", "HTTP 403"),
        (503, METADATA, {}, "UnavailableError", "HTTP 503"),
        (200, METADATA, {"Content-Length": 999}, "UnavailableError", "failed"),
        (200, b"<html>Sign in</html>", {}, "InvalidResponseError", "Invalid JSON"),
        (200, b"[" * 999, {}, "InvalidResponseError", "Invalid JSON"),
        (200, b'{"info": {"name": "demo"}}', {}, "InvalidResponseError", "info.version"),
        (200, METADATA, GZIP, "InvalidResponseError", "damaged gzip"),
        (200, gzip.compress(METADATA, mtime=0)[:-9], GZIP, "InvalidResponseError", "damaged gzip"),
        (200, b" " * 1000 + METADATA, {}, "ResponseTooLargeError", "1,000 bytes"),
        (301, b"", {"Location": "/pypi/demo/json"}, "InvalidResponseError", "more than 3 times"),
    ],
    ids=lambda value: "body" if isinstance(value, bytes) else None,
)
def test_each_failure_has_its_own_error(local_index, status, body, headers, error, words):
    local_index.answer("demo", status, body, headers)
    with pytest.raises(pypi_meta.PyPIMetaError, match=words) as caught:
        lookup("demo", base_url=local_index.url, max_bytes=1000)
    assert type(caught.value).__name__ == error


def test_a_rate_limit_says_how_long_to_wait(local_index):
    local_index.answer("demo", 429, headers={"Retry-After": "30"})
    with pytest.raises(pypi_meta.RateLimitedError, match="in 30 s") as caught:
        lookup("demo", base_url=local_index.url)
    assert caught.value.retry_after == 30


def test_a_redirect_within_the_index_is_followed(local_index):
    local_index.answer("demo", 301, headers={"Location": "/pypi/Demo/json"})
    local_index.publish("Demo")
    assert lookup("demo", base_url=local_index.url).name == "Demo"


@pytest.mark.parametrize("target", ["https://other.test/", "http://index.test/", "https://index.test:8443/"])
def test_a_redirect_to_another_site_is_not_followed(target):
    asked = []

    def redirect(request):
        asked.append(request.url)
        return httpx.Response(302, headers={"Location": target})

    with pytest.raises(pypi_meta.InvalidResponseError, match="another site"):
        lookup("demo", base_url="https://index.test", transport=httpx.MockTransport(redirect))
    assert asked == ["https://index.test/pypi/demo/json"]


def test_an_answer_of_exactly_the_limit_is_read(local_index):
    local_index.answer("demo", 200, gzip.compress(METADATA.ljust(1000)), GZIP)
    assert lookup("demo", base_url=local_index.url, max_bytes=1000).version == "1.0"


def test_a_compression_bomb_is_refused_without_being_inflated(local_index):
    local_index.answer("demo", 200, gzip.compress(b" " * 30_000_000), GZIP)
    tracemalloc.start()
    try:
        with pytest.raises(pypi_meta.ResponseTooLargeError):
            lookup("demo", base_url=local_index.url, max_bytes=100_000)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("start", "drip"),
    [(b"", b""), (b"HTTP/1.0 200 OK\r\nX-Slow: ", b"x"), (b"HTTP/1.0 200 OK\r\n\r\n", b" ")],
    ids=["silence", "headers", "body"],
)
def test_the_time_out_bounds_an_answer_that_never_ends(local_index, start, drip):
    def never_end(handler):
        handler.wfile.write(start)
        while not local_index.closing.wait(0.01):
            handler.wfile.write(drip)

    local_index.routes["/pypi/demo/json"] = never_end
    with pytest.raises(pypi_meta.RequestTimeoutError, match=r"timed out after 0\.2 s"):
        lookup("demo", base_url=local_index.url, timeout=0.2)


@pytest.mark.parametrize("share_transport", [False, True])
def test_threads_get_their_own_answers(local_index, share_transport):
    names = [f"package-{number}" for number in range(24)]
    for name in names:
        local_index.publish(name)
    with httpx.HTTPTransport() as transport, ThreadPoolExecutor(8) as pool:
        options = {"base_url": local_index.url, "transport": transport if share_transport else None}
        assert list(pool.map(lambda name: lookup(name, **options).name, names)) == names
