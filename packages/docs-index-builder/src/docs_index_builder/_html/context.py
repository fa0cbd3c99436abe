"""Gives each definition the text around it that it needs, though its section owns that text."""

import re
from difflib import SequenceMatcher
from itertools import dropwhile, takewhile
from typing import NamedTuple

from docs_index_builder._html.blocks import SIGNATURE_START, Paragraph, signature_block
from docs_index_builder._html.parsed import ParsedEntry
from docs_index_builder._html.summary import summarise
from docs_index_core import CHILD_MARK

_INTRODUCTION = re.compile(r":\**$|\b(?:following|below)\b|^\*\*.*\*\*$")
_FOOTNOTE = re.compile(r"\[\d+\]|\*\*Footnotes")
_SEVERAL = re.compile(r"\b(?:these|both|respectively)\b", re.IGNORECASE)
_ALIKE = 0.7
_CITATION = re.compile(r"\[\d+\]")
_CONTINUATION = re.compile(
    r"```|\**(?:For example|Example|Usage)|(?:Added|New|Changed) in |Deprecated since "
)


class _Shared(NamedTuple):
    blocks: list[str]
    summary: str
    owner: str = ""
    """The anchor of the definition whose body this is, if any."""


_NOTHING = _Shared([], "")


def share_context(blocks: list[str], children: list[ParsedEntry]) -> None:
    """`blocks` are the parent's, with a mark for each of `children`."""
    runs = _runs_between_children(blocks)
    leads = _leads(runs)
    shared = _NOTHING
    # Backwards, since names without a body are stacked on the one body, or the prose, that follows them.
    for number, child in reversed(list(enumerate(children))):
        if child.kind != "definition":
            shared = _NOTHING
            continue
        following = list(takewhile(lambda block: not _FOOTNOTE.match(block), runs[number + 1]))
        is_last = number + 1 == len(children) or children[number + 1].kind == "section"
        context = _explanation(child.anchor, following, ends_section=is_last)
        if child.text != signature_block(list(child.signatures)):
            shared = _Shared([child.text.replace(f"\n\n{CHILD_MARK}", "")], child.summary, child.anchor)
        else:
            if runs[number + 1]:
                prose = context or _first_prose(following)
                shared = _Shared(prose, summarise(prose))
            if not shared.blocks or (shared.owner and not _covers(shared, child.anchor, bool(leads[number]))):
                # Only the paragraph above explains such a name (builtins/exceptions#IOError).
                shared = _Shared(leads[number], summarise(leads[number]))
            context, child.summary = shared.blocks, shared.summary
        child.context = "\n\n".join(context)


def add_cited_footnotes(entries: list[ParsedEntry]) -> None:
    """A footnote stands in the entry that owns the citing text, so borrowers of that text need a copy."""
    for entry in entries:
        if entry.parent is not None and (cited := set(_CITATION.findall(entry.context))):
            blocks = entries[entry.parent].text.split("\n\n")
            entry.context += "".join(f"\n\n{block}" for block in blocks if block.partition(" ")[0] in cited)


def _first_prose(following: list[str]) -> list[str]:
    if following and not _is_body(following[0]):
        # An operator's form, which has no anchor, holds the body (builtins/stdtypes#set.union).
        return [following[0], *takewhile(_is_body, following[1:])]
    return [block for block in following[:1] if not _INTRODUCTION.search(block)]


def _covers(body: _Shared, name: str, has_lead: bool) -> bool:
    """Whether the next definition's body speaks for this name too. Some names are just left undescribed."""
    member, other = (each.rpartition(".")[2].rpartition("-")[2] for each in (name, body.owner))
    is_sibling = member == other or (not has_lead and SequenceMatcher(None, member, other).ratio() >= _ALIKE)
    return is_sibling or f"`{member}" in body.blocks[0] or _SEVERAL.search(body.summary) is not None


def _runs_between_children(blocks: list[str]) -> list[list[str]]:
    """The blocks before the first child, then those after each child."""
    runs: list[list[str]] = [[]]
    for block in blocks:
        if block == CHILD_MARK:
            runs.append([])
        else:
            runs[-1].append(block)
    return runs


def _leads(runs: list[list[str]]) -> list[list[str]]:
    """For each child, the paragraph that introduces its unbroken row of definitions, if there is one."""
    leads: list[list[str]] = []
    for run in runs:
        introduces = run and isinstance(run[-1], Paragraph) and _INTRODUCTION.search(run[-1])
        leads.append(run[-1:] if introduces else [] if run or not leads else leads[-1])
    return leads


def _explanation(name: str, following: list[str], *, ends_section: bool) -> list[str]:
    """Of the blocks between a definition and the next entry, those that explain it."""
    member = name.rpartition(".")[2]
    blocks = list(takewhile(lambda block: _is_body(block) or f"{member}(" in block, following))
    if not ends_section or len(blocks) < len(following):
        blocks = list(dropwhile(_INTRODUCTION.search, reversed(blocks)))[::-1]
    mentions = [f"{start}{member}{end}" for start in "`." for end in "`("]
    is_about_it = any(mention in block for block in blocks for mention in mentions)
    return blocks if is_about_it or (blocks and _CONTINUATION.match(blocks[0])) else []


def _is_body(block: str) -> bool:
    return not block.startswith(SIGNATURE_START)
