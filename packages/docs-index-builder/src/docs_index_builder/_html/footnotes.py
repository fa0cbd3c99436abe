"""Moves each footnote from the foot of the page to the entries that cite it."""

import copy
from itertools import takewhile

from lxml import etree

from docs_index_builder._html.blocks import definition_groups
from docs_index_builder._html.dom import Element, classes

_CITATIONS = etree.XPath(".//a[contains(@class, 'footnote-reference')]")
_FOOTNOTES = etree.XPath(".//aside[contains(concat(@class, ' '), 'footnote ')][@id]")
_OLD_FOOTNOTE_LISTS = etree.XPath(".//dl[contains(@class, 'footnote')]")


def is_section(element: Element) -> bool:
    return element.tag == "section" or (element.tag == "div" and "section" in classes(element))


def move_footnotes(main: Element) -> None:
    if not (citations := _CITATIONS(main)):
        return
    for footnote_list in _OLD_FOOTNOTE_LISTS(main):
        _modernise(footnote_list)
    footnotes = {footnote.get("id"): footnote for footnote in _FOOTNOTES(main)}
    homes: dict[Element, list[Element]] = {}
    for citation in citations:
        footnote = footnotes.get(citation.get("href", "").removeprefix("#"))
        home = _home(citation, main)
        if footnote is not None and home is not None and home not in homes.setdefault(footnote, []):
            homes[footnote].append(home)
    for footnote, places in homes.items():
        for number, home in enumerate(places):
            position = next((i for i, child in enumerate(home) if is_section(child)), len(home))
            home.insert(position, copy.deepcopy(footnote) if number else footnote)


def _home(citation: Element, main: Element) -> Element | None:
    """The entry around a citation. A footnote that only other footnotes cite stays where it is."""
    ancestors = list(takewhile(lambda ancestor: ancestor is not main, citation.iterancestors()))
    if any("footnote" in ancestor.get("class", "") for ancestor in ancestors):
        return None
    return next(
        (ancestor for ancestor in ancestors if is_section(ancestor) or _is_entry_body(ancestor)), None
    )


def _is_entry_body(element: Element) -> bool:
    return element.tag == "dd" and any(term.get("id") for term in element.itersiblings("dt", preceding=True))


def _modernise(footnote_list: Element) -> None:
    """Before docutils 0.18, footnotes are the items of one `dl`."""
    groups = list(definition_groups(footnote_list))
    footnote_list.clear(keep_tail=True)
    footnote_list.tag = "div"
    for terms, bodies in groups:
        footnote = etree.SubElement(footnote_list, "aside", {"class": "footnote"})
        footnote.text = "["
        for term in terms:
            # lxml reads control characters, but refuses to be given them.
            footnote.set("id", label if (label := term.get("id", "")).isprintable() else "")
            term.tag, term.tail = "span", "]"
        footnote.extend(terms + bodies)
