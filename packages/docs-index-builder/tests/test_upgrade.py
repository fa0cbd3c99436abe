"""An index that an older release derived is derived anew, from the text that it holds."""

import gzip
import shutil
from pathlib import Path

import pytest

from docs_index_builder import BuildError, IndexBuild, build_index
from docs_index_core import Docs, Entry, Index, IndexWriter, Page, Release, _writer
from docs_index_core._storage.revision import REVISION

HTML = Path(__file__).parent / "markup" / "sphinx-3.4"
FORMAT_1 = Path(__file__).parents[2] / "docs-index-core" / "tests" / "formats" / "1.db.gz"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "index.db"


def upgrade(path):
    with IndexBuild(path) as build:
        return build.upgrade()


def write_as(revision, path, monkeypatch):
    with monkeypatch.context() as patched, IndexBuild(path) as build:
        patched.setattr(_writer, "REVISION", revision)
        build.write(
            [build.local(HTML)], built_at="2020-01-01", base_url="https://a.example", labels={"a": "b"}
        )


def test_format_1_keeps_all_its_docs(path):
    path.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    with Index.open(path) as index:
        before = index.export()
    assert upgrade(path)
    with Index.open(path) as index:
        assert (index.export(), index.is_outdated, index.verify()) == (before, False, [])


def test_an_upgrade_gives_the_file_that_a_new_build_would(path, monkeypatch):
    write_as(REVISION, path, monkeypatch)
    fresh = path.read_bytes()
    write_as(REVISION - 1, path, monkeypatch)
    assert upgrade(path)
    assert path.read_bytes() == fresh


@pytest.mark.parametrize("revision", [REVISION, REVISION + 1], ids=["same", "newer"])
def test_an_index_that_is_not_older_is_left_alone(path, monkeypatch, revision):
    write_as(revision, path, monkeypatch)
    before = path.read_bytes()
    assert not upgrade(path)
    assert path.read_bytes() == before


def test_damage_is_not_copied_into_a_new_index(path, monkeypatch):
    write_as(REVISION - 1, path, monkeypatch)
    path.write_bytes(path.read_bytes().replace(b"Shut the door", b"Open the door"))
    with pytest.raises(BuildError, match="damaged"):
        upgrade(path)


def test_an_index_that_holds_more_than_docs_is_not_remade_from_them(path, monkeypatch):
    monkeypatch.setattr(_writer, "REVISION", 0)
    with IndexWriter(path) as writer:
        writer.add_docs(
            Docs(Release("1", "1", "Tea"), (Page("tea", (Entry("", "section", "Tea", "# Tea"),)),))
        )
        writer.attach("source", b"import kettle")
    with pytest.raises(BuildError, match="more than docs"):
        upgrade(path)


def test_adding_keeps_the_labels(path, monkeypatch):
    write_as(REVISION, path, monkeypatch)
    build_index([HTML], path, add=True)
    with Index.open(path) as index:
        assert index.labels == {"a": "b"}


def test_a_name_of_a_source_loses_its_control_characters(path, tmp_path):
    folder = tmp_path / "docs\x9b2J\u202e"
    shutil.copytree(HTML, folder)
    lines = []
    assert [release.source for release in build_index([folder], path, report=lines.append)] == ["docs2J"]
    assert all(line.isprintable() for line in lines)
