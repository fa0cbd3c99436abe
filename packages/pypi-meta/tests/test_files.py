"""The simple API, and downloads."""

import base64
import hashlib
import json
from dataclasses import replace

import httpx
import pytest
from packaging.version import Version

import pypi_meta
from pypi_meta import File, Index, Indexes, download, releases

WHEEL = "my_pkg-1.0-py3-none-any.whl"
JSON = {"Content-Type": "application/vnd.pypi.simple.v1+json"}
BASIC = f"Basic {base64.b64encode(b'me:s@cret').decode()}"


def indexes(server, userinfo=""):
    return Indexes(Index.at(f"{server.url.replace('//', '//' + userinfo)}/simple"))


def authorizations(server):
    return [headers["Authorization"] for _, headers in server.requests]


@pytest.fixture
def wheel(local_index):
    local_index.list_files("my-pkg", {WHEEL: b"content" * 100_000})
    return releases("my-pkg", indexes(local_index, "me:s%40cret@"))[Version("1.0")][0]


def test_releases_are_in_order_and_hold_only_this_package(local_index):
    names = [
        "my_pkg-1.10.tar.gz",
        "My.Pkg-1.9.zip",
        WHEEL,
        "my_pkg-1.0.exe",
        "other-1.0.tar.gz",
        "my_pkg-x.zip",
    ]
    local_index.list_files("my-pkg", dict.fromkeys([*names, "../my_pkg-2.0.tar.gz"], b""))
    found = releases("My_Pkg>=1", indexes(local_index))
    assert {str(version): [file.filename for file in files] for version, files in found.items()} == {
        "1.0": [WHEEL],
        "1.9": ["My.Pkg-1.9.zip"],
        "1.10": ["my_pkg-1.10.tar.gz"],
    }
    assert list(found) == sorted(found)


def test_the_html_form(local_index):
    page = """<base href="/files/"><a href="my_pkg-1.0%2Bcpu.tar.gz#sha256=AB" data-yanked
        data-requires-python="&gt;=3.9">x</a><a>none</a><a href="file:///my_pkg-2.0.tar.gz">local</a>"""
    local_index.serve("/simple/my-pkg/", page.encode(), headers={"Content-Type": "text/html"})
    [[file]] = releases("my-pkg", indexes(local_index)).values()
    assert (file.filename, file.hashes) == ("my_pkg-1.0+cpu.tar.gz", {"sha256": "ab"})
    assert file.url == f"{local_index.url}/files/my_pkg-1.0%2Bcpu.tar.gz"
    assert (file.requires_python, file.is_yanked, file.is_wheel) == (">=3.9", True, False)


@pytest.mark.parametrize("body", ["", "[]", '{"files": 1}', '{"files": [{}]}', "[" * 5000], ids=range(5))
def test_what_is_no_list_of_files(local_index, body):
    local_index.serve("/simple/my-pkg/", body.encode(), headers=JSON)
    with pytest.raises(pypi_meta.InvalidResponseError):
        releases("my-pkg", indexes(local_index))


def test_the_first_index_with_the_package_is_the_only_one(local_index, other_site):
    both = replace(indexes(local_index), extra=(indexes(other_site).default,))
    other_site.list_files("my-pkg", {WHEEL: b""})
    assert releases("my-pkg", both)
    assert local_index.requests == []
    with pytest.raises(pypi_meta.PackageNotFoundError, match="'absent'"):
        releases("absent", both)
    assert len(local_index.requests) == 1


def test_a_download_is_checked_and_shows_progress(wheel, local_index, tmp_path):
    steps = []
    download(wheel, tmp_path / WHEEL, max_bytes=700_000, progress=lambda *step: steps.append(step))
    assert [path.name for path in tmp_path.iterdir()] == [WHEEL]
    assert hashlib.sha256((tmp_path / WHEEL).read_bytes()).hexdigest() == wheel.hashes["sha256"]
    assert len(steps) > 1 and steps[-1] == (700_000, 700_000)
    assert authorizations(local_index) == [BASIC, BASIC]
    assert "cret" not in repr(wheel)


def endless(handler):
    handler.send_response(200)
    handler.end_headers()
    while True:
        handler.wfile.write(b"x" * 65536)


@pytest.mark.parametrize(
    ("route", "error"),
    [
        (lambda handler: handler.reply(200, b"other"), pypi_meta.HashMismatchError),
        (lambda handler: handler.reply(200, b"cut", {"Content-Length": 999}), pypi_meta.UnavailableError),
        (lambda handler: handler.reply(200, b"", {"Content-Length": 10**9}), pypi_meta.ResponseTooLargeError),
        (endless, pypi_meta.ResponseTooLargeError),
        (lambda handler: handler.reply(404), pypi_meta.UnavailableError),
        (lambda handler: handler.reply(401), pypi_meta.UnavailableError),
        (lambda handler: handler.server.closing.wait(), pypi_meta.RequestTimeoutError),
    ],
)
def test_a_failed_download_changes_nothing(wheel, local_index, tmp_path, route, error):
    local_index.routes[f"/files/{WHEEL}"] = route
    (tmp_path / WHEEL).write_text("before")
    timeout = 0.1 if error is pypi_meta.RequestTimeoutError else 30
    with pytest.raises(error) as raised:
        download(wheel, tmp_path / WHEEL, max_bytes=1_000_000, timeout=timeout)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["before"]
    assert "cret" not in str(raised.value)


def test_credentials_stay_with_their_origin_across_redirects(wheel, local_index, other_site, tmp_path):
    local_index.routes["/back"] = local_index.routes[f"/files/{WHEEL}"]
    local_index.serve(f"/files/{WHEEL}", status=302, headers={"Location": f"{other_site.url}/away"})
    other_site.serve("/away", status=302, headers={"Location": f"{local_index.url}/back"})
    download(wheel, tmp_path / WHEEL, max_bytes=1_000_000)
    assert (authorizations(local_index), authorizations(other_site)) == ([BASIC] * 3, [None])


def test_a_file_on_another_site_gets_no_credentials(local_index, other_site, tmp_path):
    page = {"files": [{"filename": WHEEL, "url": f"{other_site.url}/file"}]}
    local_index.serve("/simple/my-pkg/", json.dumps(page).encode(), headers=JSON)
    other_site.serve("/file", b"content")
    [[file]] = releases("my-pkg", indexes(local_index, "me:s%40cret@")).values()
    download(file, tmp_path / WHEEL, max_bytes=100)
    assert authorizations(other_site) == [None]


def test_https_is_never_left_for_http(tmp_path):
    transport = httpx.MockTransport(lambda _: httpx.Response(302, headers={"Location": "http://a.test/file"}))
    with pytest.raises(pypi_meta.InvalidResponseError, match="not followed"):
        download(File("file", "https://a.test/file"), tmp_path / "file", max_bytes=100, transport=transport)
