"""How a reply is shared between a package's API and its guides."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docs_index_core import SKIPPED, Hit
from python_docs_mcp_server._search import Answer, Question, shortened
from python_docs_mcp_server._search.guides import leads_of, shared

EXAMPLE = "```python\nkiln.fire(pots)\n```"
QUESTION = "how can I make my pots hard enough to hold water"


def answer(**scores):
    hits = (Hit("page", name, name, "section", "1", score, name) for name, score in scores.items())
    return Answer(tuple(hits))


@pytest.mark.parametrize(
    ("query", "api", "guides", "anchors"),
    [
        (QUESTION, {"fire": 0.7, "cool": 0.2}, {"firing": 0.9}, "fire firing"),
        (QUESTION, {"fire": 0.3}, {"firing": 0.9}, "firing"),
        (QUESTION, {"fire": 0.5}, {"firing": 0.9}, "firing fire"),
        ("harden pots", {"fire": 0.3}, {"firing": 0.9}, "fire firing"),
        ("MAX_HEAT", {"fire": 0.7}, {"max_heat": 1.0}, "max_heat fire"),
        ("bake was removed", {"fire": 0.5}, {"removals": 0.4}, "removals"),
        (QUESTION, {"fire": 0.7}, {"fire": 0.4, "firing": 0.3}, "fire firing"),
        (QUESTION, dict.fromkeys("abcde", 0.4), {"x": 0.2, "y": 0.1}, "a b c x y"),
        (QUESTION, {"fire": 0.1, "cool": 0.1}, {}, "fire cool"),
    ],
)
def test_an_entry_is_shown_if_it_is_about_as_likely_as_the_guides(query, api, guides, anchors):
    found = shared(answer(**api), answer(**guides), Question(query, "auto", 5, None)).found
    assert [hit.anchor for hit in found] == anchors.split()


def test_the_first_entries_lead_the_search_of_the_guides():
    hits = answer(**{"kiln.fire": 0.6, "kiln.Kiln.fire": 0.3, "kiln.cool": 0.2, "kiln.glaze": 0.1}).found
    assert leads_of(hits) == {"fire": 0.6, "cool": 0.2}


@given(st.integers(0, 30), st.integers(0, 30), st.integers(100, 600))
def test_a_cut_snippet_keeps_its_example(before, after, room):
    text = "\n\n".join(["Start.", *["Some words about it."] * before, EXAMPLE, *["More words."] * after])
    cut = shortened(Hit("page", "a", "a", "symbol", "1", 1, text, complete=True), room)
    assert cut.snippet.startswith("Start.") and EXAMPLE in cut.snippet
    assert cut.snippet == text if cut.complete else len(cut.snippet) <= room + 4 * len(SKIPPED)


def test_sections_of_several_pages_may_share_an_anchor():
    hits = tuple(Hit(slug, "usage", "Usage", "section", "1", 0.4, slug) for slug in ("firing", "glazing"))
    assert shared(Answer(), Answer(hits), Question(QUESTION, "auto", 5, None)).found == hits
