"""The get_docs tool."""

import re
import sys
from difflib import get_close_matches
from typing import TYPE_CHECKING

from docs_index_core import NotFoundError, Version
from python_docs_mcp_server._docsets import PythonDocset, Reading, Request
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._project import parse_version
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._settings import KNOWN_VERSIONS, pinned_version
from python_docs_mcp_server._tools.base import Reply, joined, present

if TYPE_CHECKING:  # It imports the builder, which a look-up in Python's docs can do without.
    from python_docs_mcp_server._docsets.packages.docset import PackageDocset

_VERSION_IN_URL = re.compile(r"docs\.python\.org/(?:[a-z-]+/)?(\d\.\d+|2)[.\d]*/")
_PYTHON_FOLDER = re.compile(
    r"(builtins|c-api|deprecations|extending|faq|howto|installing|library|reference|tutorial|using|whatsnew)/"
)
"""A slug that starts with one of these is a page of Python's docs, whatever is installed."""


def get_docs(
    session: Session,
    *,
    slug: str,
    anchor: str | None,
    version: str | None,
    max_chars: int,
    start_index: int,
    package: str | None = None,
) -> Reply:
    request = Request(slug, anchor, max_chars, start_index)
    reading = (
        _read_in(session, request.tidied(), package or "")
        or _read_package(session, request.tidied(), version)
        or _read_python(session, request, version)
    )
    passage = reading.passage
    note = joined(reading.note, reading.distribution and session.package_note(reading.distribution))
    data = {
        **present(package=reading.package),
        "content": passage.content,
        "slug": passage.slug,
        **present(anchor=passage.anchor),
        "title": passage.title,
        "version": passage.version,
        "url": passage.url,
        "char_count": passage.char_count,
        "truncated": passage.truncated,
        **present(next_start_index=passage.next_start_index, note=note),
    }
    origin = reading.package and f"{reading.package} {passage.version} ({reading.origin})."
    parts = [note, joined(origin, passage.url and f"Source: {passage.url}"), passage.content.strip("\n")]
    if passage.truncated:
        end = passage.next_start_index
        parts.append(f"[Cut at {end} of {passage.char_count} characters; go on with start_index={end}]")
    return Reply(data, "\n\n".join(filter(None, parts)))


def _read_in(session: Session, request: Request, package: str) -> Reading | None:
    """From the package or release that the call names. The slug may leave out its module."""
    name = session.use_package(package)
    if name.lower() in ("", "python", "stdlib") or (
        not session.overlay and session.is_standard_library(name)
    ):
        return None
    if not (docset := session.packages.find(name)):
        raise UserError(session.packages.absence_note(name))
    slug, distribution = session.packages.without_alias(request.slug), docset.distribution
    if distribution and distribution.import_names and "/" not in slug and not session.packages.holding(slug):
        slug = f"{distribution.import_names[0]}.{slug}"
    reading = _read_or_explain(session, session.packages.holding(slug) or docset, request._replace(slug=slug))
    is_laid_over = (
        session.overlay and reading.distribution and reading.distribution.key in session.overlay.changes
    )
    return reading._replace(origin="from its wheel") if is_laid_over else reading


def _read_package(session: Session, request: Request, python: str | None) -> Reading | None:
    """None if the request is for Python's docs."""
    if _is_in_python_docs(session, request.slug, parse_version(python or "")) or not session.has_packages:
        return None
    if "/" not in request.slug:
        request = request._replace(slug=session.packages.without_alias(request.slug))
    docset = session.packages.holding(request.slug)
    return docset and _read_or_explain(session, docset, request)


def _read_or_explain(session: Session, docset: "PackageDocset", request: Request) -> Reading:
    """A name that the package has removed gets the answer that `check_code` gives."""
    try:
        return docset.read(request)
    except NotFoundError as error:
        from python_docs_mcp_server._search import removal_of  # Imported late: only an error needs it.

        if "/" not in request.slug and (finding := removal_of(session, request.slug)):
            raise UserError(finding.advice) from error
        raise


def _is_in_python_docs(session: Session, slug: str, python: str | None) -> bool:
    if "://" in slug:
        return "docs.python.org" in slug
    if "/" in slug:
        return bool(_PYTHON_FOLDER.match(slug))
    return session.is_standard_library(slug.partition(".")[0], python)


def _read_python(session: Session, request: Request, version: str | None) -> Reading:
    version = version or _version_in_url(request.slug)
    docset = (None if version else _newer_than_guessed(session, request)) or session.python(version)
    try:
        return docset.read(request)
    except NotFoundError as error:
        if absence := _explain_absence(session, request, docset.version):
            raise UserError(absence) from error
        # The version may be the cause, if it is not the project's own.
        raise NotFoundError(joined(str(error), docset.note)) from error


def _version_in_url(slug: str) -> str | None:
    if not (found := _VERSION_IN_URL.search(slug)):
        return None
    return "2.7" if found[1] == "2" else found[1]


def _newer_than_guessed(session: Session, request: Request) -> PythonDocset | None:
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
    return session.python_at(indexed[0], note) if indexed else None


def _explain_absence(session: Session, request: Request, python: str) -> str | None:
    """What to say of a name that Python's docs lack, if it seems to be another package's."""
    name = request.tidied().slug
    first = name.partition(".")[0]
    if "/" in name or session.is_standard_library(first, python):
        return None
    if not session.project.environment and not session.project.dependencies:
        return None
    # Imported late: only an error needs these.
    from python_docs_mcp_server._known_packages import known_packages
    from python_docs_mcp_server._search import full_names

    if not session.packages.declared(first):
        if not session.project.environment or session.index.history.candidates(first):
            return None
        is_known = first.lower() in known_packages().import_names
        if not is_known and (near := full_names(session, name, seconds=0)):
            return str(NotFoundError(f"{name[:120]!r} needs its package and module.", near[:5]))
        if not is_known and (not first.isidentifier() or _is_misspelt_module(first)):
            return None
    return f"{session.packages.absence_note(first)} lookup_package_docs gives any package's links."


def _is_misspelt_module(name: str) -> bool:
    """`jsno` and `subproces` are slips. `ujson` and `httpx`, which add to a module's name, are packages."""
    return any(
        4 <= len(name) <= len(module) for module in get_close_matches(name, sys.stdlib_module_names, 1, 0.75)
    )
