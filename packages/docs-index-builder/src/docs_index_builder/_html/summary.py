"""Finds the sentence that sums an entry up."""

from itertools import takewhile

from docs_index_builder._html.blocks import SIGNATURE_START, Paragraph
from docs_index_builder._text import shortened
from docs_index_core import CHILD_MARK
from docs_index_core.history import sentences, strip_links

_MAX_SUMMARY = 200


def summarise(blocks: list[str]) -> str:
    """The first sentence of the first plain paragraph after the heading, before any other definition."""
    headed = bool(blocks) and blocks[0].startswith("#")
    for block in takewhile(_is_own, blocks[headed:]):
        if isinstance(block, Paragraph) and not block.startswith("**Source code"):
            return shortened(sentences(strip_links(block[: 4 * _MAX_SUMMARY]))[0], _MAX_SUMMARY)
    return ""


def _is_own(block: str) -> bool:
    return block != CHILD_MARK and not block.startswith(SIGNATURE_START)
