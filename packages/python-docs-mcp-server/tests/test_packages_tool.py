"""lookup_package_docs, against a package index on this machine."""

import json
from functools import partial

import httpx
import pytest

import pypi_meta
from python_docs_mcp_server._errors import UserError

PACKAGES = {
    "demo": {
        "summary": "Does\nthings.\x1b",
        "requires_python": ">=3.9",
        "project_urls": {"Docs": "https://demo.test/docs", "Funding": "https://pay.test"},
    },
    "dataclasses": {},
}


@pytest.fixture
def pypi(home, monkeypatch, serving):
    with serving() as server:
        for name, fields in PACKAGES.items():
            info = {"name": name, "version": "1.0", **fields}
            server.files[f"/pypi/{name}/json"] = json.dumps({"info": info}).encode()
        server.files |= {"/pypi/busy/json": 429, "/pypi/broken/json": 500}
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("PYTHON_DOCS_PYPI_URL", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("PYTHON_DOCS_OFFLINE")
        yield server


def test_a_package_needs_one_request_and_no_index(call, indexed, pypi):
    indexed.unlink()
    data, text = call("lookup_package_docs", package="Demo[socks]>=2")
    assert pypi.requests == ["/pypi/demo/json"]
    assert data == {
        "package": "demo",
        "version": "1.0",
        "summary": "Does things.",
        "requires_python": ">=3.9",
        "metadata_source": f"{pypi.url}/pypi/demo/json",
        "trust_boundary": "pypi-declared-metadata",
        "sources": [
            {
                "label": "Docs",
                "url": "https://demo.test/docs",
                "kind": "documentation",
                "declared_by": "project_urls",
            },
            {"label": "PyPI", "url": f"{pypi.url}/project/demo/", "kind": "pypi", "declared_by": "pypi"},
        ],
    }
    assert text.splitlines() == [
        "demo 1.0 (latest), as its author declares it on PyPI; not verified:",
        "Summary: Does things.",
        "Requires Python >=3.9",
        "Docs: https://demo.test/docs",
        f"PyPI: {pypi.url}/project/demo/",
    ]


@pytest.mark.parametrize("name", ["json", "dataclasses", "os.path", "Tkinter", "cProfile"])
def test_a_standard_library_name_points_to_search_docs(call, indexed, pypi, name):
    indexed.unlink()
    data, text = call("lookup_package_docs", package=name)
    assert (pypi.requests, data["sources"], data["note"]) == ([], [], text)
    assert f'search_docs(query="{name}")' in text


@pytest.mark.parametrize("name", ["annotationlib", "compression.zstd", "binhex"])
def test_the_index_knows_modules_that_this_python_may_lack(call, pypi, name):
    assert f'search_docs(query="{name}")' in call("lookup_package_docs", package=name).text
    assert pypi.requests == []


@pytest.mark.parametrize("name", ["typing_extensions", "setuptools", "zip"])
def test_other_names_go_to_pypi(call, pypi, name):
    with pytest.raises(UserError, match="no package named"):
        call("lookup_package_docs", package=name)


def test_a_requirement_reaches_a_backport(call, pypi):
    data, text = call("lookup_package_docs", package="dataclasses>=0")
    assert data["version"] == "1.0"
    assert "also a standard-library name; search_docs" in data["note"]
    assert "declares no documentation" in text


def test_offline_forbids_the_request_but_not_the_note(call, pypi, monkeypatch):
    monkeypatch.setenv("PYTHON_DOCS_OFFLINE", "1")
    with pytest.raises(UserError, match="PYTHON_DOCS_OFFLINE"):
        call("lookup_package_docs", package="demo")
    assert "search_docs" in call("lookup_package_docs", package="json").text
    assert pypi.requests == []


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("missing", "no package named 'missing'. Pass the name that pip installs"),
        ("busy", r"rate limit .* Try again later\.$"),
        ("broken", "HTTP 500. Try again"),
        ("../simple", "is not a package's name"),
    ],
)
def test_each_failure_names_its_cause_and_remedy(call, pypi, name, words):
    with pytest.raises(UserError, match=words):
        call("lookup_package_docs", package=name)


def test_a_time_out_is_its_own_error(call, pypi, monkeypatch):
    def time_out(_):
        raise httpx.ReadTimeout("")

    monkeypatch.setattr(
        pypi_meta, "lookup", partial(pypi_meta.lookup, transport=httpx.MockTransport(time_out))
    )
    with pytest.raises(UserError, match=r"timed out after 10 s\. Try again"):
        call("lookup_package_docs", package="demo")


def test_a_bad_base_url_names_the_variable(call, pypi, monkeypatch):
    monkeypatch.setenv("PYTHON_DOCS_PYPI_URL", "index.test")
    with pytest.raises(UserError, match="PYTHON_DOCS_PYPI_URL"):
        call("lookup_package_docs", package="demo")
