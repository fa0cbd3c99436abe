"""Scores search on a set of questions, over MCP."""

import statistics
from pathlib import Path

from client import Server
from questions import VERSION, Question, load
from report import Row

_SURE = 0.9


def scores(name: str | Path, ours: Server, peer: Server | None) -> list[Row]:
    questions = load(name)
    mine, theirs = _figures(ours, questions), _figures(peer, questions) if peer else {}
    label = f"{Path(name).stem} ({len(questions)})"
    return [
        Row(f"{label}, {key}", "bytes" if key.startswith("bytes") else "share", value, None, theirs.get(key))
        for key, value in mine.items()
    ]


def _figures(server: Server, questions: list[Question]) -> dict[str, float]:
    return _fact_figures(server, questions) if questions[0].quotations else _entry_figures(server, questions)


def _fact_figures(server: Server, questions: list[Question]) -> dict[str, float]:
    replies = [server.call("search_docs", query=question.query, version=VERSION) for question in questions]
    shown = (" ".join(hit.get("snippet", "") for hit in reply.data.get("hits", [])) for reply in replies)
    return {
        "fact shown": statistics.mean(map(Question.is_answered_by, questions, shown)),
        "bytes in the reply": statistics.mean(reply.size for reply in replies),
    }


def _entry_figures(server: Server, questions: list[Question]) -> dict[str, float]:
    """An answer costs the search reply, and also `get_docs` unless the snippet already held all of that."""
    first = whole = 0
    sizes: list[int] = []
    sure: list[bool] = []
    for question in questions:
        reply = server.call("search_docs", query=question.query, version=VERSION)
        hits = reply.data.get("hits", [])
        sure += [
            question.accepts(hit["slug"], hit.get("anchor")) for hit in hits[:1] if hit["score"] >= _SURE
        ]
        if hit := next((hit for hit in hits if question.accepts(hit["slug"], hit.get("anchor"))), None):
            docs = server.call("get_docs", slug=hit["slug"], anchor=hit.get("anchor"), version=VERSION)
            if content := docs.data.get("content", "").strip():
                is_whole = content in hit.get("snippet", "")
                first, whole = first + (hit is hits[0]), whole + is_whole
                sizes.append(reply.size + (0 if is_whole else docs.size))
    return {
        "hit@1": first / len(questions),
        "hit@5": len(sizes) / len(questions),
        f"right of first hits scored {_SURE} or more": statistics.mean(sure or [0]),
        "answered in one call": whole / len(questions),
        "bytes to reach an answer": statistics.mean(sizes or [0]),
    }
