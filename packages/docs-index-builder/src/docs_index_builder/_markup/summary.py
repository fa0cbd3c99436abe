"""Finds the sentence that sums up some Markdown."""

import re

from docs_index_builder._text import shortened
from docs_index_core.history import sentences

_MAX_SUMMARY = 200
_NOT_PROSE = re.compile(
    r"```|- |\||#|\*\*[\w ]+:\*\*|[<!\[]|[\w.]+\(.*\)(?: -> .*)?$|(?:Added|Changed) in version"
)


def summary_of(markdown: str) -> str:
    """The first sentence of the first paragraph of prose."""
    paragraph = next((each for each in markdown.split("\n\n", 4)[:4] if not _NOT_PROSE.match(each)), "")
    return shortened(sentences(paragraph[: 4 * _MAX_SUMMARY])[0], _MAX_SUMMARY)
