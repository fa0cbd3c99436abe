"""Each way that projects keep their release notes."""

import pytest

from docs_index_builder import GuideSource, IndexBuild, build_index
from docs_index_builder._notes.releases import release_notes
from docs_index_core import Index
from docs_index_core.history import kind_of_change

CHANGE = ".. changelog::\n   :version: {}\n\n   .. change::\n      :tags: bug\n\n      Text.\n\n"
FORMS = {
    "CHANGELOG.md": "# Log\n\n## Next\n\nx\n\n## [v2.1.0](https://x.test) - 2020\n\nx\n\n## 2.0b1\n\nx",
    "CHANGES.rst": "3.0\n---\n\nx\n\nVersion 2.1.0\n-------------\n\nx\n\nRelease 2.0b1\n---\n\nx",
    "NEWS": "= 2.1.0 (20200102)\n\n* x\n\n2.0b1 (2019-01-01)\n\n* x",
    "docs/versionhistory.rst": "History\n=======\n\n**2.1.0**\n\n- x\n\n**2.0b1**\n\n- x",
    "docs/changelog/changelog_21.rst": f"2.1\n===\n\n{CHANGE.format('2.1.0')}{CHANGE.format('2.0b1')}",
    "README.md": "# Shop\n\n## 1.5 times faster\n\nx\n\n## Changes\n\n### 2.1.0\n\nx\n\n### 2.0b1\n\nx",
}


@pytest.mark.parametrize("name", FORMS)
def test_each_release_that_is_out_is_found(project, name):
    with GuideSource.open(project({"PKG-INFO": "Name: shop", name: FORMS[name]})) as source:
        assert [note.release for note in release_notes(source.docs())] == ["2.1.0", "2.0b1"]


def test_a_releases_pages_give_its_sections_with_their_kinds_also_after_a_copy(project, tmp_path):
    headings = ["## Backwards incompatible changes", "### New default for the tax", "### Python 3.9"]
    headings += ["## Features deprecated in 2.1", "### Remove the till", "## Bug fixes", "## Contributors"]
    files = {
        "docs/releases/2.1.md": "# Shop 2.1 release notes\n\n"
        + "".join(f"{each}\n\nx\n\n" for each in headings),
        "docs/api_changes/2.1.0.md": "# API\n\n## Removals\n\nx",
        "docs/migrations.md": "# Migrations\n\n## 2.1\n\nx",
    }
    build_index([project(files)], tmp_path / "a.db")
    with Index.open(tmp_path / "a.db") as index, IndexBuild(tmp_path / "b.db") as build:
        build.write([], docs=[index.export()])
    with Index.open(tmp_path / "b.db") as index:
        assert index.whats_new_releases() == ["2.1.0"]
        sections = list(index.whats_new("2.1").sections)
    assert sorted((each.slug, each.kind) for each in sections) == [
        ("api_changes/2.1.0", "removal"),
        *[("releases/2.1", "deprecation")] * 2,
        ("releases/2.1", "fix"),
        *[("releases/2.1", "removal")] * 3,
    ]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Expired deprecations", "removal"),
        ("Features removed in 2.0", "removal"),
        ("New deprecations", "deprecation"),
        ("`pay` is deprecated and will be removed.", "deprecation"),
        ("Fixed a crash when an item is removed.", "fix"),
        ("Added `Cart.remove`.", "new_feature"),
        ("`remove` takes a count.", "other"),
    ],
)
def test_the_first_telling_word_gives_the_kind(text, kind):
    assert kind_of_change(text) == kind
