"""Cuts Markdown into pieces that lose nothing and that each close every code fence they open."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from docs_index_core._errors import InvalidArgumentError

# A fence may stand inside a block quote or a list item.
_FENCE = re.compile(r"^([ >]*)(`{3,})([^`\n]*)$", re.MULTILINE)
_FENCE_START = re.compile(r"[ >]*```")
_NOT_BREAK = re.compile(r"[^\n]")
_BLOCK_BREAK = re.compile(r"\n\n+")


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    next_start: int | None
    """Where the next piece starts in the whole text, or None after the last."""


@dataclass(frozen=True, slots=True)
class CodeBlock:
    """A fenced block of `text[start:end]`, whose code is `text[code_start:code_end]`."""

    start: int
    code_start: int
    code_end: int
    end: int
    opening: str
    closing: str


def code_blocks(text: str) -> list[CodeBlock]:
    blocks: list[CodeBlock] = []
    opening: re.Match[str] | None = None
    for fence in _FENCE.finditer(text) if "```" in text else ():
        if opening is None:
            opening = fence
        elif fence[1] == opening[1] and len(fence[2]) >= len(opening[2]) and not fence[3].strip():
            blocks.append(
                CodeBlock(
                    opening.start(), opening.end() + 1, fence.start(), fence.end(), opening[0], fence[0]
                )
            )
            opening = None
    return blocks


def truncate(text: str, max_chars: int, start: int = 0) -> Piece:
    """At most `max_chars` characters of `text` from `start` on.

    The cut falls between blocks if it can, else between lines, words or characters. Inside a code
    block, the fence is closed, and the next piece opens it again.
    """
    if max_chars < 1 or not 0 <= start <= len(text):
        raise InvalidArgumentError(f"max_chars must be positive, and start from 0 to {len(text)}.")
    blocks = [block for block in code_blocks(text) if block.end > start and block.start <= start + max_chars]
    head = ""
    if inside := _around(blocks, start):
        if start < inside.code_start:
            start = inside.start
        elif start >= inside.code_end:
            start = inside.end
        else:
            head = f"{inside.opening}\n"
    limit = start + max(max_chars - len(head), 1)
    if len(text) <= limit:
        return Piece(head + text[start:], None)
    cut = _between_blocks(text, start, limit, blocks) or _within_block(text, start, limit, blocks)
    piece = head + text[start:cut]
    if inside := _around(blocks, cut):
        piece += inside.closing if piece.endswith("\n") else f"\n{inside.closing}"
    return Piece(piece, cut if cut < len(text) else None)


def _around(blocks: list[CodeBlock], position: int) -> CodeBlock | None:
    return next((block for block in blocks if block.start < position < block.end), None)


def _between_blocks(text: str, start: int, limit: int, blocks: list[CodeBlock]) -> int | None:
    gaps = [
        gap
        for gap in _BLOCK_BREAK.finditer(text, _first_character(text, start), limit + 2)
        if gap.start() <= limit and not _around(blocks, gap.start())
    ]
    # A heading belongs with what follows it.
    while len(gaps) > 1 and text.startswith("#", gaps[-2].end()):
        gaps.pop()
    return min(gaps[-1].end(), limit) if gaps else None


def _first_character(text: str, start: int) -> int:
    """No piece should be only the line breaks that were left over from the last."""
    found = _NOT_BREAK.search(text, start)
    return found.start() if found else start


def _within_block(text: str, start: int, limit: int, blocks: list[CodeBlock]) -> int:
    if not (block := _around(blocks, limit)):
        floor = max(
            [
                min(_first_character(text, start), limit - 1),
                *(each.end - 1 for each in blocks if each.end <= limit),
            ]
        )
        return _last_break(text, floor, limit)
    if text[start : block.start].strip():
        return block.start
    # Each piece holds some of the code, even where the fences alone use up `max_chars`.
    floor = max(start, block.code_start)
    limit = min(max(limit - len(block.closing) - 1, floor + 1), block.code_end - 2)
    return _last_break(text, floor, limit) if limit > floor else block.end


def _last_break(text: str, floor: int, limit: int) -> int:
    if (line_end := text.rfind("\n", floor, limit)) >= floor:
        return line_end + 1
    cut = text.rfind(" ", floor, limit) + 1 or limit
    # The rest of the line starts the next piece, where it must not pass for a fence.
    while cut > floor + 1 and _FENCE_START.match(text, cut):
        cut -= 1
    return cut


def listed(items: Sequence[str], most: int, separator: str = ", ") -> str:
    """The first `most` items, and how many more there are."""
    shown = separator.join(items[:most])
    return f"{shown} and {len(items) - most} more" if len(items) > most else shown
