"""What steers a search of a project's guides."""

import re
from collections.abc import Sequence
from dataclasses import replace

from docs_index_builder._providers.base import common_hints
from docs_index_builder._providers.guides.vocabulary import vocabulary
from docs_index_core import Docs, Entry, Hints, Page
from docs_index_core.history import WhatsNewHeading

_ABOUT_UPGRADING = re.compile(r"(?<![a-z])(?:migrati(?:on|ng)(?!s)|upgrad|deprecat|backwards?.compat)", re.I)
"""In a page's name. The plural is about databases."""
_QUESTION_WORDS = """
    after again another anymore avoid between cannot difference different every fails gives got happens
    inside instead keep longer now own several still stop stopped thinks together too under whole
    """.split()  # noqa: SIM905
"""People ask in these words, and the passages that answer seldom have them."""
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
    common = common_hints()
    return replace(
        common,
        filler_words=[*common.filler_words, *_QUESTION_WORDS],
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
