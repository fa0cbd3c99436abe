"""Joins a release's pages with its inventory, its general index and the links between its pages."""

from docs_index_builder._html.inventory import Inventory
from docs_index_builder._html.parsed import ParsedEntry, ParsedPage
from docs_index_core import Name, Page


def assemble(inventory: Inventory, parsed_pages: list[ParsedPage]) -> tuple[Page, ...]:
    pages = {parsed.slug: parsed for parsed in parsed_pages}
    for slug, anchor, name, domain, role in inventory.objects:
        if page := pages.get(slug):
            _add_name(page.entry_at(anchor), Name(name, domain, role, anchor))
    for slug, anchor, term in inventory.index_terms:
        if (page := pages.get(slug)) and term not in (entry := page.entry_at(anchor)).index_terms:
            entry.index_terms += (term,)
    for parsed in parsed_pages:
        for slug, anchor in parsed.links:
            if page := pages.get(slug):
                page.entry_at(anchor).inbound_links += 1
    return tuple(
        Page(parsed.slug, tuple(_titled(entry).finish() for entry in parsed.entries))
        for parsed in parsed_pages
    )


def _add_name(entry: ParsedEntry, name: Name) -> None:
    entry.names += (name,)
    # A module's id may sit on any element of its section (library/typing#module-typing).
    is_module = name.anchor.startswith("module-")
    if is_module and entry.kind == "section" and not entry.anchor.startswith("module-"):
        others = (entry.anchor, *entry.other_anchors)
        entry.anchor, entry.fragment = name.anchor, ""
        entry.other_anchors = tuple(anchor for anchor in others if anchor not in ("", name.anchor))
    # The inventory may point at a counter, or at an id that the page lacks: it must resolve all the same.
    if name.anchor and name.anchor != entry.anchor and name.anchor not in entry.other_anchors:
        entry.other_anchors += (name.anchor,)


def _titled(entry: ParsedEntry) -> ParsedEntry:
    """A member's signature leaves out its class, so an object takes its full name as its title."""
    own = [name for name in entry.names if name.anchor == entry.anchor and name.domain != "std"]
    if entry.signatures and own:
        entry.title = min(own, key=lambda name: (not entry.anchor.endswith(name.name), len(name.name))).name
    return entry
