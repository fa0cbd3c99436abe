import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docs_index_core import InvalidArgumentError, truncate

FENCE = re.compile(r"^[ >]*`{3,}[a-z]*$", re.MULTILINE)

lines = st.text("ab 語`", max_size=150).filter(lambda line: "```" not in line)
prose = st.lists(lines, min_size=1, max_size=3).map("\n".join)


@st.composite
def code(draw):
    margin, fence = draw(st.sampled_from(["", "  ", "> "])), draw(st.sampled_from(["```", "````"]))
    body = draw(st.lists(lines, min_size=1, max_size=8))
    return "\n".join(margin + line for line in [fence + draw(st.sampled_from(["", "pycon"])), *body, fence])


documents = st.lists(prose | code(), min_size=1, max_size=6).map("\n\n".join)


def pieces(text, max_chars):
    start = 0
    while start is not None:
        piece = truncate(text, max_chars, start)
        assert piece.next_start is None or piece.next_start > start
        yield text[start : piece.next_start], piece.text
        start = piece.next_start


@settings(max_examples=400)
@given(documents, st.integers(40, 400))
def test_pieces_fit_lose_nothing_and_close_their_fences(text, max_chars):
    for covered, piece in pieces(text, max_chars):
        assert len(piece) <= max_chars
        assert len(FENCE.findall(piece)) % 2 == 0
        before, found, after = piece.partition(covered) if covered else ("", "", piece)
        assert found == covered
        assert not FENCE.sub("", before + "\n" + after).strip()


@given(st.text("`\n >a", max_size=80), st.integers(1, 30), st.data())
def test_any_text_and_any_start_make_progress(text, max_chars, data):
    start = data.draw(st.integers(0, len(text)))
    piece = truncate(text, max_chars, start)
    assert piece.next_start is None or 0 < piece.next_start < len(text)
    assert "".join(covered for covered, _ in pieces(text, max_chars)) == text


def test_a_cut_falls_between_blocks():
    assert truncate("one two\n\nthree four five", 20).text == "one two\n\n"


def test_a_heading_stays_with_its_text_and_no_piece_is_blank():
    assert truncate("text\n\n# Title\n\nmore text", 18).text == "text\n\n"
    assert all(piece.strip() for _, piece in pieces("0123456789\n\n" * 3 + "0123456789abcdef", 10))


def test_a_blank_line_in_code_is_not_a_gap_between_blocks():
    assert truncate("text\n\n```\na\n\nb\n```\n\nmore", 15).text == "text\n\n"


def test_an_oversized_code_block_is_closed_and_reopened():
    text = "```python\nfirst = 1\nsecond = 2\n```"
    assert [piece for _, piece in pieces(text, 26)] == [
        "```python\nfirst = 1\n```",
        "```python\nsecond = 2\n```",
    ]


@pytest.mark.parametrize(("max_chars", "start"), [(0, 0), (5, -1), (5, 4)])
def test_arguments_out_of_range_are_refused(max_chars, start):
    with pytest.raises(InvalidArgumentError):
        truncate("abc", max_chars, start)
