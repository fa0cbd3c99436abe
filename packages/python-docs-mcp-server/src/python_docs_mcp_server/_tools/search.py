"""The search_docs tool."""

import json
from typing import Any

from docs_index_core import Hit, SearchKind
from python_docs_mcp_server._search import Question, search, shortened
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.base import Reply, joined, present

MAX_REPLY_BYTES = 8000
"""For up to five hits, text and data together; more hits get more room in proportion."""

_MAX_NOTE_CHARS = 600
_LONG_SNIPPET = 450
"""Longer than a signature and a sentence, which are never cut."""


def search_docs(
    session: Session,
    *,
    query: str,
    version: str | None,
    kind: SearchKind,
    max_results: int,
    package: str | None = None,
) -> Reply:
    name = package and session.use_package(package)
    answer = search(session, Question(query, kind, max_results, version), name)
    # A name that was asked for, or an error that is explained, needs no word about guides.
    about = answer.found[0].package if 0 < answer.score < 1 else None
    note = joined(*dict.fromkeys([*answer.caveats, *answer.notes, about and session.guides_note(about)]))
    if len(note) > _MAX_NOTE_CHARS:
        note = f"{note[:_MAX_NOTE_CHARS]}…"
    found = list(answer.found)
    room = MAX_REPLY_BYTES * max(max_results, 5) // 5
    while _size(reply := _reply(found, note)) > room and found:
        found = _shortened(found)
    return reply


def _reply(found: list[Hit], note: str) -> Reply:
    text = "\n\n".join(filter(None, [note, *(_hit_text(hit) for hit in found)]))
    return Reply({"hits": list(map(_hit_fields, found)), **present(note=note)}, text)


def _hit_fields(hit: Hit) -> dict[str, Any]:
    return {
        "slug": hit.slug,
        "anchor": hit.anchor,
        "title": hit.title,
        "kind": hit.kind,
        **present(package=hit.package),
        "version": hit.version,
        "score": hit.score,
        "snippet": hit.snippet,
        **present(complete=hit.complete, status=hit.status),
    }


def _hit_text(hit: Hit) -> str:
    place = f"{hit.slug}#{hit.anchor}".removesuffix("#")
    title = "" if hit.title == hit.anchor else f"{hit.title}: "
    facts = [joined(hit.package, hit.version), hit.status, "complete" if hit.complete else None]
    return f"## {title}{place} ({'; '.join(filter(None, facts))})\n{hit.snippet}"


def _size(reply: Reply) -> int:
    result = {
        "content": [{"type": "text", "text": reply.text}],
        "structuredContent": reply.data,
        "isError": False,
    }
    return len(json.dumps(result, ensure_ascii=False).encode())


def _shortened(found: list[Hit]) -> list[Hit]:
    """Cuts the last long snippet by a quarter. If none may be cut, it drops the last hit."""
    long = [each for each in found if len(each.snippet) >= _LONG_SNIPPET]
    if not long or (long[-1].kind == "example" and len(found) > 1):
        return found[:-1]
    lowest = long[-1]
    return [shortened(each, len(lowest.snippet) * 3 // 4) if each is lowest else each for each in found]
