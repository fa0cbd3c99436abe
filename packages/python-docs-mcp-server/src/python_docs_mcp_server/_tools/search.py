"""The search_docs tool."""

import json
from dataclasses import replace
from typing import Any

from docs_index_core import Hit, SearchKind, SearchResult, truncate
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.base import Reply, one_line, present

MAX_REPLY_BYTES = 8000
"""For up to five hits, text and data together; more hits get more room in proportion."""

_MAX_NOTE_CHARS = 600
_OTHER_PACKAGES = "For a third-party package, call lookup_package_docs."


def search_docs(
    session: Session, *, query: str, version: str | None, kind: SearchKind, max_results: int
) -> Reply:
    choice = session.version(version)
    result = session.index.search(
        query, choice.version, kind=kind, max_results=max_results, all_versions=not version
    )
    note = one_line(choice.note, _note(result, kind))
    if len(note) > _MAX_NOTE_CHARS:
        note = f"{note[:_MAX_NOTE_CHARS]}…"
    hits = list(result.hits)
    room = MAX_REPLY_BYTES * max(max_results, 5) // 5
    while _size(reply := _reply(hits, note)) > room and hits:
        hits = _shortened(hits)
    return reply


def _note(result: SearchResult, kind: SearchKind) -> str:
    notes = [miss.message for miss in result.misses]
    if any(miss.kind == "foreign" for miss in result.misses):
        notes.append(_OTHER_PACKAGES)
    notes += [f"Read {typed} as {meant}." for typed, meant in result.corrections]
    if result.name_only:
        notes.append(
            "Only the name matched: the hit documents the symbol and may not answer the whole prompt."
        )
    if not result.hits and not notes:
        advice = "Try a name, or a few English words for the task" + (
            "." if kind == "auto" else ", or kind=auto."
        )
        notes += ["Nothing in the Python docs matches.", advice, _OTHER_PACKAGES]
    return one_line(*notes)


def _reply(hits: list[Hit], note: str) -> Reply:
    text = "\n\n".join(filter(None, [note, *map(_hit_text, hits)]))
    return Reply({"hits": list(map(_hit_fields, hits)), **present(note=note)}, text)


def _hit_fields(hit: Hit) -> dict[str, Any]:
    return {
        "slug": hit.slug,
        "anchor": hit.anchor,
        "title": hit.title,
        "kind": hit.kind,
        "version": hit.version,
        "score": hit.score,
        "snippet": hit.snippet,
        **present(complete=hit.complete, status=hit.status),
    }


def _hit_text(hit: Hit) -> str:
    place = f"{hit.slug}#{hit.anchor}".removesuffix("#")
    title = "" if hit.title == hit.anchor else f"{hit.title}: "
    facts = "; ".join(filter(None, [hit.version, hit.status, "complete" * hit.complete]))
    return f"## {title}{place} ({facts})\n{hit.snippet}"


def _size(reply: Reply) -> int:
    result = {
        "content": [{"type": "text", "text": reply.text}],
        "structuredContent": reply.data,
        "isError": False,
    }
    return len(json.dumps(result, ensure_ascii=False).encode())


def _shortened(hits: list[Hit]) -> list[Hit]:
    """The hits with the longest snippet halved or, once all are short, without the last."""
    longest = max(hits, key=lambda hit: len(hit.snippet))
    if len(longest.snippet) < 200 or longest.kind == "example":
        return (
            hits[:-1]
            if len(hits) > 1
            else [replace(longest, snippet="", complete=False)] * bool(longest.snippet)
        )
    shorter = replace(
        longest, snippet=truncate(longest.snippet, len(longest.snippet) // 2).text.strip(), complete=False
    )
    return [shorter if hit is longest else hit for hit in hits]
