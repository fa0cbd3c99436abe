"""Tests on real docs. PYTHON_DOCS_CORPUS names a folder of HTML archives for 3.11, 3.13, 3.14 and 3.15."""

import os
from pathlib import Path

import pytest

from docs_index_builder import build_index
from docs_index_core import Index
from python_docs_mcp_server._client import Client
from python_docs_mcp_server._docsets import Cache
from python_docs_mcp_server._mcp.tools import TOOLS
from python_docs_mcp_server._session import Session


@pytest.fixture(scope="session")
def archives():
    if not (folder := os.environ.get("PYTHON_DOCS_CORPUS")):
        pytest.skip("PYTHON_DOCS_CORPUS is not set")
    found = sorted(Path(folder).glob("python-3.1[1345][.-]*docs-html.*"))
    assert found, f"{folder} holds no docs archives"
    return found


@pytest.fixture(scope="session")
def corpus_path(archives, tmp_path_factory):
    """PYTHON_DOCS_CORPUS_INDEX may name an `index.db` of the same archives, to spare the build."""
    if built := os.environ.get("PYTHON_DOCS_CORPUS_INDEX"):
        return Path(built)
    path = tmp_path_factory.mktemp("corpus") / "index.db"
    build_index(archives, path)
    return path


@pytest.fixture(scope="session")
def corpus(corpus_path):
    with Index.open(corpus_path) as index:
        yield index


@pytest.fixture(scope="session")
def ask(corpus_path, tmp_path_factory):
    """Calls a tool on the real docs, and returns its `Reply`."""
    cache, no_project = Cache(corpus_path.parent), tmp_path_factory.mktemp("empty")

    def call_tool(name, folder=None, **arguments):
        with Session(cache, Client(folder or no_project)) as session:
            return TOOLS[name].read(arguments).run(session)

    yield call_tool
    cache.close()
