"""The get_docs tool."""

import re
from typing import Any

from docs_index_core import Passage
from python_docs_mcp_server import __version__
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.base import Reply, present

_VERSION_IN_URL = re.compile(r"docs\.python\.org/(?:[a-z-]+/)?(\d\.\d+|2)[.\d]*/")


def get_docs(
    session: Session, *, slug: str, anchor: str | None, version: str | None, max_chars: int, start_index: int
) -> Reply:
    in_url = _VERSION_IN_URL.search(slug)
    choice = session.version(version or (in_url and {"2": "2.7"}.get(in_url[1], in_url[1])))
    index = session.index
    data = session.shelf.results.fetch(
        (
            choice.version,
            slug,
            anchor,
            max_chars,
            start_index,
            str(index.path),
            session.opened.stamp,
            __version__,
        ),
        lambda: _fields(
            index.read(slug, anchor, choice.version, max_chars=max_chars, start_index=start_index)
        ),
    )
    parts = [choice.note, f"Source: {data['url']}", data["content"].strip("\n")]
    if data["truncated"]:
        next_start = data["next_start_index"]
        parts.append(
            f"[Cut at {next_start} of {data['char_count']} characters; go on with start_index={next_start}]"
        )
    return Reply(data | present(note=choice.note), "\n\n".join(filter(None, parts)))


def _fields(passage: Passage) -> dict[str, Any]:
    return {
        "content": passage.content,
        "slug": passage.slug,
        **present(anchor=passage.anchor),
        "title": passage.title,
        "version": passage.version,
        "url": passage.url,
        "char_count": passage.char_count,
        "truncated": passage.truncated,
        **present(next_start_index=passage.next_start_index),
    }
