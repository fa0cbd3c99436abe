import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docs_index_core import InvalidArgumentError, NotFoundError, VersionNotIndexedError


@pytest.mark.parametrize(
    ("slug", "anchor"),
    [
        ("reference/kitchen", "kitchen.boil"),
        ("reference/kitchen.html", "#kitchen.boil"),
        ("/reference/kitchen#kitchen.boil", None),
        ("api/kitchen", "kitchen.boil"),
        ("https://kitchen.example/fr/2.0/reference/kitchen.html?highlight=x#kitchen.boil", None),
        ("kitchen.example/reference/kitchen.html#kitchen%2Eboil", None),
        ("kitchen.boil", None),
        ("`kitchen.boil()`", ""),
        ("kitchen", "kitchen.boil"),
        ("guide", "kitchen.boil"),
        ("@kitchen.boil", None),
    ],
)
def test_every_spelling_of_a_place_reads_the_same_entry(index, slug, anchor):
    passage = index.read(slug, anchor)
    assert (passage.slug, passage.anchor, passage.version) == ("reference/kitchen", "kitchen.boil", "2.0")
    assert passage.url == "https://kitchen.example/2.0/reference/kitchen.html#kitchen.boil"
    assert passage.content.startswith("#### `kitchen.boil(liquid)`")


def test_a_moved_page_answers_under_its_new_path_in_an_old_release(index):
    assert index.read("reference/kitchen", version="1.0").slug == "api/kitchen"


def test_a_module_gives_its_own_text_and_an_outline(index):
    content = index.read("kitchen").content
    assert "Tools for cooking." in content
    assert "- `kitchen.chop(food)`: Cut *food* into pieces." in content
    assert "boil(soup)" not in content


def test_a_long_section_outlines_its_sections_with_their_anchors_and_sizes(index):
    assert re.search(r"- Dial codes \(#codes, [\d,]+ chars\)", index.read("guide", "guide").content)


def test_a_page_is_all_its_entries_in_order(index):
    content = index.read("reference/kitchen").content
    assert re.findall(r"#### `(?:class )?kitchen\.([\w.]+)", content) == [
        "boil",
        "chop",
        "steam",
        "Oven",
        "Oven.preheat",
    ]


@given(st.integers(100, 3000))
def test_paging_gives_every_word_once(index, max_chars):
    whole = index.read("guide", max_chars=50_000)
    found, start = [], 0
    while start is not None:
        passage = index.read("guide", max_chars=max_chars, start_index=start)
        assert len(passage.content) <= max_chars
        assert passage.content.count("```") % 2 == 0
        assert passage.char_count == len(whole.content)
        found += passage.content.split()
        start = passage.next_start_index
    assert [word for word in found if "```" not in word] == [
        w for w in whole.content.split() if "```" not in w
    ]


@pytest.mark.parametrize(
    ("slug", "anchor", "near"),
    [
        ("giude", None, "guide"),
        ("guide", "storge", "storage"),
        ("reference/kitchen", "chop!", "kitchen.chop"),
    ],
)
def test_an_unknown_place_names_the_nearest(index, slug, anchor, near):
    with pytest.raises(NotFoundError, match=near) as caught:
        index.read(slug, anchor)
    assert near in caught.value.near


@pytest.mark.parametrize(
    ("slug", "anchor"), [("https://other.example/guide.html", None), ("guide", "kitchen")]
)
def test_another_sites_page_or_another_pages_bare_name_is_not_served(index, slug, anchor):
    with pytest.raises(NotFoundError):
        index.read(slug, anchor)


def test_an_unindexed_version_lists_the_indexed_ones(index):
    with pytest.raises(VersionNotIndexedError, match=r"1\.0, 2\.0"):
        index.read("guide", version="3.0")


@pytest.mark.parametrize("start", [-1, 10**6, 2**63])
def test_a_start_out_of_range_gives_the_range(index, start):
    with pytest.raises(InvalidArgumentError, match=r"0 to \d+"):
        index.read("guide", start_index=start)


@given(st.text(st.characters(), max_size=40), st.none() | st.text(max_size=20))
def test_any_address_is_read_or_refused_plainly(index, slug, anchor):
    try:
        assert index.read(slug, anchor).content
    except (NotFoundError, InvalidArgumentError) as error:
        assert str(error)


def test_lookup_gives_the_page_of_an_exact_name(index):
    ((slug, name),) = index.lookup("kitchen.Oven", "1.0")
    assert (slug, name.role) == ("api/kitchen", "class")
    assert index.lookup("kitchen.oven") == ()
