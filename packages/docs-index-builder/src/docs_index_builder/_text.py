"""A package's text is data: nothing in it may steer a terminal, or pass for the index's own marks."""

import re
import textwrap
from dataclasses import fields, is_dataclass, replace
from typing import Any

from docs_index_core import CHILD_MARK, Docs, Page

_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def clean(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def printable_docs(docs: Docs) -> Docs:
    """HTML, and an index from elsewhere, may hold any character."""
    return replace(docs, pages=tuple(page if _is_printable(page) else _cleaned(page) for page in docs.pages))


def _is_printable(page: Page) -> bool:
    texts = (text for entry in page.entries for text in entry.texts())
    return not _UNPRINTABLE.search("".join([page.slug, *texts]).replace(CHILD_MARK, ""))


def _cleaned(value: Any) -> Any:
    """A record, with every text in it cleaned."""
    if isinstance(value, str):
        return CHILD_MARK.join(map(clean, value.split(CHILD_MARK)))
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{each.name: _cleaned(getattr(value, each.name)) for each in fields(value)})
    return tuple(map(_cleaned, value)) if isinstance(value, tuple) else value


def one_line(text: str) -> str:
    return clean(" ".join(text.split()))


def shortened(text: str, limit: int) -> str:
    """As one line, cut between words."""
    line = one_line(text)
    return line if len(line) <= limit else f"{line[:limit].rpartition(' ')[0] or line[:limit]} …"


def code(text: str) -> str:
    """A Markdown code span."""
    if "`" not in text:
        return f"`{text}`" if text else ""
    ticks = _ticks_around(text, at_least=2)
    return f"{ticks} {text} {ticks}"


def fenced(lines: list[str], language: str = "") -> str:
    """A Markdown code block."""
    text = "\n".join(lines).strip("\n")
    fence = _ticks_around(text, at_least=3)
    return f"{fence}{language}\n{text}\n{fence}"


def _ticks_around(text: str, at_least: int) -> str:
    longest = max(map(len, re.findall("``+", text))) if "``" in text else 0
    return "`" * max(longest + 1, at_least)


def marked(marker: str, blocks: list[str]) -> str:
    """An item of a Markdown list."""
    text = "\n\n".join(blocks)
    if "\n" not in text:
        return marker + text.lstrip()
    text = textwrap.indent(text, " " * len(marker), lambda line: line != "\n")
    # A fence has to start its line, or a reader that counts fences sees only the closing one.
    return f"{marker.rstrip()}\n{text}" if text.lstrip().startswith("```") else marker + text.lstrip()
