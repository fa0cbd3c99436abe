"""What steers a search of a project's guides."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from docs_index_builder._providers.base import common_hints
from docs_index_builder._providers.guides.vocabulary import vocabulary
from docs_index_core import Docs, Entry, Hints, Page
from docs_index_core.history import WhatsNewHeading

_ABOUT_UPGRADING = re.compile(r"(?<![a-z])(?:migrati(?:on|ng)(?!s)|upgrad|deprecat|backwards?.compat)", re.I)
"""In a page's name. The plural is about databases."""
_ASIDE = re.compile(r"(?:^|/)(?:examples|galler(?:y|ies)|internals|dev|devel|developers?|README)(?:/|$)")
_ASIDE_PRIOR, _DEFINITION_PRIOR, _OPTION_PRIOR = -1.0, -0.5, 1.0


def guide_hints(docs: Docs, notes: Sequence[WhatsNewHeading]) -> Hints:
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
