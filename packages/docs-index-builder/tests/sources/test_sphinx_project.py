import os
import sys

import pytest

from docs_index_builder._errors import NotSphinxDocsError, SourceError
from docs_index_builder._fetch.archive import unpack
from docs_index_builder._fetch.layout import is_sphinx_project
from docs_index_builder._fetch.sphinx import build_sphinx_project

CONF = """
import os, sys
print("noise")
assert sys.stdin.read() == ""
sys.path.insert(0, os.path.abspath("../.."))
extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary"]
"""
INDEX = (
    "Home\n====\n\n.. include:: ../../README.rst\n\n.. autosummary::\n   :toctree: api\n\n   kettle.boil\n"
)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["conf.py"], True),
        (["source/conf.py"], True),
        (["conf.py", "maps/objects.inv", "_templates/page.html"], True),
        (["conf.py", "_build/html/objects.inv", "_build/html/index.html"], False),
        (["index.rst"], False),
    ],
)
def test_a_source_folder_has_conf_py_and_no_built_html(names, expected, tmp_path, write_files):
    assert is_sphinx_project(write_files(tmp_path, dict.fromkeys(names, ""))) is expected
    assert not is_sphinx_project(tmp_path / names[0])


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_project_sees_its_neighbours_and_its_folder_is_not_written(tmp_path, scratch, write_files, capfd):
    files = {
        "README.rst": "A kettle for programs.\n",
        "kettle/__init__.py": "def boil():\n    'Heat the water.'\n",
        "docs/source/conf.py": CONF,
        "docs/source/index.rst": INDEX,
    }
    project = write_files(tmp_path / "project", files)
    before = sorted(project.rglob("*"))
    html = unpack(build_sphinx_project(project / "docs", scratch, lambda _: None), scratch)
    assert "A kettle for programs." in (html / "index.html").read_text(encoding="utf-8")
    assert "Heat the water." in (html / "api/kettle.boil.html").read_text(encoding="utf-8")
    assert sorted(project.rglob("*")) == before
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("conf", "cause"),
    [
        ("extensions = ['no_such_extension']", "no_such_extension"),
        ("html_theme = 'no_such_theme'", "no_such_theme"),
        ("import no_such_module", "no_such_module"),
    ],
)
def test_a_failed_build_gives_the_cause_without_a_traceback(conf, cause, tmp_path, write_files):
    project = write_files(tmp_path / "docs", {"conf.py": conf, "index.rst": "Home\n====\n"})
    with pytest.raises(SourceError, match=f"(?s)Could not build .*docs with Sphinx: .*{cause}") as caught:
        build_sphinx_project(project, project / "scratch", lambda _: None)
    assert "Traceback" not in str(caught.value)
    assert 'File "' not in str(caught.value)


def test_without_sphinx_the_extra_is_named(tmp_path, scratch, write_files, monkeypatch):
    monkeypatch.setitem(sys.modules, "sphinx", None)
    with pytest.raises(SourceError, match=r"docs-index-builder\[sphinx\]"):
        build_sphinx_project(write_files(tmp_path, {"conf.py": ""}), scratch, lambda _: None)


def test_unpack_never_runs_a_source_folder(tmp_path, scratch, write_files):
    with pytest.raises(NotSphinxDocsError, match="source folder with no built HTML"):
        unpack(write_files(tmp_path / "docs", {"conf.py": ""}), scratch)
