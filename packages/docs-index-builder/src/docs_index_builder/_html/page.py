"""Reads one HTML page."""

import re

from lxml import etree

from docs_index_builder._html.dom import Element, parse_html
from docs_index_builder._html.footnotes import is_section, move_footnotes
from docs_index_builder._html.inline import COUNTER_ID, InlineWriter
from docs_index_builder._html.notes import file_notes
from docs_index_builder._html.parsed import ParsedPage
from docs_index_builder._html.split import Splitter

# Permalinks (¶) and [source] links are cut before parsing, so that a signature is all of its element's text.
_FURNITURE = re.compile(
    rb'<a class="(?:headerlink"[^<>]*>[^<]*'
    rb'|reference \w+" href="[^"<>]*"><span class="viewcode-link">.{8,60}?)</a>'
)
_WITH_ID = etree.XPath("descendant-or-self::*/@id")


def read_page(slug: str, html: bytes) -> ParsedPage | None:
    """The page's entries, or None for a page with no content of its own, such as a redirect."""
    root = parse_html(_FURNITURE.sub(b"", html), f"{slug}.html")
    main = None if root is None else _main_element(root)
    if main is None:
        return None
    move_footnotes(main)
    inline = InlineWriter(slug)
    splitter = Splitter(main, inline)
    page = ParsedPage(slug, splitter.entries, links=inline.links)
    if not page.entries[0].text:
        return None
    page.entries[0].title = page.entries[0].title or slug
    _file_ids(page, main, splitter)
    _name_counted_sections(page)
    file_notes(main, splitter, inline)
    return page


def _main_element(root: Element) -> Element | None:
    """Themes differ in how they mark the content; those that do not still wrap it in sections."""
    if root.find("head/meta[@http-equiv='refresh']") is not None:
        return None
    for element in root.iter("div", "main", "article", "section"):
        if element.get("role") == "main" or element.tag in ("main", "article"):
            content = next((inner for inner in element if inner.get("itemprop") == "articleBody"), element)
            return next(content.iter("article"), content)
    first = next(filter(is_section, root.iter("section", "div")), None)
    return None if first is None else first.getparent()


def _file_ids(page: ParsedPage, main: Element, splitter: Splitter) -> None:
    for found in _WITH_ID(main):
        anchor, element = str(found), found.getparent()
        if anchor in page.positions:
            continue
        # A target just before a definition labels that definition; a module's belongs to the section.
        if element.get("class") == "target" and not anchor.startswith("module-") and not element.text:
            following = element.getnext()
            if following is not None and following.tag == "dl" and splitter.starts_entry(following):
                element = following
        position = page.positions[anchor] = splitter.owner(element)
        entry = page.entries[position]
        if anchor != entry.anchor and not COUNTER_ID.fullmatch(anchor):
            entry.other_anchors += (anchor,)


def _name_counted_sections(page: ParsedPage) -> None:
    """A repeated heading's id is only a counter, so its anchor is made from its parent's and its title."""
    for position, entry in enumerate(page.entries):
        if not entry.fragment:
            continue
        parent = "" if entry.parent is None else page.entries[entry.parent].anchor
        stem = anchor = "-".join(re.findall(r"\w+", f"{parent} {entry.title}".lower())) or "section"
        repeat = 1
        while anchor in page.positions:
            repeat += 1
            anchor = f"{stem}-{repeat}"
        entry.anchor, page.positions[anchor] = anchor, position
