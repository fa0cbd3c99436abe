"""The whatsnew_for_version tool."""

import json
from itertools import islice

from docs_index_core import NotFoundError, WhatsNew, WhatsNewSection, truncate
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._settings import BUILD_COMMAND
from python_docs_mcp_server._tools.base import Reply, joined, present

MAX_RESULT = 20_000
"""Characters of JSON, however it is escaped and indented."""

_INDENTATION = 64
"""What pretty-printing adds to one object."""
_MIN_BODY = 100
_MAX_RELATED = 8


def whatsnew_for_version(
    session: Session, *, version: str, kind: str | None, start_index: int, max_sections: int
) -> Reply:
    release = session.version_named(version)
    session.prefer_version(release)
    try:
        news = session.index.whats_new(release, kind, start_index)
    except NotFoundError as error:
        raise UserError(
            f"{error} For a newer release, run `{BUILD_COMMAND} --add --versions {release}`."
        ) from error
    note = _note(news, kind)
    frame = {"version": release, "slug": news.slug, "total": news.total, **present(note=note)}
    room = MAX_RESULT - _size({**frame, "sections": [], "next_start_index": news.total})
    sections: list[dict[str, str]] = []
    blocks = [f"# What's new in {release} ({news.slug})", note]
    for section in islice(news.sections, min(max_sections, news.total)):
        fields = _fields(section, section.text[_body_start(section) :])
        if (size := _size(fields)) > room:
            if sections:
                break
            fields = _cut(news, section, room)
            if fields is None:
                raise UserError(
                    f"This section's title and anchor leave no room in {MAX_RESULT:,} characters. "
                    f"Skip it with start_index={start_index + 1}, or read {news.slug} with get_docs."
                )
        sections.append(fields)
        room -= size
        title = f"{section.under}: {section.title}" if section.under else section.title
        blocks.append(f"## {title} (#{section.anchor}, {section.kind})\n\n{fields['body']}")
    end = start_index + len(sections)
    next_start = end if end < news.total else None
    if next_start:
        blocks.append(f"[Sections {start_index + 1} to {end} of {news.total}; go on with start_index={end}]")
    data = {"sections": sections, **frame, **present(next_start_index=next_start)}
    return Reply(data, "\n\n".join(filter(None, blocks)))


def _note(news: WhatsNew, kind: str | None) -> str:
    related = "; ".join(f"{title[:100]} (#{anchor})" for title, anchor in news.related[:_MAX_RELATED])
    return joined(
        f"{news.release} is not indexed, so its page comes from the {news.version} docs."
        if news.version != news.release
        else None,
        None if news.total else f"No section is of kind {kind}. This page has: {', '.join(news.kinds)}.",
        related and f"Sections of other kinds that tell of syntax, to read with get_docs: {related}.",
    )


def _body_start(section: WhatsNewSection) -> int:
    return len(section.text) - len(section.text.partition("\n")[2].lstrip("\n"))


def _fields(section: WhatsNewSection, body: str) -> dict[str, str]:
    return {"title": section.title, "anchor": section.anchor, "kind": section.kind, "body": body}


def _size(fields: object) -> int:
    return len(json.dumps(fields)) + _INDENTATION


def _cut(news: WhatsNew, section: WhatsNewSection, room: int) -> dict[str, str] | None:
    """As much of the section as fits, and the call that gives the rest."""
    max_chars = room
    while max_chars >= _MIN_BODY:
        piece = truncate(section.text, max_chars, _body_start(section))
        call = (
            f'get_docs(slug="{news.slug}", anchor="{section.anchor}", version="{news.version}", '
            f"start_index={piece.next_start})"
        )
        fields = _fields(section, f"{piece.text.rstrip()}\n\nCut here; go on with {call}")
        if (size := _size(fields)) <= room and piece.next_start is not None:
            return fields
        max_chars = len(piece.text) * room // max(size, room) - _MIN_BODY
    return None
