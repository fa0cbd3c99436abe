"""Checks that an index is whole."""

from collections import Counter
from dataclasses import astuple

from docs_index_core._errors import DocsIndexError
from docs_index_core._model.docs import CHILD_MARK, Page
from docs_index_core._reading.locator import Location, Locator
from docs_index_core._reading.reader import Reader
from docs_index_core._search.tables import arrays_checksum
from docs_index_core._storage.exporter import export_docs
from docs_index_core._storage.store import Store

_SAMPLES = 20


def find_problems(store: Store, locator: Locator, reader: Reader, thorough: bool) -> list[str]:
    problems: list[str] = []
    try:
        if thorough:
            store.database.check_file()
            problems += [
                row[0] for row in store.database.query("PRAGMA integrity_check(5)") if row[0] != "ok"
            ]
            store.check_bodies()
            if arrays_checksum(store.database.query) != store.database.setting("arrays_checksum"):
                raise store.database.damaged("its search tables fail their checksum")
        for release_id, release in store.releases.items():
            pages = list(store.pages(release_id).items())
            if not pages:
                problems.append(f"{release.label} has no pages.")
            for slug, page in pages[:: len(pages) // _SAMPLES + 1]:
                places = [Location(store.entry(page), None)]
                places += [
                    locator.locate(slug, anchor, release_id) for anchor in list(store.anchors(page))[-1:]
                ]
                if not all(reader.read(place, 200, 0).content.strip() for place in places):
                    problems.append(f"{slug} reads as empty in {release.label}.")
    except DocsIndexError as error:
        problems.append(str(error))
    return problems


def check_docs(store: Store) -> None:
    """Holds the docs to what a writer is given. A file can pass every checksum and still be made up."""
    for release_id, release in store.releases.items():
        try:
            pages = export_docs(store, release_id).pages
            is_sound = _are_texts(*astuple(release)) and all(map(_is_sound, pages))
        except (TypeError, ValueError, LookupError, AttributeError, RecursionError) as error:
            raise store.database.damaged(error) from error
        if not is_sound:
            raise store.database.damaged(f"the pages of {release.version!r} are malformed")


def _is_sound(page: Page) -> bool:
    children = Counter(entry.parent for entry in page.entries if entry.kind != "row")
    for position, entry in enumerate(page.entries):
        has_place = entry.parent in range(position) if position else entry.parent is None
        if not (has_place and _are_texts(*entry.texts()) and isinstance(entry.inbound_links, int)):
            return False
        if entry.text.count(CHILD_MARK) != children[position]:
            return False
    return _are_texts(page.slug) and bool(page.entries)


def _are_texts(*values: object) -> bool:
    return all(isinstance(value, str) for value in values)
