"""Small helpers over lxml's tree."""

import re
from pathlib import Path
from typing import TypeAlias

from lxml import etree

from docs_index_builder._errors import SourceError

Element: TypeAlias = etree._Element  # pyright: ignore[reportPrivateUsage]

_TOO_BIG = re.compile("Excessive depth|huge text node")


def parse_html(html: bytes, name: str | Path) -> Element | None:
    """The root element, or None for an empty file."""
    parser = etree.HTMLParser(remove_comments=True, remove_pis=True, collect_ids=False)
    root = etree.fromstring(html, parser)
    # At its limits libxml2 stops reading and hands back what it has, which would lose text in silence.
    # Windows' wheels have a libxml2 with no such type of error; only its messages tell.
    if any(e.type_name == "ERR_RESOURCE_LIMIT" or _TOO_BIG.search(e.message) for e in parser.error_log):
        raise SourceError(
            f"{name} nests more than 256 elements deep or has over 10 MB of unbroken text. "
            "Simplify the page or leave it out."
        )
    return root


def classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def raw_text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def squeeze(text: str) -> str:
    return " ".join(text.split())


def plain_text(element: Element) -> str:
    return squeeze(raw_text(element))
