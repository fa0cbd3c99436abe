"""Reads Sphinx's general index, which files sections under words and punctuation that their text lacks."""

from collections.abc import Iterator

from docs_index_builder._html.dom import Element, parse_html, squeeze
from docs_index_builder._html.inline import split_target


def read_index_terms(html: bytes, folder: str) -> Iterator[tuple[str, str, str]]:
    """The slug, anchor and term of each entry. A subentry reads `term; subentry`."""
    root = parse_html(html, "genindex.html")
    if root is None:
        return
    for item in root.iterfind(".//table//td/ul/li"):
        term = _label(item)
        yield from _targets(item, term, folder)
        for subitem in item.iterfind("ul/li"):
            yield from _targets(subitem, f"{term}; {_label(subitem)}", folder)


def _label(item: Element) -> str:
    link = item.find("a")
    return squeeze(item.text or "") or ("" if link is None else squeeze("".join(link.itertext())))


def _targets(item: Element, term: str, folder: str) -> Iterator[tuple[str, str, str]]:
    for link in item.iterchildren("a"):
        # The other entries only repeat a definition's own name.
        if "#index-" in (href := link.get("href", "")):
            yield *split_target(href, folder), term
