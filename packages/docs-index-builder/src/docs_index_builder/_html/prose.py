"""Finds, among an entry's blocks and its neighbours', the prose that sums it up or explains it."""

import re
from itertools import takewhile

from docs_index_builder._html.blocks import Paragraph
from docs_index_core import CHILD_MARK
from docs_index_core.history import sentences

_MAX_SUMMARY = 200
_LINK = re.compile(r"\[([^\[\]]*)\]\([^\s()]*\)")
_INTRODUCTION = re.compile(r":\**$|\b(?:following|below)\b|^\*\*.*\*\*$")
_FOOTNOTE = re.compile(r"\[\d+\]|\*\*Footnotes")
_CONTINUATION = re.compile(
    r"```|\**(?:For example|Example|Usage)|(?:Added|New|Changed) in |Deprecated since "
)


def summarise(blocks: list[str]) -> str:
    """The first sentence of the first plain paragraph, unless a child comes before it."""
    for block in takewhile(CHILD_MARK.__ne__, blocks):
        if isinstance(block, Paragraph) and not block.startswith("**Source code"):
            text = sentences(_LINK.sub(r"\1", block[: 4 * _MAX_SUMMARY]))[0]
            return text if len(text) <= _MAX_SUMMARY else f"{text[:_MAX_SUMMARY].rpartition(' ')[0]} …"
    return ""


def explanation(name: str, following: list[str], *, ends_section: bool) -> list[str]:
    """Of the blocks between a definition and the next entry, those that explain it."""
    end = next((i for i, block in enumerate(following) if _FOOTNOTE.match(block)), len(following))
    while end and not ends_section and _INTRODUCTION.search(following[end - 1]):
        end -= 1
    blocks = following[:end]
    if not blocks:
        return []
    mention = re.compile(rf"[`.]{re.escape(name.rpartition('.')[2])}[`(]")
    return blocks if _CONTINUATION.match(blocks[0]) or any(map(mention.search, blocks)) else []


def runs_between_children(blocks: list[str]) -> list[list[str]]:
    """The blocks before the first child, then those after each child."""
    runs: list[list[str]] = [[]]
    for block in blocks:
        if block == CHILD_MARK:
            runs.append([])
        else:
            runs[-1].append(block)
    return runs
