"""The whatsnew_for_version tool."""

import json
import math
from itertools import islice
from typing import NamedTuple

from docs_index_core import NotFoundError, Version, WhatsNew, WhatsNewSection, package_key, truncate
from python_docs_mcp_server._docsets.packages.release_notes import release_notes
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
_WAIT_SECONDS = 20


class _Notes(NamedTuple):
    news: WhatsNew
    note: str = ""
    selector: str = ""
    """What a `get_docs` call needs to reach the same docs."""
    package: str = ""
    slug_prefix: str = ""


def whatsnew_for_version(
    session: Session,
    *,
    version: str,
    kind: str | None,
    start_index: int,
    max_sections: int,
    package: str | None = None,
    since: str | None = None,
) -> Reply:
    if package and package_key(package) != "python":
        notes = _package_notes(session, package, version, since, kind, start_index)
    else:
        notes = _python_notes(session, version, since, kind, start_index)
    news = notes.news
    note = joined(
        notes.note,
        None if news.total else f"No section is of kind {kind}. This page has: {', '.join(news.kinds)}.",
    )
    slug = notes.slug_prefix + news.slug
    frame = {**present(package=notes.package), "version": news.release, "slug": slug, "total": news.total}
    frame |= present(note=note)
    room = MAX_RESULT - _size({**frame, "sections": [], "next_start_index": news.total})
    sections: list[dict[str, str]] = []
    subject = joined(notes.package, news.release, since and f"since {since}")
    blocks = [f"# What's new in {subject} ({slug})", note]
    for section in islice(news.sections, min(max_sections, news.total)):
        fields = _fields(notes, section, section.text[_body_start(section) :])
        if (size := _size(fields)) > room:
            if sections:
                break
            fields = _cut(notes, section, room)
            if fields is None:
                raise UserError(
                    f"This section's title and anchor leave no room in {MAX_RESULT:,} characters. "
                    f"Skip it with start_index={start_index + 1}, or read {slug} with get_docs."
                )
        sections.append(fields)
        room -= size
        title = f"{section.under}: {section.title}" if section.under else section.title
        release = fields.get("release", "")
        place = f"{fields.get('slug', '')}#{section.anchor}, {section.kind}"
        blocks.append(
            f"## {joined(None if release in title else release, title)} ({place})\n\n{fields['body']}"
        )
    end = start_index + len(sections)
    next_start = end if end < news.total else None
    if next_start:
        blocks.append(f"[Sections {start_index + 1} to {end} of {news.total}; go on with start_index={end}]")
    data = {"sections": sections, **frame, **present(next_start_index=next_start)}
    return Reply(data, "\n\n".join(filter(None, blocks)))


def _python_notes(session: Session, version: str, since: str | None, kind: str | None, start: int) -> _Notes:
    release = session.version_named(version)
    session.prefer_version(release)
    try:
        if since:
            news = session.index.release_notes(release, session.version_named(since), kind, start)
            return _Notes(news)
        news = session.index.whats_new(release, kind, start)
    except NotFoundError as error:
        raise UserError(
            f"{error} For a newer release, run `{BUILD_COMMAND} --add --versions {release}`."
        ) from error
    related = "; ".join(f"{title[:100]} (#{anchor})" for title, anchor in news.related[:_MAX_RELATED])
    note = joined(
        f"{news.release} is not indexed, so its page comes from the {news.version} docs."
        if news.version != news.release
        else None,
        related and f"Sections of other kinds that tell of syntax, to read with get_docs: {related}.",
    )
    return _Notes(news, note, f', version="{news.version}"')


def _package_notes(
    session: Session, package: str, version: str, since: str | None, kind: str | None, start: int
) -> _Notes:
    version, since = version.strip().lower(), since and since.strip()
    if not (version == "latest" or Version(version).numbers) or (since and not Version(since).numbers):
        raise UserError(
            "version and since are the package's own, such as 2.3 or 2.3.1. version may be latest."
        )
    if is_requirement := not session.packages.find(package):
        from python_docs_mcp_server._docsets.releases.naming import named_release  # Late: it is slow to load.

        package = named_release(package).name
    seconds = _WAIT_SECONDS if session.cache.is_serving else math.inf
    docs = release_notes(session.packages, package, version, seconds, is_requirement=is_requirement)
    source = f"the docs of {docs.package} {docs.version}"
    if not (known := docs.index.whats_new_releases()):
        raise UserError(f"There are no release notes in {source}. lookup_package_docs gives its links.")
    if version == "latest":
        version = ".".join(map(str, Version(known[-1]).numbers[:2]))
    try:
        news = docs.index.release_notes(version, since, kind, start)
    except NotFoundError as error:
        remedy = docs.note or "lookup_package_docs gives its links."
        raise UserError(f"{docs.package} {docs.version}: {error} {remedy}") from error
    ending = f", whose notes end with {known[-1]}" if Version(known[-1]) < Version(docs.version) else ""
    installed = session.packages.find(package)
    own = installed and installed.guides.index
    selector = "" if own and own.version == docs.version else f', package="{docs.package}=={docs.version}"'
    return _Notes(
        news, joined(f"From {source}{ending}.", docs.note), selector, docs.package, docs.slug_prefix
    )


def _body_start(section: WhatsNewSection) -> int:
    return len(section.text) - len(section.text.partition("\n")[2].lstrip("\n"))


def _fields(notes: _Notes, section: WhatsNewSection, body: str) -> dict[str, str]:
    """A section names its release and its page where they are not those of the whole reply."""
    release = section.release != notes.news.release and section.release
    slug = section.slug != notes.news.slug and notes.slug_prefix + section.slug
    fields = {"title": section.title, "anchor": section.anchor, "kind": section.kind, "body": body}
    return fields | present(release=release, slug=slug)


def _size(fields: object) -> int:
    return len(json.dumps(fields)) + _INDENTATION


def _cut(notes: _Notes, section: WhatsNewSection, room: int) -> dict[str, str] | None:
    """As much of the section as fits, and the call that gives the rest."""
    max_chars = room
    while max_chars >= _MIN_BODY:
        piece = truncate(section.text, max_chars, _body_start(section))
        place = f'slug="{notes.slug_prefix}{section.slug}", anchor="{section.anchor}"{notes.selector}'
        call = f"get_docs({place}, start_index={0 if section.is_part else piece.next_start})"
        fields = _fields(notes, section, f"{piece.text.rstrip()}\n\nCut here; go on with {call}")
        if (size := _size(fields)) <= room and piece.next_start is not None:
            return fields
        max_chars = len(piece.text) * room // max(size, room) - _MIN_BODY
    return None
