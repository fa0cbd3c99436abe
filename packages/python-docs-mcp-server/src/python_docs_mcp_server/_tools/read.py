"""The get_docs tool."""

import re
from typing import Any

from docs_index_core import NotFoundError, Passage, Version
from python_docs_mcp_server import __version__
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._session import Session, VersionChoice
from python_docs_mcp_server._settings import KNOWN_VERSIONS, pinned_version
from python_docs_mcp_server._tools.base import Reply, joined, present
from python_docs_mcp_server._tools.read_package import Request, explain_absence, read_package

_VERSION_IN_URL = re.compile(r"docs\.python\.org/(?:[a-z-]+/)?(\d\.\d+|2)[.\d]*/")


def get_docs(
    session: Session, *, slug: str, anchor: str | None, version: str | None, max_chars: int, start_index: int
) -> Reply:
    request = Request(slug, anchor, max_chars, start_index)
    if found := read_package(session, request, version):
        data = {"package": found.package, **_fields(found.passage)}
        return _reply(data, f"{found.package} {data['version']} ({found.origin}).", found.note)
    version = version or _version_in_url(slug)
    choice = None if version else _newer_than_guessed(session, request)
    choice = choice or session.version(version)
    index = session.index
    try:
        data = session.shelf.results.fetch(
            (choice.version, *request, str(index.path), session.opened.stamp, __version__),
            lambda: _fields(request.read(index, choice.version)),
        )
    except NotFoundError as error:
        if absence := explain_absence(session, request, choice.version):
            raise UserError(absence) from error
        # The version may be the cause, if it is not the project's own.
        raise NotFoundError(joined(str(error), choice.note)) from error
    return _reply(data, None, choice.note)


def _version_in_url(slug: str) -> str | None:
    if not (found := _VERSION_IN_URL.search(slug)):
        return None
    return "2.7" if found[1] == "2" else found[1]


def _newer_than_guessed(session: Session, request: Request) -> VersionChoice | None:
    """A guess from PATH, often the system's old Python, is no reason to withhold a newer name's docs."""
    project = session.project
    if pinned_version() or not project.is_from_path or not project.version:
        return None
    symbol = session.symbol(request.tidied().slug)
    if not symbol or not symbol.life.added or Version(project.version).includes(symbol.life.added):
        return None
    if not (versions_with_it := [version for version in KNOWN_VERSIONS if symbol.exists(version)]):
        return None
    session.prefer_version(versions_with_it[0])
    indexed = [version for version in versions_with_it if version in session.index.versions]
    note = joined(f"{symbol.name} was added in {symbol.life.added}.", *session.project_notes(project))
    return VersionChoice(indexed[0], note) if indexed else None


def _reply(data: dict[str, Any], origin: str | None, note: str | None) -> Reply:
    parts = [note, joined(origin, f"Source: {data['url']}"), data["content"].strip("\n")]
    if data["truncated"]:
        next_start = data["next_start_index"]
        parts.append(
            f"[Cut at {next_start} of {data['char_count']} characters; go on with start_index={next_start}]"
        )
    return Reply(data | present(note=note), "\n\n".join(filter(None, parts)))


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
