import gzip
import shutil
import subprocess
import sys

import pytest

from docs_index_builder import BuildError, NotSphinxDocsError, build_index
from docs_index_builder.__main__ import main
from docs_index_core import Index

PAGE = "API\n===\n\n.. function:: spin({})\n\n   Turn the widget.\n"


@pytest.fixture(scope="module")
def old(sphinx_html):
    return sphinx_html({"api": PAGE.format("")}, release="1.0.4")


@pytest.fixture(scope="module")
def new(sphinx_html):
    return sphinx_html({"api": PAGE.format("speed")}, release="2.0.0", builder="dirhtml")


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out" / "index.db"


def visible(output):
    return sorted(path.name for path in output.parent.iterdir() if path.suffix != ".lock")


def test_the_command_indexes_any_project_with_plain_output(old, new, output, capfd):
    assert (
        main(
            [
                "build",
                str(new),
                str(old),
                "--output",
                str(output),
                "--base-url",
                "https://w.example/{version}",
            ]
        )
        == 0
    )
    out, err = capfd.readouterr()
    assert (out, "\x1b" in err, "\r" in err.replace("\r\n", "")) == ("", False, False)
    with Index.open(output) as index:
        assert [release.label for release in index.releases] == ["Widgets 1.0.4", "Widgets 2.0.0"]
        assert index.read("spin", version="1.0").url == "https://w.example/1.0/api.html#spin"
        assert "spin(speed)" in index.read("spin").content
    assert visible(output) == ["index.db"]


def test_the_same_input_gives_the_same_bytes(old, new, output, tmp_path):
    build_index([old, new], output)
    build_index([new, shutil.copytree(old, tmp_path / "elsewhere" / old.name)], tmp_path / "again.db")
    assert (tmp_path / "again.db").read_bytes() == output.read_bytes()


def test_adding_keeps_the_other_versions_without_their_html(old, new, output, tmp_path):
    copy = shutil.copytree(old, tmp_path / old.name)
    build_index([copy], output, add=True)
    shutil.rmtree(copy)
    build_index([new], output, add=True)
    build_index([new], output, add=True)
    build_index([old, new], tmp_path / "whole.db")
    with Index.open(output) as added, Index.open(tmp_path / "whole.db") as whole:
        assert added.versions == ("1.0", "2.0")
        assert added.export("1.0") == whole.export("1.0")
        assert added.search("turn widget", "1.0") == whole.search("turn widget", "1.0")


def test_a_gzipped_page_is_read(old, output, tmp_path):
    page = shutil.copytree(old, tmp_path / "debian") / "api.html"
    page.with_suffix(".html.gz").write_bytes(gzip.compress(page.read_bytes()))
    page.unlink()
    build_index([page.parent], output)
    with Index.open(output) as index:
        assert "Turn the widget" in index.read("api").content


def test_bad_input_is_refused_by_name_and_the_old_index_stays(old, sphinx_html, output, tmp_path):
    build_index([old], output)
    before = output.read_bytes()
    (tmp_path / "notes.txt").write_text("hello")
    (shutil.copytree(old, tmp_path / "garbled") / "objects.inv").write_text("<html>")
    shutil.copytree(old, tmp_path / "hollow", ignore=shutil.ignore_patterns("*.html"))
    for sources, error, words in [
        ([tmp_path / "notes.txt"], NotSphinxDocsError, "notes.txt"),
        ([tmp_path / "garbled"], NotSphinxDocsError, "garbled"),
        ([tmp_path / "hollow"], NotSphinxDocsError, "hollow"),
        ([tmp_path / "absent"], BuildError, "absent"),
        ([old, shutil.copytree(old, tmp_path / "twin")], BuildError, "both version 1.0"),
        ([old, sphinx_html({}, project="Gadgets", release="3.0")], BuildError, "different projects"),
    ]:
        with pytest.raises(error, match=words):
            build_index(sources, output)
        assert output.read_bytes() == before
        assert visible(output) == ["index.db"]


def test_adding_to_a_damaged_index_is_refused(old, output):
    output.parent.mkdir()
    output.write_text("not a database" * 20)
    with pytest.raises(BuildError, match="without --add"):
        build_index([old], output, add=True)


STALLING_BUILD = """
import sys, time
from docs_index_builder import build_index

def report(line):
    if line.startswith("Writing"):
        print("stalled", flush=True)
        time.sleep(60)

build_index([sys.argv[1]], sys.argv[2], report=report)
"""


def test_a_killed_build_leaves_the_old_index_and_the_next_clears_up(old, new, output):
    build_index([old], output)
    with subprocess.Popen(
        [sys.executable, "-c", STALLING_BUILD, new, output], stdout=subprocess.PIPE
    ) as build:
        assert build.stdout.readline().strip() == b"stalled"
        build.kill()
        # The workers share this pipe, so it closes only once they have gone too.
        assert build.stdout.read() == b""
    assert len(visible(output)) > 1
    with Index.open(output) as index:
        assert index.versions == ("1.0",)
    build_index([new], output)
    assert visible(output) == ["index.db"]
