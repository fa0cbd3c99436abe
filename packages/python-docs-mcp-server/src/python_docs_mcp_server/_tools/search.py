"""The search_docs tool."""

import json
from dataclasses import replace
from typing import Any

from docs_index_core import Hit, Index, SearchKind, SearchResult, truncate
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
    remarks = _note(result)
    if not remarks and not result.hits:
        remarks = _why_nothing(session.index, query, choice.version, kind, searched_all=not version)
    note = one_line(choice.note, remarks)
    if len(note) > _MAX_NOTE_CHARS:
        note = f"{note[:_MAX_NOTE_CHARS]}…"
    hits = list(result.hits)
    room = MAX_REPLY_BYTES * max(max_results, 5) // 5
    while _size(reply := _reply(hits, note)) > room and hits:
        hits = _shortened(hits)
    return reply


def _note(result: SearchResult) -> str:
    notes = [miss.message for miss in result.misses]
    if any(miss.kind == "foreign" for miss in result.misses):
        notes.append(_OTHER_PACKAGES)
    notes += [f"Read {typed} as {meant}." for typed, meant in result.corrections]
    if result.name_only:
        notes.append(
            "Only the name matched: the hit documents the symbol and may not answer the whole prompt."
        )
    return one_line(*notes)


def _why_nothing(index: Index, query: str, version: str, kind: SearchKind, *, searched_all: bool) -> str:
    if kind != "auto" and index.search(query, version).hits:
        return f"No {kind} matches, but other entries do: call again with kind=auto."
    if not searched_all and (hits := index.search(query, version, kind=kind, all_versions=True).hits):
        hit = hits[0]
        status = f" ({hit.status})" if hit.status else ""
        return f"Nothing in the {version} docs matches. {hit.version} has {hit.slug}#{hit.anchor}{status}."
    return f"Nothing in the Python docs matches. Try a name, or the task in English. {_OTHER_PACKAGES}"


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
    """The hits with the longest snippet halved or, if that is short or must stay whole, without the last."""
    longest = max(hits, key=lambda hit: len(hit.snippet))
    if len(longest.snippet) < 200 or (longest.kind == "example" and len(hits) > 1):
        return hits[:-1]
    snippet = truncate(longest.snippet, len(longest.snippet) // 2).text.strip()
    return [replace(hit, snippet=snippet, complete=False) if hit is longest else hit for hit in hits]
