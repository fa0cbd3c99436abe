"""Searching guides, whose long sections are answered from by excerpts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docs_index_core import CHILD_MARK, SKIPPED, Docs, Entry, Hints, Index, IndexWriter, Name, Page, Release
from docs_index_core._search.excerpts import _spans

FILLER = "\n\n".join(f"Paragraph {number} says nothing of note. " * 12 for number in range(6))
EXAMPLE = "```python\noven.cool(links='[a](b/c)')\n```"
TABLE = "| Dish | Minutes |\n|---|---|\n" + "\n".join(f"| pie number {n} | {n} |" for n in range(60))


def page(slug, *sections):
    root = Entry(slug, "section", slug, f"# {slug}" + f"\n\n{CHILD_MARK}" * len(sections))
    entries = (
        Entry(title.lower(), "section", title, f"## {title}\n\n{text}", 0, names=names(title))
        for title, text in sections
    )
    return Page(slug, (root, *entries))


def names(title):
    return (Name(title, "std", "setting", title.lower()),) if title.isupper() else ()


def guides(version, advice):
    baking = f"{FILLER}\n\n{advice} See [the door](care#door):\n\n{EXAMPLE}\n\n{FILLER}"
    pages = (
        page("using", ("Baking", baking), ("Times", f"{TABLE}\n| souffle | 25 |")),
        page(
            "care",
            ("Door", "Wipe the glass with vinegar."),
            ("MAX_HEAT", "The hottest that it gets."),
        ),
        page("notes", ("Two", "Removed `descale()`. Changed the glass."), ("One", "Changed the glass.")),
    )
    return Docs(Release(version, version, "Oven"), pages)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    path = tmp_path_factory.mktemp("prose") / "index.db"
    changes = {"notes#two": "2.0", "notes#one": "1.0"}
    with IndexWriter(
        path, Hints(is_prose=True, changes=changes, phrases={"care#door": ["greasy window"]})
    ) as writer:
        writer.add_docs(guides("2.0", "Cool it with the fan."))
        writer.add_docs(guides("1.0", "Cool it with an open window."))
    with Index.open(path) as index:
        yield index


def test_a_task_gets_its_paragraph_with_the_example_and_not_the_whole_section(index):
    (hit, *_) = index.search("cool with the fan", room=700).hits
    assert f"Cool it with the fan. See the door:\n\n{EXAMPLE}" in hit.snippet
    assert hit.snippet.startswith(SKIPPED) and hit.snippet.endswith(SKIPPED)
    assert len(hit.snippet) < 1000


def test_each_release_is_answered_from_its_own_text(index):
    assert "open window" in index.search("cool", "1.0").hits[0].snippet
    assert "open window" not in index.search("cool", "2.0").hits[0].snippet


def test_a_late_row_comes_with_the_head_of_its_table(index):
    snippet = index.search("souffle", room=700).hits[0].snippet
    assert "| Dish | Minutes |\n|---|---|\n| " in snippet and "| souffle | 25 |" in snippet


@pytest.mark.parametrize(
    ("query", "anchor", "status"),
    [
        ("wipe the glass", "door", None),
        ("greasy window", "door", None),
        ("MAX_HEAT", "max_heat", None),
        ("descale was removed", "two", "release notes of 2.0"),
        ("what changed about the glass", "two", "release notes of 2.0"),
        ("what changed about the glass in 1.0", "one", "release notes of 1.0"),
    ],
)
def test_release_notes_come_first_only_for_a_question_about_a_change(index, query, anchor, status):
    hit = index.search(query).hits[0]
    assert (hit.anchor, hit.status) == (anchor, status)


@pytest.mark.parametrize("query", ["zebra quantum llama", "the", "語"])
def test_nonsense_gets_no_hits(index, query):
    assert index.search(query).hits == ()


@given(st.lists(st.sampled_from(["word " * 70, "short", "- item", "| row |", EXAMPLE]), min_size=1))
def test_excerpts_are_in_order_and_lose_no_text(blocks):
    text = "\n\n".join(["# Heading", *blocks])
    assert "\n\n".join(text[start:end] for start, end in _spans(text)) == "\n\n".join(blocks)


def test_a_name_that_is_described_twice_is_never_shown_with_the_others_excerpts(tmp_path):
    name = (Name("oven.bake", "py", "function", "oven.bake"),)
    texts = {"first": "Heats the food.", "second": f"{FILLER}\n\nBrowns the crust."}
    pages = tuple(
        Page(slug, (Entry("oven.bake", "definition", "oven.bake", f"#### `bake()`\n\n{text}", names=name),))
        for slug, text in texts.items()
    )
    with IndexWriter(tmp_path / "index.db", Hints(is_prose=True)) as writer:
        writer.add_docs(Docs(Release("1.0", "1.0", "Oven"), pages))
    with Index.open(tmp_path / "index.db") as index:
        hits = index.search("heats food, browns crust", on_topic=True).hits
        assert [(hit.slug, hit.snippet) for hit in hits] == [("first", "Heats the food.")]
