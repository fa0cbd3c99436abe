"""Finding guides, and building an index of them."""

import hashlib
import os
import shutil
from dataclasses import replace

import pytest

from docs_index_builder import GuideSource, IndexBuild, NoDocsError, SourceError, build_index
from docs_index_builder.__main__ import main
from docs_index_core import Docs, Entry, Index, Page, Release

PAGE = "Paying\n======\n\nHand over the voucher.\n"
SDIST = {
    "PKG-INFO": "Name: Shop\nVersion: 2.1.1\n\nName: other",
    "README.md": "# Shop\n\nSells.",
    "shop/__init__.py": "raise SystemExit",
    "docs/source/conf.py": "raise SystemExit",
    "docs/source/topics/pay.txt": PAGE,
}


def test_only_what_helps_a_user_is_a_page(pages):
    kept = ["docs/index.rst", "docs/ref/templates/tags.md", "docs/development/extending.rst", "UPGRADING.md"]
    left_out = [
        *(
            "docs/ja/index.rst",
            "docs/pt_BR/index.rst",
            "README.zh-CN.md",
            "doc.es/index.rst",
            "docs/_build/a.rst",
        ),
        *(
            "docs/development/setup.rst",
            "CONTRIBUTING.md",
            "docs/plugin_list.rst",
            "docs/upcoming_changes/1.rst",
        ),
        *("docs/requirements.txt", "vendor/other/docs/index.rst", ".github/a.md", "docs/node_modules/a/b.md"),
    ]
    found = pages({name: f"The text of {name}." for name in kept + left_out})
    assert sorted(found) == ["UPGRADING", "development/extending", "index", "ref/templates/tags"]


def test_a_folder_of_docs_keeps_its_pages_for_developers(tmp_path):
    (tmp_path / "development").mkdir()
    for name in ("index", "development/setup"):
        (tmp_path / f"{name}.md").write_text(f"# About {name}\n\nRead this.\n")
    with GuideSource.open(tmp_path) as source:
        assert sorted(page.slug for page in source.docs().pages) == ["development/setup", "index"]


def test_a_file_as_windows_saves_it_reads_the_same(pages):
    saved = b"\xef\xbb\xbf" + PAGE.replace("\n", "\r\n").encode()
    assert pages({"docs/a.rst": saved})["a"][0].text == "# Paying\n\nHand over the voucher."


def test_a_suffix_in_capitals_and_spaces_after_front_matter_change_nothing(pages):
    (entry,) = pages({"docs/a.MD": "--- \ntitle: Paying \n--- \nHand it over."})["a"]
    assert entry.text == "# Paying\n\nHand it over."


@pytest.mark.parametrize(
    ("name", "files", "expected"),
    [
        ("x", {"pyproject.toml": '[project]\nname = "shop"\nversion = "3.0"'}, ("shop", "3.0")),
        ("my-shop-v1.2rc1", {"pyproject.toml": "not TOML"}, ("my-shop", "1.2rc1")),
        ("x", {"conf.py": 'project = "Shop"\nrelease = "4.1"'}, ("Shop", "4.1")),
        ("handbook", {}, ("handbook", "latest")),
    ],
)
def test_a_source_says_whose_it_is_unless_the_caller_does(project, name, files, expected):
    folder = project({"pay.rst": PAGE, **files}, name)
    with GuideSource.open(folder) as found, GuideSource.open(folder, "till", "9") as named:
        assert [(each.project, each.version) for each in (found, named)] == [expected, ("till", "9")]


@pytest.mark.parametrize("form", ["gztar", "zip"])
def test_an_archive_gives_its_guides_and_the_hashes_of_its_code(project, tmp_path, form):
    archive = shutil.make_archive(str(tmp_path / "a"), form, tmp_path, project(SDIST).name)
    with GuideSource.open(archive) as source:
        assert source.python_hashes["shop/__init__.py"] == hashlib.sha256(b"raise SystemExit").hexdigest()
        assert [page.slug for page in source.docs().pages] == ["topics/pay", "README"]


def test_the_command_indexes_a_source_distribution_and_passes_over_its_html(project, tmp_path):
    html = {"docs/html/objects.inv": "# Sphinx inventory version 2", "docs/html/index.html": "<p>"}
    archive = shutil.make_archive(str(tmp_path / "a"), "gztar", tmp_path, project(SDIST | html).name)
    assert (
        main(["build", archive, "-o", str(tmp_path / "a.db"), "--base-url", "https://x.test/{version}"]) == 0
    )
    with Index.open(tmp_path / "a.db") as index:
        assert index.verify() == []
        assert index.search("hand over a voucher").hits[0].slug == "topics/pay"
        assert index.read("topics/pay").url == "https://x.test/2.1.1/topics/pay.html"


def test_a_source_with_only_a_readme_has_no_docs(project, tmp_path):
    folder = project({name: SDIST[name] for name in ("PKG-INFO", "README.md")})
    with pytest.raises(NoDocsError, match=r"shop-2\.1\.0 has no guides.*repository"):
        build_index([folder], tmp_path / "a.db")


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_nothing_outside_the_source_is_read(project, tmp_path):
    (secret := tmp_path / "private" / "notes.txt").parent.mkdir()
    secret.write_text("Hidden\n======\n\nclassified")
    targets = ("../../private/notes.txt", secret, "link.txt", "folder/notes.txt")
    folder = project({"docs/a.rst": "".join(f".. include:: {target}\n" for target in targets)})
    (folder / "docs/link.txt").symlink_to(secret)
    (folder / "docs/folder").symlink_to(secret.parent)
    with GuideSource.open(folder) as source:
        (page,) = source.docs().pages
    assert page.entries[0].text.count("is not among the docs' files") == len(targets)


def test_includes_that_multiply_are_refused(project):
    files = {
        f"docs/{level}.inc": f".. include:: {level + 1}.inc\n" * 20 + ".. " + "x" * 2**16
        for level in range(7)
    }
    with (
        GuideSource.open(project({"docs/a.rst": ".. include:: 0.inc", **files})) as source,
        pytest.raises(SourceError, match="over 64 MiB"),
    ):
        source.docs()


def test_control_characters_in_docs_from_elsewhere_are_not_stored(tmp_path):
    root = Entry("a", "section", "Red\x1b", "# Red\x1b[31m\n\n\f", summary="\u202eText")
    child = replace(root, anchor="b", text="Bell\x07", parent=0)
    with IndexBuild(tmp_path / "a.db") as build:
        build.write([], docs=[Docs(Release("1", "1", "shop"), (Page("a", (root, child)),))])
    with Index.open(tmp_path / "a.db") as index:
        assert index.read("a").content == "# Red[31m\n\nBell"
        assert {(entry.title, entry.summary) for entry in index.export().pages[0].entries} == {
            ("Red", "Text")
        }
