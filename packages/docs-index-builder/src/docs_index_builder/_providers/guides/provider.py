"""The provider for every project but Python. It needs only pages, so an index upgrades from its own text."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from docs_index_builder._notes import KnownNames, derive_symbols
from docs_index_builder._notes.releases import release_notes
from docs_index_builder._providers.common_hints import common_hints
from docs_index_builder._providers.guides.vocabulary import vocabulary
from docs_index_core import Docs, Entry, Hints, IndexWriter, Page
from docs_index_core.history import WhatsNewHeading

_ABOUT_UPGRADING = re.compile(r"(?<![a-z])(?:migrati(?:on|ng)(?!s)|upgrad|deprecat|backwards?.compat)", re.I)
"""In a page's name. The plural is about databases."""
_ASIDE = re.compile(r"(?:^|/)(?:examples|galler(?:y|ies)|internals|dev|devel|developers?|README)(?:/|$)")
_ASIDE_PRIOR, _DEFINITION_PRIOR, _OPTION_PRIOR = -1.0, -0.5, 1.0


def write_guides(newest_first: Iterable[Docs], output: Path, labels: Mapping[str, str]) -> None:
    all_docs = list(newest_first)
    notes = list(release_notes(all_docs[0]))
    with IndexWriter(output, _hints(all_docs[0], notes), labels=labels) as writer:
        for docs in all_docs:
            writer.add_docs(docs)
        writer.add_symbols(derive_symbols(all_docs[::-1], KnownNames()))
        writer.add_whats_new(notes)


def _hints(docs: Docs, notes: Sequence[WhatsNewHeading]) -> Hints:
    changes: dict[str, str] = {}
    priors: dict[str, float] = {}
    for page in docs.pages:
        for entry in page.entries:
            priors[place := f"{page.slug}#{entry.anchor}"] = _prior(page, entry)
            if _ABOUT_UPGRADING.search(page.slug):
                changes[place] = ""
    changes |= {f"{each.place.slug}#{each.place.anchor}": each.release for each in notes}
    common, own = common_hints(), tomllib.loads(Path(__file__).with_name("hints.toml").read_text("utf-8"))
    return replace(
        common,
        filler_words=[*common.filler_words, *own["filler_words"]],
        equivalents=[*common.equivalents, *own["equivalents"]],
        is_prose=True,
        changes=changes,
        priors=priors,
        phrases=vocabulary(docs),
    )


def _prior(page: Page, entry: Entry) -> float:
    """Settings and options are asked about most. The package's own index has its functions and classes."""
    if _ASIDE.search(page.slug):
        return _ASIDE_PRIOR
    if any(name.domain == "std" and name.role not in ("label", "doc", "term") for name in entry.names):
        return _OPTION_PRIOR
    return _DEFINITION_PRIOR if entry.signatures else 0.0
