"""How a question's wording decides its hits, and which passages they show."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docs_index_core import CHILD_MARK, SKIPPED, Docs, Entry, Hints, Index, IndexWriter, Name, Page, Release
from docs_index_core._model.truncate import code_blocks
from docs_index_core._search.blocks import join_blocks, split_blocks
from docs_index_core._search.languages import glossary_lines, query_languages
from docs_index_core._search.passages import Offer, SplitText, choose_blocks
from docs_index_core._search.translation import translate
from docs_index_core._search.tuning import BlockSignals

HINTS = Hints(
    phrases={
        "lab.freeze": ["convert water to ice"],
        "lab.melt": ["convert ice to water"],
        "lab.tidy": ["remove a directory"],
        "lab.find": ["match a regular expression"],
        "lab.SpillError": ["beaker is full"],
        "guide#overflow": ["beaker is full"],
        "guide#states": ["freeze versus melt"],
    },
    equivalents=[["directory", "folder"], ["regex", "regular expression"]],
    requested_pages={"log": ["changelog"]},
    version_mention=r"Lab \d\.\d",
    version_words=["new"],
    error_line=r"^([\w.]+Error.*)",
)
FILLER = [f"Paragraph {number} rambles on about glassware. " * 8 for number in range(12)]
OPTIONS = """\
- `sep` (`str`): What stands between two samples.
- `separately` (`bool`): Whether each sample gets a tube, sep or no sep.
- `mode` (`str`): How to spin, which is one of:
  - `'slow'`, for cells
  - `'fast'`, for proteins"""
EXAMPLE = "Balance the rotor with a counterweight:\n\n```python\nspin(a, opposite=b)\n```"
PARAMETERS = ", ".join(f"option_{number}=None" for number in range(30))


def definition(name, *blocks, role="function", parameters=""):
    signature = f"{name}({parameters})"
    text = "\n\n".join([f"#### `{signature}`", *blocks])
    return Entry(
        name, "definition", name, text, 0, (signature,), blocks[0], names=(Name(name, "py", role, name),)
    )


def section(anchor, title, *blocks, names=()):
    return Entry(
        anchor, "section", title, "\n\n".join([f"## {title}", *blocks]), 0, summary=blocks[0], names=names
    )


def page(slug, title, *entries):
    text = "\n\n".join([f"# {title}", *[CHILD_MARK] * len(entries)])
    return Page(slug, (Entry("top", "section", title, text), *entries))


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    pages = (
        page(
            "api",
            "Reference",
            definition("lab.freeze", "Make it solid."),
            definition("lab.melt", "Make it liquid."),
            definition("lab.tidy", "Clear the bench."),
            definition("lab.find", "Look for a label."),
            definition("lab.SpillError", "Raised for any mess.", role="exception"),
            definition(
                "lab.spin",
                "Run the centrifuge.",
                *FILLER[:6],
                OPTIONS,
                EXAMPLE,
                *FILLER[6:],
                parameters=PARAMETERS,
            ),
        ),
        page(
            "guide",
            "Bench handbook",
            section("overflow", "Overflow", "Pour some away first."),
            section("states", "States of matter", "To freeze is the reverse of to melt."),
            section(
                "term-sample",
                "sample",
                "What is studied.",
                names=(Name("sample", "std", "term", "term-sample"),),
            ),
        ),
        page(
            "news/2.1", "What is new in Lab 2.1", section("sample-news", "Sample news", "A sample of news.")
        ),
        page(
            "log",
            "Changelog",
            section("newer", "Newer", "- Mend the lid.\n- Oil the hinge."),
            section("older", "Older", "- Mend the hinge.\n- Paint the door."),
        ),
    )
    path = tmp_path_factory.mktemp("lab") / "index.db"
    with IndexWriter(path, HINTS) as writer:
        writer.add_docs(Docs(Release("2.1", "2.1.0", "Lab"), pages))
    with Index.open(path) as index:
        yield index


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("water to ice", "lab.freeze"),
        ("ice to water", "lab.melt"),
        ("get water from ice", "lab.melt"),
        ("water into ice in Lab 2.1", "lab.freeze"),
        ("folder", "lab.tidy"),
        ("regex", "lab.find"),
        ("Regular expressions", "lab.find"),
        ("make it liquid without lab.freeze", "lab.melt"),
        ("lab.SpillError: beaker is full", "overflow"),
        ("lab.SpillError: 'liquid'", "lab.SpillError"),
        ("sample", "term-sample"),
        ("ディレクトリ`find`を削除する", "lab.tidy"),
        ("waterをiceに変換する", "lab.freeze"),
        ("iceをwaterに変換する", "lab.melt"),
        ("tidyの使い方 日本語", "lab.tidy"),
    ],
)
def test_the_first_hit(lab, query, first):
    assert lab.search(query).hits[0].anchor == first


@pytest.mark.parametrize(("query", "slug"), [("news 2.1", "news/2.1"), ("the bench handbook", "guide")])
def test_a_page_is_found_by_its_slug_or_title(lab, query, slug):
    hit = lab.search(query).hits[0]
    assert (hit.slug, hit.kind) == (slug, "page")


def test_a_choice_gives_both_sides_and_their_comparison(lab):
    assert {hit.anchor for hit in lab.search("freeze or melt").hits} == {"lab.freeze", "lab.melt", "states"}


def test_a_member_of_a_foreign_class_gets_no_lookalike(lab):
    result = lab.search("Fridge.freeze")
    assert (result.hits, [miss.kind for miss in result.misses]) == ((), ["foreign"])


def test_the_changelog_puts_first_what_one_item_says(lab):
    older, newer = lab.search("changelog mend hinge").hits[:2]
    assert (older.anchor, newer.anchor) == ("older", "newer")
    assert older.score > newer.score


def test_words_that_the_docs_lack_lower_the_score_and_are_named(lab):
    known, unknown = lab.search("convert water to ice"), lab.search("convert water to ice zorbly")
    assert unknown.hits[0].score < known.hits[0].score
    assert (known.unknown_words, unknown.unknown_words) == ((), ("zorbly",))


@pytest.mark.parametrize(
    ("query", "unknown"),
    [
        ("ディレクトリを削除 檸檬", ("檸檬",)),
        ("как lab.melt", ("как",)),
        ("如何读取文件的每一行", ("如何读取文件的每一行",)),
    ],
)
def test_what_no_glossary_has_is_named(lab, query, unknown):
    assert lab.search(query).unknown_words == unknown


def test_accented_words_are_not_another_language():
    assert translate("naïve café") == ("naïve café", None, (), ())


def test_a_passage_comes_with_its_example_and_marks_the_rest(lab):
    hit = lab.search("spin counterweight").hits[0]
    assert not hit.complete
    assert hit.snippet.endswith(f"Run the centrifuge.\n\n{SKIPPED}\n\n{EXAMPLE}\n\n{SKIPPED}")


def test_short_lower_hits_are_whole_for_a_fact_and_not_for_a_task(lab):
    lower = lab.search("does lab.freeze undo lab.melt").hits[1:]
    assert lower
    assert all(hit.complete and hit.snippet == lab.read(hit.slug, hit.anchor).content for hit in lower)
    assert {hit.complete for hit in lab.search("undo lab.freeze with lab.melt").hits[1:]} == {False}


def test_of_two_blocks_with_the_same_words_the_shorter_is_worth_more():
    split = SplitText(f"## Care\n\n{FILLER[0]}Oil the rotor.\n\nOil the rotor.")
    signals = BlockSignals(lead=0, share=1, detail=1, coverage=1, named=0, first=0, unasked_note=0)
    offer = Offer(split, {1: signals, 2: signals}, is_whole=False, is_spare=False)
    assert choose_blocks([offer], bar=0, room=split.size({1})) == [{2}]
    assert choose_blocks([offer], bar=0, room=split.size({1, 2})) == [{1, 2}]


def test_a_long_signature_loses_whole_parameters(lab):
    assert lab.search("lab.spin").hits[0].snippet.endswith("=None, …)` Run the centrifuge.")


@pytest.mark.parametrize("query", ["spin sep", "what does sep do in lab.spin", "lab.spin(sep=1)"])
def test_a_parameter_gets_its_own_item(lab, query):
    assert OPTIONS.splitlines()[0] in lab.search(query).hits[0].snippet


def test_a_nested_item_comes_with_the_one_around_it(lab):
    lines = lab.search("spin proteins").hits[0].snippet.splitlines()
    assert {OPTIONS.splitlines()[2], OPTIONS.splitlines()[4]} <= set(lines)
    assert OPTIONS.splitlines()[0] not in lines


@pytest.mark.parametrize("language", query_languages()[1:])
def test_a_glossary_has_each_term_once_with_english_for_it(language):
    rows = [line.split("\t") for line in glossary_lines(language)]
    assert len({term for term, _ in rows}) == len(rows)
    assert [term for term, english in rows if not term or not english.isascii()] == []


LINES = [
    "",
    "Text.",
    "Such as:",
    "- item",
    "  - inner:",
    "  more",
    "1. one",
    "| a |",
    "|---|",
    "```",
    "> note",
]


@given(st.lists(st.sampled_from(LINES), max_size=14).map("\n".join), st.data())
def test_blocks_lose_nothing_and_never_part_code(text, data):
    blocks = split_blocks(text)
    assert "".join("".join(text[block.start : block.end] for block in blocks).split()) == "".join(
        text.split()
    )
    assert all(earlier.end <= later.start for earlier, later in pairwise(blocks))
    assert all(block.lead_in is None or block.lead_in < number for number, block in enumerate(blocks))
    assert {(code.start, code.end) for code in code_blocks(text)} <= {block[:2] for block in blocks}
    chosen = {number for number in range(len(blocks)) if data.draw(st.booleans())}
    joined = join_blocks(text, blocks, chosen, 0)
    assert all(text[blocks[number].start : blocks[number].end] in joined for number in chosen)
    assert (SKIPPED in joined) == (len(chosen) < len(blocks))


@given(
    st.lists(
        st.sampled_from(["リスト", "を", "に変換", "16進", "a", "`", "'", "{}", "ｱ", "İ", "я", " "])
        | st.text(max_size=2)
    ).map("".join)
)
def test_any_mix_of_scripts_can_be_searched(lab, text):
    assert all(0 <= hit.score <= 1 for hit in lab.search(f"water {text}").hits)
