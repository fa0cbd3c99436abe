"""Shares a reply between the hits from a package's API and those from its guides."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from docs_index_core import Hit, is_about_change
from python_docs_mcp_server._session import Session

from .answer import Answer, Question, shortened
from .clues import Clues
from .package_docs import search_package

if TYPE_CHECKING:
    from python_docs_mcp_server._docsets.packages.docset import PackageDocset

_ROOM, _HIT_CHARS = 2500, 170
"""The characters of a reply of five hits, and what a hit takes beside its snippet."""
_API_ROOM = 1100
_BRIEF_CHARS, _LEADING_CHARS = 160, 600
_MAX_LEADS = 3
_SHOWN_SHARE, _FIRST_SHARE = 0.5, 0.7
"""What an entry must score beside the best excerpt, to be shown and to come first."""
_MIN_SCORE, _LIKELY_SCORE, _SURE_SCORE = 0.2, 0.5, 0.6
_KEPT_EXCERPTS = 3
"""Entries never crowd out this many of the guides' hits."""
_MAX_TERSE_WORDS = 6
"""So short a query is likelier a search for a name than a question for the guides."""


def beside_guides(question: Question) -> Question:
    """For the API, whose hits will get little room."""
    return question._replace(room=_API_ROOM * max(question.max_results, 5) // 5)


def with_guides(
    session: Session, api: Answer, docset: "PackageDocset | None", question: Question, clues: Clues
) -> Answer:
    """Adds to an answer from a package's API. Its entries' names lead to the excerpts that speak of them."""
    if not (docset and docset.api_index and (source := docset.guides.index)):
        return api
    kept = min(len(api.found[0].snippet), _BRIEF_CHARS) + _HIT_CHARS if api.score >= _SURE_SCORE else 0
    asked = question._replace(room=_ROOM * max(question.max_results, 5) // 5 - kept)
    guides = search_package(session, source, asked, clues, clues.dotted, leads_of(api.found))
    return shared(api, guides, question)


def shared(api: Answer, guides: Answer, question: Question) -> Answer:
    """The guides' excerpts, and those of the API's entries that are about as likely."""
    if not guides.found:
        return api
    api_is_first = _api_is_first(api, guides, question)
    bar = _SURE_SCORE if is_about_change(question.text) else max(guides.score * _SHOWN_SHARE, _MIN_SCORE)
    excerpts = list(guides.found)
    entries: list[Hit] = []
    for entry in api.found:
        is_first = api_is_first and not entries
        # Guides that describe the API by hand say more of an object than its docstring does.
        if described := next((each for each in excerpts if each.anchor == entry.anchor), None):
            excerpts.remove(described)
            entries.append(replace(described, score=max(entry.score, described.score)))
        elif is_first or entry.score >= bar:
            is_likeliest = is_first and api.score > max(guides.score, _LIKELY_SCORE)
            entries.append(shortened(entry, _LEADING_CHARS if is_likeliest else _BRIEF_CHARS))
    del entries[max(question.max_results - min(len(excerpts), _KEPT_EXCERPTS), 1) :]
    found = sorted([*entries[api_is_first:], *excerpts], key=lambda each: -each.score)
    if api_is_first:
        found = [entries[0], *(replace(each, score=min(each.score, entries[0].score)) for each in found)]
    # A word that only one of them lacks did play a part.
    notes = tuple(each for each in api.notes if each in guides.notes)
    return Answer(tuple(found[: question.max_results]), notes, (*api.caveats, *guides.caveats))


def leads_of(entries: Sequence[Hit]) -> dict[str, float]:
    return {hit.anchor.rpartition(".")[2]: hit.score for hit in reversed(entries[:_MAX_LEADS])}


def _api_is_first(api: Answer, guides: Answer, question: Question) -> bool:
    """Whether the first hit is an entry: a name to use is the shortest answer, and the guides follow it."""
    if not api.found or guides.score == 1 > api.score or is_about_change(question.text):
        return False
    is_terse = len(question.text.split()) <= _MAX_TERSE_WORDS
    return is_terse or api.score >= min(_SURE_SCORE, guides.score * _FIRST_SHARE)
