"""Scores search on a set of questions, over MCP."""

import statistics
from pathlib import Path

from client import Server
from questions import VERSION, Question, load
from report import Row

_UNITS = {
    "hit@1": "share",
    "hit@5": "share",
    "answered in one call": "share",
    "bytes to reach an answer": "bytes",
}


def scores(name: str | Path, ours: Server, peer: Server | None) -> list[Row]:
    questions = load(name)
    mine, theirs = _figures(ours, questions), _figures(peer, questions) if peer else {}
    label = f"{Path(name).stem} ({len(questions)})"
    return [Row(f"{label}, {key}", unit, mine[key], None, theirs.get(key)) for key, unit in _UNITS.items()]


def _figures(server: Server, questions: list[Question]) -> dict[str, float]:
    """An answer costs the search reply, and also `get_docs` unless the snippet already held all of that."""
    first = whole = 0
    sizes: list[int] = []
    for question in questions:
        reply = server.call("search_docs", query=question.query, version=VERSION)
        hits = reply.data.get("hits", [])
        if hit := next((hit for hit in hits if question.accepts(hit["slug"], hit.get("anchor"))), None):
            docs = server.call("get_docs", slug=hit["slug"], anchor=hit.get("anchor"), version=VERSION)
            if content := docs.data.get("content", "").strip():
                is_whole = content in hit.get("snippet", "")
                first, whole = first + (hit is hits[0]), whole + is_whole
                sizes.append(reply.size + (0 if is_whole else docs.size))
    shares = (count / len(questions) for count in (first, len(sizes), whole))
    return dict(zip(_UNITS, (*shares, statistics.mean(sizes or [0])), strict=True))
