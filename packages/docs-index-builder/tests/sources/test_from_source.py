import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import sphinx

from docs_index_builder._errors import SourceError
from docs_index_builder._fetch.archive import unpack
from docs_index_builder._providers.cpython.sources.from_source import (
    PINS,
    Pin,
    build_cpython_tree,
    build_from_source,
    source_build_problems,
)

pytestmark = pytest.mark.skipif(bool(source_build_problems()), reason="needs git, venv and ensurepip")

TREE = {
    "Doc/conf.py": "project = 'Python'\nversion = '3.13'\n",
    "Doc/index.rst": "Home\n====\n\n.. function:: spam()\n\n.. include:: build/NEWS\n",
    # Only the pin's Sphinx is to be had, and only the constraint keeps blurb from a release that fails.
    "Doc/requirements.txt": "# Tools\nSphinx == 0.1\nblurb\n-c constraints.txt\n",
    "Doc/constraints.txt": "blurb<2\n",
    "Misc/NEWS.d/next.rst": "Spam is faster.\n",
}
BLURB = "import shutil, sys\nshutil.copy('Misc/NEWS.d/next.rst', sys.argv[-1])\n"


def ignore(_line):
    pass


@pytest.fixture(autouse=True)
def wheels(tmp_path, zipped, write_files, monkeypatch):
    """All that pip can install. Its "sphinx" points at the one that these tests run with."""
    packages = {
        "sphinx-1": {"real.pth": str(Path(sphinx.__file__).parent.parent)},
        "blurb-1": {"blurb.py": BLURB},
        "blurb-2": {"blurb.py": "raise SystemExit(1)"},
    }
    for release, files in packages.items():
        name, version = release.split("-")
        metadata = {
            f"{release}.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
            f"{release}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{release}.dist-info/RECORD": "",
        }
        write_files(tmp_path / "wheels", {f"{release}-py3-none-any.whl": zipped(files | metadata)})
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_FIND_LINKS", (tmp_path / "wheels").as_uri())
    monkeypatch.setenv("PYTHON_DOCS_OFFLINE", "1")


@pytest.fixture
def repository(tmp_path, write_files):
    """A repository whose branch has moved on since its tag, and the pin of that tag."""
    folder = write_files(tmp_path / "cpython", TREE)
    env = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")} | {
        "GIT_CONFIG_GLOBAL": os.devnull
    }

    def git(*arguments):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments]
        return subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True, text=True).stdout

    git("init")
    git("add", ".")
    git("commit", "-m", "Release")
    git("tag", "-a", "v3.13.1", "-m", "Release")
    pin = Pin("v3.13.1", git("rev-parse", "HEAD").strip(), ("sphinx==1",))
    write_files(folder, {"Doc/conf.py": "raise SystemExit(1)"})
    git("commit", "-am", "Later work")
    return str(folder), pin


def test_the_pinned_commit_is_built_in_a_disposable_venv(repository, scratch, tmp_path, monkeypatch, capfd):
    url, pin = repository
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "the-users-repository"))
    monkeypatch.setenv("PIP_USER", "1")
    source = build_from_source("3.13", scratch, ignore, repository=url, pins={"3.13": pin})
    page = (unpack(source.path, scratch) / "index.html").read_text(encoding="utf-8")
    assert 'id="spam"' in page
    assert "Spam is faster." in page
    assert source.origin == f"built from source, v3.13.1 ({pin.commit[:12]})"
    assert not list(scratch.rglob("pyvenv.cfg"))
    assert capfd.readouterr() == ("", "")


def test_an_unpacked_release_uses_its_own_news_file(tmp_path, scratch, write_files):
    tree = write_files(tmp_path / "Python-3.13.1", TREE | {"Misc/NEWS": "Eggs are slower.\n"})
    html = build_cpython_tree(tree, ["sphinx==1"], scratch, ignore)
    assert "Eggs are slower." in (html / "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"commit": "0" * 40}, "not the pinned 0{40}. Nothing from it was run"),
        ({"tag": "v9"}, "Could not clone v9 from"),
    ],
)
def test_a_moved_or_missing_tag_is_refused(change, message, repository, scratch):
    url, pin = repository
    with pytest.raises(SourceError, match=message):
        build_from_source("3.13", scratch, ignore, repository=url, pins={"3.13": replace(pin, **change)})
    assert not list(scratch.rglob("pyvenv.cfg"))


def test_offline_refuses_a_remote_repository(scratch, server):
    with pytest.raises(SourceError, match="PYTHON_DOCS_OFFLINE"):
        build_from_source("3.13", scratch, ignore, repository=server.url)
    assert server.requests == []


def test_an_unpinned_version_lists_the_pinned_ones(scratch, tmp_path):
    with pytest.raises(SourceError, match=r"Pinned: 3.10, 3.11, 3.12, 3.13, 3.14, 3.15\."):
        build_from_source("3.9", scratch, ignore, repository=str(tmp_path))


def test_each_pin_is_a_release_of_its_version():
    for version, pin in PINS.items():
        assert pin.tag.startswith(f"v{version}.")
        assert len(bytes.fromhex(pin.commit)) == 20


def test_another_folder_is_no_cpython_tree(tmp_path, scratch):
    with pytest.raises(SourceError, match="is not a CPython source tree"):
        build_cpython_tree(tmp_path, [], scratch, ignore)


@pytest.mark.parametrize(
    ("missing", "fix"), [("git", "install git"), ("venv", "-venv"), ("ensurepip", "-venv")]
)
def test_a_missing_tool_is_named_with_its_fix(missing, fix, scratch, tmp_path, monkeypatch):
    if missing == "git":
        monkeypatch.setattr(shutil, "which", lambda _: None)
    else:
        monkeypatch.setitem(sys.modules, missing, None)
    assert [problem.name for problem in source_build_problems()] == [missing]
    with pytest.raises(SourceError, match=f"{missing}.*{fix}"):
        build_from_source("3.13", scratch, ignore, repository=str(tmp_path))
