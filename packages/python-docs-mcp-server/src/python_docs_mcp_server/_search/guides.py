"""Shares a reply between the hits from a package's API and those from its guides."""

from collections.abc import Callable
from dataclasses import replace

from docs_index_core import is_about_change

from .answer import Answer, Question, SourcedHit, shortened

_ROOM, _HIT_CHARS = 2550, 170
"""The characters of a reply of five hits, and what a hit takes beside its snippet."""
_BRIEF_CHARS, _SURE_CHARS = 200, 900
_SURE_SCORE, _LEADING_SCORE, _SHOWN_SCORE = 0.8, 0.3, 0.25
"""From these scores on, an API hit gets more than a brief snippet, may come first, and is shown at all."""
_MAX_TERSE_WORDS = 6
"""So short a query is likelier a search for a name than a question for the guides."""
_NAMED_SCORE = 1.0


def with_guides(api: Answer, question: Question, search_guides: Callable[[int], Answer]) -> Answer:
    """The API's likeliest hits, cut short, and the guides' excerpts in the room that those leave."""
    is_terse = len(question.text.split()) <= _MAX_TERSE_WORDS
    entries = _entries(api, is_terse)
    room = _ROOM * max(question.max_results, 5) // 5
    guides = search_guides(room - sum(len(each.hit.snippet) + _HIT_CHARS for each in entries))
    if not guides.found:
        return api
    # Guides that describe the API by hand say more of an object than its docstring does.
    by_anchor = {each.hit.anchor: each for each in guides.found}
    entries = [_scored(by_anchor.pop(each.hit.anchor, each), each.hit.score) for each in entries]
    excerpts = [each for each in guides.found if each.hit.anchor in by_anchor]
    is_for_guides = is_about_change(question.text) or guides.score == _NAMED_SCORE
    api_leads = api.score == _NAMED_SCORE or (not is_for_guides and (is_terse or api.score >= _LEADING_SCORE))
    first, *others = [*entries, *excerpts] if api_leads else [*excerpts, *entries]
    others = sorted((_scored(each, min(each.hit.score, first.hit.score)) for each in others), key=_best_first)
    # A word that only one of them lacks did play a part.
    notes = tuple(each for each in api.notes if each in guides.notes)
    return Answer((first, *others)[: question.max_results], notes, (*api.caveats, *guides.caveats))


def _entries(api: Answer, is_terse: bool) -> list[SourcedHit]:
    entries = [each for each in api.found if each.hit.score >= _SHOWN_SCORE] or list(api.found[:is_terse])
    is_sure = api.score >= _SURE_SCORE
    return [
        shortened(each, _SURE_CHARS if is_sure and not n else _BRIEF_CHARS)
        for n, each in enumerate(entries[:2])
    ]


def _scored(found: SourcedHit, score: float) -> SourcedHit:
    return found._replace(hit=replace(found.hit, score=score))


def _best_first(found: SourcedHit) -> float:
    return -found.hit.score
