"""What differs between two versions of an entry's text, once markup is set aside."""

import difflib
import re

from docs_index_core._model.docs import CHILD_MARK
from docs_index_core._model.markdown import sentences, strip_markup

_MAX_DIFF = 2500
_MAX_UNITS = 1000
"""Matching takes quadratic time at worst, and far fewer fill a diff."""
_LINE_MARKS = re.compile(r"^(?:>(?: |$)|#{2,6} |- |`{3,}.*$|[|-]+$)+")
_SEE_ALSO = re.compile(r"^> \*\*See also:?\*\*.*(?:\n>.*)*", re.MULTILINE)
_LINK_LABEL = re.compile(r"\[([^\[\]\n]+)\]\([^\s()]*\)")
# Sphinx and its themes have changed each of these between releases.
_HOUSE_STYLE = re.compile(r"^(?:New|Added)(?= in version)|\(\)|::?=?|[@\s\"'‘’“”–—|-]+")


def section_diff(old: str, new: str) -> str | None:
    """The sentences and lines that went (`-`) and came (`+`), or `None` if the words are the same."""
    old_blocks, new_blocks = old.split("\n\n"), new.split("\n\n")
    shared = set(old_blocks) & set(new_blocks)
    before, after = (_units(blocks, shared)[:_MAX_UNITS] for blocks in (old_blocks, new_blocks))
    lines: list[str] = []
    keys = [[_HOUSE_STYLE.sub("", unit) for unit in units] for units in (before, after)]
    for tag, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(
        None, keys[0], keys[1]
    ).get_opcodes():
        # The same words may be cut into lines at other places.
        if tag != "equal" and "".join(keys[0][old_start:old_end]) != "".join(keys[1][new_start:new_end]):
            lines += [f"- {unit}" for unit in before[old_start:old_end]]
            lines += [f"+ {unit}" for unit in after[new_start:new_end]]
    return _bounded(lines) if lines else None


def see_also(text: str) -> list[str]:
    """What the entry's "See also" boxes link to."""
    labels = (label for box in _SEE_ALSO.findall(text) for label in _LINK_LABEL.findall(box))
    return list(dict.fromkeys(strip_markup(label).removesuffix("()") for label in labels))


def _units(blocks: list[str], skipped: set[str]) -> list[str]:
    lines = (
        line for block in blocks if block not in skipped for line in block.replace(CHILD_MARK, "").split("\n")
    )
    bare = (_LINE_MARKS.sub("", line.strip()) for line in lines)
    return [strip_markup(sentence) for line in bare if line for sentence in sentences(line)]


def _bounded(lines: list[str]) -> str:
    room = _MAX_DIFF
    for count, line in enumerate(lines):
        room -= len(line) + 1
        if room < 0:
            return "\n".join([*lines[:count], f"… {len(lines) - count} more lines differ"])
    return "\n".join(lines)
