"""The search_docs tool."""

import json
from dataclasses import replace
from typing import Any

from docs_index_core import SKIPPED, Hit, Index, SearchKind, SearchResult, Version, query_languages, truncate
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.base import Reply, one_line, present
from python_docs_mcp_server._tools.known_errors import with_known_error

MAX_REPLY_BYTES = 8000
"""For up to five hits, text and data together; more hits get more room in proportion."""

_MAX_NOTE_CHARS = 600
_MAX_UNKNOWN_WORDS = 5
_OTHER_PACKAGES = "For a third-party package, call lookup_package_docs."


def search_docs(
    session: Session, *, query: str, version: str | None, kind: SearchKind, max_results: int
) -> Reply:
    choice = session.version(version)
    result = session.index.search(
        query, choice.version, kind=kind, max_results=max_results, all_versions=not version
    )
    cause, result = with_known_error(session.index, query, choice.version, result)
    remarks = cause or _note(result)
    if not result.hits and not result.misses:
        reason = _why_nothing(session.index, query, choice.version, kind, searched_all=not version)
        remarks = one_line(reason, remarks)
    note = one_line(choice.note, remarks)
    if len(note) > _MAX_NOTE_CHARS:
        note = f"{note[:_MAX_NOTE_CHARS]}…"
    hits = [_with_warning(hit, session) for hit in result.hits[:max_results]]
    room = MAX_REPLY_BYTES * max(max_results, 5) // 5
    while _size(reply := _reply(hits, note)) > room and hits:
        hits = _shortened(hits)
    return reply


def _note(result: SearchResult) -> str:
    notes = [miss.message for miss in result.misses]
    if any(miss.kind == "foreign" for miss in result.misses):
        notes.append(_OTHER_PACKAGES)
    notes += [f"Read {typed} as {meant}." for typed, meant in result.corrections]
    if unknown := result.unknown_words[:_MAX_UNKNOWN_WORDS]:
        notes.append(f"Not understood, so left out: {', '.join(word[:30] for word in unknown)}.")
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
    languages = " or ".join(query_languages())
    return f"Nothing in the Python docs matches. Try a name, or the task in {languages}. {_OTHER_PACKAGES}"


def _with_warning(hit: Hit, session: Session) -> Hit:
    """Says in the status of a hit from Python's docs if the project's oldest Python lacks it."""
    if not hit.life or not (hit.life.absent or hit.life.added):
        return hit
    project = session.project
    oldest = next(iter(project.supported_versions()), None if project.is_from_path else project.version)
    is_too_old = oldest and hit.life.added and not Version(oldest).includes(hit.life.added)
    if not oldest or not (is_too_old or hit.life.exists(oldest) is False):
        return hit
    warning = f"fails on {oldest}, the project's oldest Python"
    return replace(hit, status=f"{hit.status}; {warning}" if hit.status else warning)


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
    """The hits with the longest snippet cut or, if that is short or must stay whole, without the last."""
    longest = max(hits, key=lambda hit: len(hit.snippet))
    if len(longest.snippet) < 200 or (longest.kind == "example" and len(hits) > 1):
        return hits[:-1]
    kept = truncate(longest.snippet, len(longest.snippet) * 3 // 4).text.strip()
    snippet = f"{kept.removesuffix(SKIPPED).rstrip()}\n\n{SKIPPED}"
    return [replace(hit, snippet=snippet, complete=False) if hit is longest else hit for hit in hits]
