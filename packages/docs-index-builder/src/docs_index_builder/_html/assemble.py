"""Joins a release's pages with its inventory, its general index and the links between its pages."""

from docs_index_builder._html.draft import DraftEntry, DraftPage
from docs_index_builder._html.inventory import Inventory
from docs_index_core import Name, Page


def assemble(inventory: Inventory, drafts: list[DraftPage]) -> tuple[Page, ...]:
    pages = {draft.slug: draft for draft in drafts}
    for slug, anchor, name, domain, role in inventory.objects:
        if page := pages.get(slug):
            _add_name(page.entry_at(anchor), Name(name, domain, role, anchor))
    for slug, anchor, term in inventory.index_terms:
        if (page := pages.get(slug)) and term not in (entry := page.entry_at(anchor)).index_terms:
            entry.index_terms += (term,)
    for draft in drafts:
        for slug, anchor in draft.links:
            if page := pages.get(slug):
                page.entry_at(anchor).inbound_links += 1
    return tuple(
        Page(draft.slug, tuple(_titled(entry).finish() for entry in draft.entries)) for draft in drafts
    )


def _add_name(entry: DraftEntry, name: Name) -> None:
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


def _titled(entry: DraftEntry) -> DraftEntry:
    """A member's signature leaves out its class, so an object takes its full name as its title."""
    own = [name for name in entry.names if name.anchor == entry.anchor and name.domain != "std"]
    if entry.signatures and own:
        entry.title = min(own, key=lambda name: (not entry.anchor.endswith(name.name), len(name.name))).name
    return entry
