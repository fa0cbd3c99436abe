"""Everyday phrases for the sections of well-known packages' guides. They are model-written.

A file is named for a package. A line in brackets is a page's slug. Each line after it is a heading of that
page, a tab, and phrases joined by `; `. `scripts/guide_sections.py` lists a package's pages and headings.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from docs_index_core import Docs, package_key


def vocabulary(docs: Docs) -> dict[str, list[str]]:
    """By `slug#anchor`. A heading that has moved to another page is found there, unless several have it."""
    anchors: dict[str, dict[str, str]] = defaultdict(dict)
    for page in docs.pages:
        for entry in page.entries:
            anchors[package_key(entry.title)].setdefault(page.slug, entry.anchor)
    slugs = {page.slug for page in docs.pages}
    phrases: dict[str, list[str]] = {}
    for slug, heading, own in _lines(docs.release.project):
        places = anchors[package_key(heading)]
        # A heading such as "Examples" is not the same one on another page, but a renamed page has them all.
        if slug not in places and len(places) == 1 and (slug not in slugs or " " in heading):
            (slug,) = places
        if slug in places:
            phrases.setdefault(f"{slug}#{places[slug]}", []).extend(own)
    return phrases


def _lines(project: str) -> Iterator[tuple[str, str, list[str]]]:
    file, slug = Path(__file__).with_name(f"{package_key(project)}.tsv"), ""
    for line in file.read_text("utf-8").splitlines() if file.is_file() else ():
        heading, tab, text = line.partition("\t")
        if tab:
            yield slug, heading, text.split("; ")
        else:
            slug = line.strip("[]")
