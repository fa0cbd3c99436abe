import errno
import socket
import threading
from concurrent.futures import wait
from pathlib import Path

import httpx
import pytest

from docs_index_builder._errors import SourceError
from docs_index_builder._fetch import download
from docs_index_builder._fetch.archive import unpack
from docs_index_builder._fetch.download import Downloader, Patience
from docs_index_builder._providers.cpython.sources.prebuilt import PrebuiltDocs

ARCHIVE = "/3.13/archives/python-3.13-docs-html.zip"


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(download.time, "sleep", taken.append)
    return taken


@pytest.fixture
def prebuilt(server, scratch, tmp_path):
    def make(**options):
        defaults = {
            "docs_url": server.url,
            "releases_url": f"{server.url}/ftp/",
            "installed_folders": lambda _: [tmp_path / "absent", tmp_path / "installed"],
            "use_apt": False,
        }
        return PrebuiltDocs(scratch, options.pop("report", lambda _: None), **defaults | options)

    return make


@pytest.fixture
def archive(zipped, docs_files):
    return lambda version="3.13": zipped(docs_files(version, f"python-{version}-docs-html/"))


def heading(source, scratch):
    return (unpack(source.path, scratch) / "index.html").read_text()


def test_a_recent_version_takes_one_request(prebuilt, server, archive, scratch):
    server.routes[ARCHIVE] = archive()
    source = prebuilt().obtain("3.13")
    assert heading(source, scratch) == "<h1>Python 3.13</h1>"
    assert source.origin == f"official archive {server.url}{ARCHIVE}"
    assert server.requests == [ARCHIVE]


@pytest.mark.parametrize(
    ("version", "link", "served_at"),
    [
        ("3.11", "archives/{name}", "/3.11/archives/{name}"),
        ("3.10", "{url}/moved/{name}", "/moved/{name}"),
        ("3.11", "https://elsewhere.invalid/{name}", "/3.11/archives/{name}"),
        ("3.11", "archives/{name}", "/ftp/3.11.9/{name}"),
        ("3.13", "archives/{name}", "/ftp/3.13.9/{name}"),
    ],
)
def test_the_patch_number_comes_from_the_download_page(version, link, served_at, prebuilt, server, archive):
    name = f"python-{version}.9-docs-html.zip"
    link, served_at = link.format(name=name, url=server.url), served_at.format(name=name)
    page = f'<a href="archives/python-{version}.9-docs-text.zip">Text</a> <a href="{link}">HTML</a>'
    server.routes |= {f"/{version}/download.html": page.encode(), served_at: archive(version)}

    def only_our_server(request):
        assert request.url.port == server.server_port
        with httpx.HTTPTransport() as transport:
            response = transport.handle_request(request)
            return httpx.Response(response.status_code, content=response.read())

    assert prebuilt(transport=httpx.MockTransport(only_our_server)).obtain(version).origin.endswith(served_at)


@pytest.fixture
def faults(archive, zipped):
    whole = archive()
    return {
        "404": 404,
        "503": 503,
        "error page": b"<html>Sign in to the guest network</html>",
        "hang-up": lambda handler: None,
        "half, of a stated length": lambda handler: handler.reply(whole[:200], length=len(whole)),
        "half": whole[:200],
        "other version": archive("3.12"),
        "other zip": zipped({"a.txt": "a"}),
        "redirect loop": lambda handler: handler.reply(b"", 302, Location=ARCHIVE),
    }


@pytest.mark.parametrize(
    ("fault", "reason", "retries"),
    [
        ("404", "HTTP 404", 0),
        ("503", "HTTP 503", 2),
        ("error page", "an error page or an incomplete zip", 0),
        ("hang-up", "broke off", 2),
        ("half, of a stated length", "broke off", 2),
        ("half", "an error page or an incomplete zip", 0),
        ("other version", "holds the docs of 3.12", 0),
        ("other zip", "holds no Python docs", 0),
        ("redirect loop", "redirects", 0),
    ],
)
def test_a_bad_download_is_explained_and_the_next_source_serves(
    fault, reason, retries, faults, prebuilt, server, pauses, scratch, tmp_path, write_files, docs_files
):
    server.routes[ARCHIVE] = faults[fault]
    with pytest.raises(SourceError, match=f"official archive: .*{reason}.*\n  installed docs: none.*\n  apt"):
        prebuilt().obtain("3.13")
    assert len(pauses) == retries
    assert not list(scratch.rglob("*.zip"))

    installed = write_files(tmp_path / "installed", docs_files())
    assert prebuilt().obtain("3.13").path == installed


@pytest.mark.parametrize("fault", ["503", "hang-up", "half, of a stated length"])
def test_a_passing_fault_is_retried(fault, faults, prebuilt, server, archive, scratch):
    server.routes[ARCHIVE] = [faults[fault], faults[fault], archive()]
    assert heading(prebuilt().obtain("3.13"), scratch) == "<h1>Python 3.13</h1>"


def test_a_host_that_keeps_failing_loses_its_retries(prebuilt, pauses):
    docs = prebuilt(transport=httpx.MockTransport(lambda _: httpx.Response(503)))
    for version in ("3.12", "3.13", "3.14"):
        with pytest.raises(SourceError, match="HTTP 503"):
            docs.obtain(version)
    assert len(pauses) == 2


@pytest.mark.parametrize("failure", [httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError])
def test_an_unreachable_host_is_tried_once_in_a_build(failure, prebuilt, pauses):
    attempts = []

    def fail(request):
        attempts.append(request)
        raise failure("no route")

    docs = prebuilt(transport=httpx.MockTransport(fail))
    for minor in range(10, 15):
        with pytest.raises(SourceError, match=r"official archive: cannot reach 127.0.0.1 \(no route\)\n"):
            docs.obtain(f"3.{minor}")
    assert (len(attempts), pauses) == (1, [])


def test_a_refused_connection_is_not_retried(prebuilt, pauses):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(SourceError, match="cannot reach"):
            prebuilt(docs_url=f"http://127.0.0.1:{deaf.getsockname()[1]}").obtain("3.13")
    assert pauses == []


def test_a_host_that_never_answers_is_given_up(tmp_path):
    release = threading.Event()
    transport = httpx.MockTransport(lambda _: release.wait() and httpx.Response(200))
    downloader = Downloader(transport, Patience(first_contact=0.01))
    with pytest.raises(SourceError, match=r"cannot reach docs.invalid \(no answer in 0.01 s\)"):
        downloader.download("https://docs.invalid/a", tmp_path / "a", 100)
    release.set()


def test_a_slow_answer_is_awaited_once_the_handshake_is_done(tmp_path, monkeypatch):
    shaken, release = threading.Event(), threading.Event()

    def scanning_proxy(request):
        request.extensions["trace"]("proxy.start_tls.complete", {})
        shaken.set()
        release.wait()
        return httpx.Response(200, content=b"late")

    def time_runs_out(futures, _seconds):
        shaken.wait()
        outcome = wait(futures, 0)
        release.set()
        return outcome

    monkeypatch.setattr(download, "wait", time_runs_out)
    Downloader(httpx.MockTransport(scanning_proxy)).download("https://docs.invalid/a", tmp_path / "a", 100)
    assert (tmp_path / "a").read_bytes() == b"late"


@pytest.mark.parametrize(
    ("patience", "max_bytes", "reason"),
    [(Patience(), 2**20, "larger than 1 MiB"), (Patience(whole_download=-1), 2**30, "did not finish")],
)
def test_an_endless_body_is_abandoned(patience, max_bytes, reason, tmp_path):
    transport = httpx.MockTransport(lambda _: httpx.Response(200, content=iter(lambda: bytes(4096), None)))
    with pytest.raises(SourceError, match=reason):
        Downloader(transport, patience).download("https://docs.invalid/a", tmp_path / "a", max_bytes)


def test_a_redirect_to_plain_http_is_refused(tmp_path):
    def downgrade(request):
        return httpx.Response(
            302 if request.url.scheme == "https" else 200, headers={"Location": "http://a.invalid"}
        )

    with pytest.raises(SourceError, match="plain HTTP"):
        Downloader(httpx.MockTransport(downgrade)).download("https://docs.invalid/a", tmp_path / "a", 100)


def test_the_proxy_in_the_environment_is_used(prebuilt, server, archive, monkeypatch):
    monkeypatch.delenv("NO_PROXY")
    monkeypatch.setenv("HTTP_PROXY", server.url)
    # A proxy is asked for the whole URL, where the host itself would be asked for the path.
    server.routes[server.url + ARCHIVE] = archive()
    prebuilt().obtain("3.13")
    assert server.requests == [server.url + ARCHIVE]


@pytest.mark.parametrize(
    "setting", [("ALL_PROXY", "gopher://me:secret@127.0.0.1"), ("SSL_CERT_FILE", "no.pem")]
)
def test_unusable_settings_are_a_reason_like_any_other(setting, prebuilt, monkeypatch):
    monkeypatch.setenv(*setting)
    with pytest.raises(SourceError, match="settings in the environment are unusable") as caught:
        prebuilt().obtain("3.13")
    assert "secret" not in str(caught.value)


def test_passwords_stay_out_of_origins_progress_and_errors(prebuilt, server, archive):
    server.routes[ARCHIVE] = archive()
    lines = []
    docs = prebuilt(docs_url=server.url.replace("://", "://me:secret@"), report=lines.append)
    with pytest.raises(SourceError) as caught:
        docs.obtain("3.12")
    assert "secret" not in "".join([docs.obtain("3.13").origin, str(caught.value), *lines])


def test_offline_opens_no_connection_and_installed_docs_still_serve(
    prebuilt, server, monkeypatch, tmp_path, write_files, docs_files
):
    monkeypatch.setenv("PYTHON_DOCS_OFFLINE", "1")
    installed = write_files(tmp_path / "installed", docs_files("3.13"))
    assert prebuilt().obtain("3.13").origin == f"installed docs in {installed}"
    with pytest.raises(SourceError) as caught:
        prebuilt().obtain("3.1")
    assert str(caught.value).splitlines() == [
        "No source has the docs of Python 3.1:",
        "  official archive: PYTHON_DOCS_OFFLINE forbids connections",
        f"  installed docs: {installed} holds 3.13",
        "  apt mirror: PYTHON_DOCS_OFFLINE forbids connections",
    ]
    assert server.requests == []


def test_a_full_disk_ends_the_search(prebuilt, server, archive, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    server.routes[ARCHIVE] = archive()
    monkeypatch.setattr(Path, "open", full)
    with pytest.raises(SourceError, match=r"^Could not save the docs of Python 3.13: the disk .* is full"):
        prebuilt().obtain("3.13")


@pytest.mark.parametrize("version", ["", "3", "3.13.1", "../3.13", "3.13\n", "-o"])
def test_only_a_version_goes_into_urls_and_commands(version, prebuilt, server):
    with pytest.raises(SourceError, match="is not a Python version"):
        prebuilt().obtain(version)
    assert server.requests == []
