"""Checks that an index is whole."""

from docs_index_core._errors import DocsIndexError
from docs_index_core._reading.locator import Location, Locator
from docs_index_core._reading.reader import Reader
from docs_index_core._search.tables import arrays_checksum
from docs_index_core._storage.store import Store

_SAMPLES = 20


def find_problems(store: Store, locator: Locator, reader: Reader, thorough: bool) -> list[str]:
    problems: list[str] = []
    try:
        if thorough:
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
