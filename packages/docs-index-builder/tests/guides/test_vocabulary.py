"""The phrases for guides' sections, which must outlast changes to the guides."""

import re
from pathlib import Path

import pytest

from docs_index_builder._providers.guides import vocabulary
from docs_index_core import Docs, Entry, Page, Release, package_key

FILES = sorted(Path(vocabulary.__file__).parent.glob("*.tsv"))


@pytest.mark.parametrize(
    ("pages", "place"),
    [
        ({"care": "Cleaning the door", "other": "Cleaning the door"}, "care#here"),
        ({"care": "Cleaning the `Door`"}, "care#here"),
        ({"care": "Bulbs", "upkeep": "Cleaning the door"}, "upkeep#here"),
        ({"upkeep": "Cleaning the door", "other": "Cleaning the door"}, None),
        ({"care": "Bulbs"}, None),
    ],
)
def test_a_heading_is_followed_to_another_page_if_only_one_has_it(monkeypatch, tmp_path, pages, place):
    (tmp_path / "oven.tsv").write_text("[care]\nCleaning the door\tgreasy window; wipe glass\n")
    monkeypatch.setattr(vocabulary, "__file__", str(tmp_path / "__init__.py"))
    made = tuple(Page(slug, (Entry("here", "section", title, ""),)) for slug, title in pages.items())
    phrases = vocabulary.vocabulary(Docs(Release("1", "1", "Oven"), made))
    assert phrases == ({place: ["greasy window", "wipe glass"]} if place else {})


def test_each_file_is_named_for_a_package_and_has_only_pages_and_headings():
    for file in FILES:
        lines = file.read_text("utf-8").splitlines()
        assert file.stem == package_key(file.stem)
        assert [line for line in lines if not re.fullmatch(r"\[\S+\]|[^\t]+\t[^\t]+", line)] == []
