from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from docs_index_core import InvalidArgumentError


def anchors(index, query, version=None, **options):
    return [hit.anchor for hit in index.search(query, version, **options).hits]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("kitchen.boil", "kitchen.boil"),
        ("`kitchen.boil()`", "kitchen.boil"),
        ("@kitchen.boil", "kitchen.boil"),
        ("k.boil", "kitchen.boil"),
        ("Oven.preheat", "kitchen.Oven.preheat"),
        ("pre_heat", "kitchen.Oven.preheat"),
        ("kitchen.chopの使い方", "kitchen.chop"),
        ("how do I heat some water for tea?", "kitchen.boil"),
        ("boiled liquids", "kitchen.boil"),
        ("prehaet", "kitchen.Oven.preheat"),
        ("keep leftovers", "storage"),
        (":=", "storage"),
        ("%z", "codes"),
        ("hook", "washing"),
        (
            'Traceback (most recent call last):\n  File "a.py", line 1\n    chop()\nOSError: cold spoilage',
            "storage",
        ),
    ],
)
def test_the_first_hit(index, query, first):
    assert anchors(index, query)[0] == first


def test_a_confident_short_first_hit_is_all_that_reading_gives(index):
    hit = index.search("kitchen.boil").hits[0]
    assert hit.complete
    assert hit.snippet == index.read(hit.slug, hit.anchor).content


def test_a_hit_in_a_long_table_shows_the_matching_row(index):
    assert (
        index.search("%z")
        .hits[0]
        .snippet.endswith("[…]\n\n| Code | Meaning |\n|---|---|\n| […] |\n| `%z` | Defrost |")
    )


def test_every_qualified_name_is_among_the_hits(index):
    found = anchors(
        index, "cold storage of leftovers: kitchen.chop、kitchen.steamとkitchen.Oven", max_results=3
    )
    assert sorted(found) == ["kitchen.Oven", "kitchen.chop", "kitchen.steam"]


def test_a_match_by_name_alone_is_flagged(index):
    assert index.search("kitchen.chop for a birthday party").name_only
    assert not index.search("kitchen.chop into pieces").name_only
    assert not index.search("kitchen.chop").name_only


def test_text_that_is_included_twice_is_one_hit(index):
    assert anchors(index, "washing utensils", max_results=20).count("washing") == 1


def test_a_page_prior_puts_news_behind_the_guide(index):
    assert anchors(index, "cold spoilage", max_results=20)[:2] == ["storage", "cold"]


def test_a_requested_page_is_searched_only_on_request(index):
    assert anchors(index, "whistle") == []
    assert index.search("changelog whistle").hits[0].snippet.endswith("- Mend the whistle.")


def test_all_versions_shows_the_given_version_where_it_has_the_entry(index):
    hits = index.search("cook food without fat", "1.0", all_versions=True, max_results=20).hits
    versions = {hit.anchor: hit.version for hit in hits}
    assert versions.pop("kitchen.steam") == "2.0"
    assert set(versions.values()) == {"1.0"}
    assert "kitchen.steam" not in anchors(index, "cook food without fat", "1.0", max_results=20)


@pytest.mark.parametrize(
    ("kind", "query", "first"),
    [
        ("page", "heat water", "module-kitchen"),
        ("symbol", "warm", "kitchen.Oven.preheat"),
        ("section", "warm", "washing"),
        ("example", "recipe steps", "recipe"),
    ],
)
def test_a_kind_keeps_to_itself(index, kind, query, first):
    hits = index.search(query, kind=kind).hits
    assert hits[0].anchor == first
    assert {hit.kind for hit in hits} == {kind}


def test_an_example_is_a_whole_code_block(index):
    snippet = index.search("recipe", kind="example").hits[0].snippet
    assert snippet.startswith("```python\nstep(0)\n")
    assert snippet.endswith("step(59)\n```")


@pytest.mark.parametrize("query", ["zzyzx qwfp", "zzyzx qwfp vlorp water", "？？？", "garage"])
def test_nonsense_gets_no_hits(index, query):
    assert anchors(index, query) == []


def test_another_project_is_named_as_such(index):
    assert [miss.kind for miss in index.search("garage door").misses] == ["foreign"]


@pytest.mark.parametrize(
    ("query", "options"), [(" ", {}), ("a" * 10_001, {}), ("a", {"kind": "x"}), ("a", {"max_results": 0})]
)
def test_arguments_out_of_range_are_refused(index, query, options):
    with pytest.raises(InvalidArgumentError):
        index.search(query, **options)


SYNTAX = [
    '"',
    "'",
    "*",
    "**",
    "(",
    ")",
    "^",
    ":",
    "-",
    "+",
    "{",
    "}",
    "\0",
    "\\",
    " ",
    "\n",
    "NEAR",
    "OR",
    "NOT",
]
WORDS = ["kitchen", ".", "boil", "_", "changelog", "OSError: ", "no member '", "é", "İ", "語", "\ud800"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(SYNTAX + WORDS) | st.text(max_size=3), max_size=12).map("".join))
@example('text:boil OR "')
def test_no_query_is_syntax_and_every_hit_can_be_read(index, query):
    for hit in index.search(f"water {query}", all_versions=True).hits:
        assert index.read(hit.slug, hit.anchor, hit.version).content


def test_threads_share_an_index(index):
    queries = ["heat water", "%z", "kitchen.Oven", "prehaet"] * 50
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(index.search, queries)) == list(map(index.search, queries))
