"""Chooses the official text that stands for a hit. Nothing is highlighted or reworded."""

import re
from collections.abc import Sequence

from docs_index_core._model.truncate import code_blocks
from docs_index_core._reading.reader import qualified_signatures
from docs_index_core._search.lexicon import Term
from docs_index_core._storage.store import StoredEntry

_MAX_PART = 160
_MAX_WEAK_PART = 45
_MAX_ITEM = 450
_MIN_SHARE = 0.7
_MAX_EXAMPLES = 1200
"""Further code blocks are added up to this size."""
_MAX_EXAMPLE = 3000
_REFERENCE_ITEM = re.compile(r" *(?:\||\S+ [`*])")
_IDENTIFIER = re.compile(r"\w+")
_ITEM = re.compile(r"^ *(?:\| |- |\d+\. ).*", re.MULTILINE)


def headline(entry: StoredEntry, anchor: str, item: str | None, *, is_weak: bool) -> str:
    """A signature, and the matching row or item or else the first sentence."""
    limit = _MAX_WEAK_PART if is_weak else _MAX_PART
    member = anchor.rpartition(".")[2]
    signatures = qualified_signatures(entry)
    signature = next((each for each in signatures if member in _IDENTIFIER.findall(each)), None)
    signature = signature or "".join(signatures[:1])
    signature = f"`{_clipped(signature, limit)}`" if signature else ""
    sentence = f"\n{item}" if item else f" {_clipped(entry.summary, limit)}"
    return f"{signature}{sentence}".strip()


def opening(text: str) -> str:
    """For an entry with no sentence to show, such as a bare list: its first line after the heading."""
    lines = (line for line in text.split("\n")[1:] if line.strip() and "```" not in line)
    return _clipped(next(lines, ""), _MAX_PART)


def matching_item(text: str, terms: Sequence[Term], entry: StoredEntry) -> str | None:
    """The table row or list item that holds most of what the query asks beyond the entry's title."""
    for block in reversed(code_blocks(text)):
        text = text[: block.start] + text[block.end :]
    # A list of plain sentences is prose, which the entry's own first sentence sums up better.
    items = [item for item in _ITEM.findall(text) if not entry.summary or _REFERENCE_ITEM.match(item)]
    wanted = [term for term in terms if items and _weight(text, [term]) and not _weight(entry.title, [term])]
    if not wanted:
        return None
    weight, item = max(((_weight(item, wanted), item) for item in items), key=lambda pair: pair[0])
    if weight < _MIN_SHARE * sum(term.rarity for term in wanted):
        return None
    return _clipped(item.strip(), _MAX_ITEM)


def examples(text: str, terms: Sequence[Term]) -> str:
    """The whole code blocks that match best, in their order on the page."""
    blocks = [_unindented(text[block.start : block.end]) for block in code_blocks(text)]
    if not (blocks := [block for block in blocks if len(block) <= _MAX_EXAMPLE]):
        return "The code is too long for a hit: read this entry."
    chosen: list[str] = []
    for block in sorted(blocks, key=lambda block: -_weight(block, terms) - (">>>" in block)):
        if not chosen or sum(map(len, chosen)) + len(block) <= _MAX_EXAMPLES:
            chosen.append(block)
    return "\n\n".join(sorted(chosen, key=blocks.index))


def _weight(text: str, terms: Sequence[Term]) -> float:
    """The rarity of the terms in `text`. Those in its first cell or code span count a little more."""
    lower = text.lower()
    weight = 0.0
    for term in terms:
        position = text.find(term.word[1:]) if term.is_literal else lower.find(_root(term))
        if position >= 0:
            weight += term.rarity * (1 + 1 / (4 + position))
    return weight


def _root(term: Term) -> str:
    """What all forms of a word share: the stem of "copy" is "copi"."""
    return term.stem if term.word.startswith(term.stem) else term.stem[:-1]


def _unindented(block: str) -> str:
    margin = len(block) - len(block.lstrip(" >"))
    return "\n".join(line[margin:] for line in block.split("\n"))


def _clipped(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    text = text[:limit].rpartition(" ")[0] or text[:limit]
    return f"{text}{'`' * (text.count('`') % 2)} …"
