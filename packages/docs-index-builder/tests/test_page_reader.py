"""The HTML reader, on markup that Sphinx gives only through raw HTML, and on broken input."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docs_index_builder import SourceError
from docs_index_builder._html.page import read_page
from docs_index_core import CHILD_MARK


def read(body):
    return read_page("page", f'<meta charset="utf-8"><div role="main">{body}</div>'.encode())


def test_ids_on_the_list_and_on_spans_belong_to_the_definition():
    page = read(
        '<section id="s"><h1>S</h1><dl class="py method" id="bag.add"><span id="box.add"></span>'
        '<dt id="thing.add">thing.add(x)</dt><dd><p>Put x in.</p></dd></dl></section>'
    )
    assert {page.entry_at(anchor).anchor for anchor in ("bag.add", "box.add")} == {"thing.add"}


def test_a_module_id_on_a_version_note_belongs_to_the_section():
    page = read(
        '<section id="s"><h1>S</h1><div class="versionadded" id="module-m">'
        '<p><span class="versionmodified added">Added in version 3.5.</span></p></div></section>'
    )
    assert page.entry_at("module-m").text == "# S\n\nAdded in version 3.5."


@pytest.mark.parametrize(
    "html",
    [
        b"",
        b"<p>No main element</p>",
        b'<head><meta http-equiv="refresh" content="0; url=new.html"></head><main>Moved</main>',
    ],
)
def test_a_redirect_or_a_foreign_page_is_skipped(html):
    assert read_page("page", html) is None


@pytest.mark.parametrize(
    "frame",
    [
        '<div role="main"><nav>Menu</nav><article>{}</article></div>',
        '<div role="main"><div itemprop="articleBody">{}</div></div>',
        '<nav>Menu</nav><div id="content">{}</div>',
    ],
)
def test_each_kind_of_theme_gives_only_the_content(frame):
    page = read_page("page", frame.format('<section id="s"><h1>S</h1><p>Text</p></section>').encode())
    assert [entry.text for entry in page.entries] == ["# S\n\nText"]


def test_control_characters_in_an_old_footnote_are_only_text():
    page = read(
        '<p><a class="footnote-reference" href="#n">1</a></p>'
        '<dl class="footnote"><dt id="n&#1;">1&#2;</dt><dd><p>Note</p></dd></dl>'
    )
    assert page.entries[0].text.endswith("] Note")


def test_a_footnote_that_cites_itself_stays():
    inner = '<section id="s"><p><a class="footnote-reference" href="#n">1</a> again</p></section>'
    assert read(f'<aside class="footnote" id="n">{inner}</aside>').entry_at("s").text.startswith("[1] again")


def definition(name, body="", anchored=True):
    anchor, text = f" id={name}" * anchored, body and f"<p>{body}</p>"
    return f'<dl class="py method"><dt{anchor}>{name}()</dt><dd>{text}</dd></dl>'


def test_a_name_without_a_body_shares_the_next_one_and_never_the_last():
    page = read(
        definition("join")
        + definition("a | b", "Joins.", anchored=False)
        + definition("meet")
        + definition("a ^ b", "Meets.", anchored=False)
        + definition("bare")
        + definition("min_size")
        + definition("max_size", "A size.")
        + definition("first")
        + definition("last")
        + "<p>The two ends.</p>"
    )
    summaries = {entry.anchor: entry.summary for entry in page.entries[1:]}
    assert list(summaries.values()) == [
        "Joins.",
        "Meets.",
        "",
        "A size.",
        "A size.",
        "The two ends.",
        "The two ends.",
    ]
    assert page.entry_at("meet").context == "#### `a ^ b()`\n\nMeets."
    assert page.entry_at("min_size").context == "#### `max_size()`\n\nA size."


def test_nesting_past_the_limit_is_refused_and_below_it_is_read():
    assert "deep" in read("<ul><li>" * 120 + "deep").entries[0].text
    with pytest.raises(SourceError, match="256 elements deep"):
        read("<div>" * 300 + "lost")


TAGS = [
    "section id=a",
    "section id=id1",
    "dl class=py",
    "dl",
    "dt id=b",
    "dt",
    "dd",
    "table",
    "tr",
    "td rowspan=3",
    "ul",
    "li",
]
TAGS += ["pre", "p", "h2", "em", "code", "div class=admonition", "a href=x.html#y", "span id=c", "blockquote"]
trees = st.recursive(
    st.just("WORD "),
    lambda inner: st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag.split()[0]}>",
        st.sampled_from(TAGS),
        st.lists(inner, max_size=4),
    ),
    max_leaves=25,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=500)
@given(trees)
def test_any_markup_gives_a_sound_tree(html):
    entries = read(f"<p>Start</p>{html}").entries
    for position, entry in enumerate(entries):
        children = [child for child in entries if child.parent == position and child.kind != "row"]
        assert entry.text.count(CHILD_MARK) == len(children)
        assert entry.parent is None or entry.parent < position
