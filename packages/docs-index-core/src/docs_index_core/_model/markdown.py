"""Reduces the index's Markdown to its words."""

import re

_MARKUP = re.compile(
    r"(?P<ticks>`+) ?(?P<code>[^\n]{1,400}?) ?(?P=ticks)"
    r"|\[(?P<label>[^\[\]\n]{1,300})\]\([^\s()]*\)"
    r"|(?<![\w*])(?P<stars>\*\*?)(?P<stress>[^\s*][^*\n]{0,200}?)(?P=stars)(?!\*)"
)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^\s()]*\)")
_SENTENCE_BREAK = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\.\.\.) (?=[A-Z`*\[(])|(?<=\.\)) (?=[A-Z`*])"
)


def strip_markup(markdown: str) -> str:
    """The text without code marks, emphasis and link targets."""
    return _MARKUP.sub(_words, markdown)


def strip_links(markdown: str) -> str:
    """The text with only the words of each link."""
    return _LINK.sub(r"\1", markdown)


def sentences(paragraph: str) -> list[str]:
    return _SENTENCE_BREAK.split(paragraph)


def _words(found: re.Match[str]) -> str:
    return found["code"] or strip_markup(found["label"] or found["stress"])
