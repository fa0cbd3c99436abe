"""The short forms of a hit: its signature and first sentence, or its code. Nothing is reworded."""

import re

from docs_index_core._reading.reader import qualified_signatures
from docs_index_core._search.passages import Keyword, SplitText
from docs_index_core._storage.store import StoredEntry

_MAX_SIGNATURE = 160
_MAX_SENTENCE = 240
_MAX_EXAMPLES = 1200
"""Further code blocks are added up to this size."""
_MAX_EXAMPLE = 3000
_IDENTIFIER = re.compile(r"\w+")
_PARAMETER_END = re.compile(r"\(|, (?=\**\w+[=:,)])")


def signature(entry: StoredEntry, anchor: str) -> str:
    """The one for the name at `anchor`, if there are several. A long one loses its last parameters."""
    member = anchor.rpartition(".")[2]
    signatures = qualified_signatures(entry)
    if not signatures:
        return ""
    text = next((each for each in signatures if member in _IDENTIFIER.findall(each)), signatures[0])
    if len(text) > _MAX_SIGNATURE:
        ends = [found.end() for found in _PARAMETER_END.finditer(text, 0, _MAX_SIGNATURE)]
        text = f"{text[: ends[-1]]}…)" if ends else _clipped(text, _MAX_SIGNATURE)
    return f"`{text}`"


def sentence(entry: StoredEntry) -> str:
    return _clipped(entry.summary, _MAX_SENTENCE)


def opening(text: str) -> str:
    """For an entry with no sentence to show, such as a bare list: its first line after the heading."""
    lines = (line for line in text.split("\n")[1:] if line.strip() and "```" not in line)
    return _clipped(next(lines, ""), _MAX_SENTENCE)


def examples(split: SplitText, wanted: list[Keyword]) -> str:
    """The whole code blocks that match best, in their order on the page."""
    matches = split.scores(wanted)
    scores = {
        _unindented(split.text[block.start : block.end]): matches.get(number, 0.0)
        for number, block in enumerate(split.blocks)
        if block.is_code and block.end - block.start <= _MAX_EXAMPLE
    }
    if not scores:
        return "The code is too long for a hit: read this entry."
    chosen: list[str] = []
    for code in sorted(scores, key=lambda code: (-scores[code], ">>>" not in code)):
        if not chosen or sum(map(len, chosen)) + len(code) <= _MAX_EXAMPLES:
            chosen.append(code)
    return "\n\n".join(code for code in scores if code in chosen)


def _unindented(block: str) -> str:
    margin = len(block) - len(block.lstrip(" >"))
    return "\n".join(line[margin:] for line in block.split("\n"))


def _clipped(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    text = text[:limit].rpartition(" ")[0] or text[:limit]
    return f"{text}{'`' * (text.count('`') % 2)} …"
