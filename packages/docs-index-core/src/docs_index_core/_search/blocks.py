"""Cuts an entry's Markdown into the blocks that a passage is made of."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from docs_index_core._model.truncate import code_blocks
from docs_index_core._search.records import SKIPPED

_PROSE = re.compile(r".++(?:\n(?! *(?:\| |- |\d{1,3}\. )).++)*+")
"""Lines, up to a blank one, a row or an item."""
_ITEM = re.compile(r" *(?:- |\d{1,3}\. )")
_MAX_LEAD_IN = 200
"""A longer paragraph is more than the introduction to a list."""


class Block(NamedTuple):
    """A paragraph, note, list item, table row or code block."""

    start: int
    end: int
    lead_in: int | None
    """The block without which it cannot be understood: a table's head, or what introduces a list or code."""
    is_code: bool
    is_item: bool
    """Whether it is a list item or a table row."""


def split_blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    enclosing: list[tuple[int, int]] = []  # The indent and number of each list item that is open.
    introduction = table_head = None
    for number, (start, end, is_code) in enumerate(_spans(text)):
        block = text[start:end]
        indent = len(block) - len(block.lstrip(" "))
        while enclosing and enclosing[-1][0] >= indent:
            enclosing.pop()
        is_item, is_row = bool(_ITEM.match(block)), block.startswith("|", indent)
        if is_row and table_head is not None:
            lead_in = table_head
        elif is_code and number and text.endswith(":", 0, blocks[-1].end):
            lead_in = number - 1
        elif enclosing:
            lead_in = enclosing[-1][1]
        else:
            lead_in = introduction if is_item else None
        blocks.append(Block(start, end, lead_in, is_code, is_item or is_row))
        table_head = None if not is_row else number if table_head is None else table_head
        if is_item:
            enclosing.append((indent, number))
        elif not enclosing and not is_code:
            introduction = number if block.endswith(":") and len(block) <= _MAX_LEAD_IN else None
    return blocks


def join_blocks(text: str, blocks: list[Block], chosen: Collection[int], first: int) -> str:
    """The chosen blocks as they stand, with a mark wherever any from `first` on are left out."""
    parts: list[str] = []
    expected = first
    for number in sorted(chosen):
        block = blocks[number]
        # A blank line would part a row from its table.
        if number != expected and expected - 1 in chosen and _are_rows(text, blocks, expected - 1, number):
            parts.append(f"\n| {SKIPPED} |\n")
        elif number != expected:
            parts.append(f"\n\n{SKIPPED}\n\n")
        elif number:
            parts.append(text[blocks[number - 1].end : block.start])
        parts.append(text[block.start : block.end])
        expected = number + 1
    if expected < len(blocks):
        parts.append(f"\n\n{SKIPPED}")
    return "".join(parts).strip("\n")


def _are_rows(text: str, blocks: list[Block], earlier: int, later: int) -> bool:
    """Whether both are of one table."""
    head = blocks[later].lead_in
    return (
        head is not None
        and head <= earlier
        and text[blocks[head].start : blocks[head].end].lstrip()[0] == "|"
    )


def _spans(text: str) -> Iterator[tuple[int, int, bool]]:
    position = 0
    for code in [*code_blocks(text), None]:
        for prose in _PROSE.finditer(text, position, code.start if code else len(text)):
            if prose[0].strip(" \n>"):
                yield *prose.span(), False
        if code:
            yield code.start, code.end, True
            position = code.end
