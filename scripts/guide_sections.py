"""Lists the sections of a package's guides, for whoever writes their vocabulary.

    python scripts/guide_sections.py SOURCE

SOURCE is a source distribution, a repository or a folder. Pages and headings are printed as the vocabulary
writes them, each heading with the size of its text and how that begins.
"""

import sys
from collections.abc import Iterator

from docs_index_builder import GuideSource
from docs_index_core import Docs
from docs_index_core.history import strip_markup

MIN_CHARS = 120
"""A shorter section only leads to others."""
OPENING_CHARS = 110


def listing(docs: Docs) -> Iterator[str]:
    for page in docs.pages:
        yield f"[{page.slug}]"
        seen: set[str] = set()
        for entry in page.entries:
            text = " ".join(strip_markup(entry.text.partition("\n")[2]).split())
            if len(text) >= MIN_CHARS and entry.title not in seen:
                seen.add(entry.title)
                yield f"{entry.title}\t{len(text)}\t{text[:OPENING_CHARS]}"


if __name__ == "__main__":
    with GuideSource.open(sys.argv[1]) as source:
        print(*listing(source.docs()), sep="\n")
