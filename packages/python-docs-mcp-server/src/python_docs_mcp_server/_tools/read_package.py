"""get_docs for what is not Python's: an installed package's names and guides, and guides added by hand."""

import re
import sys
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from docs_index_core import Index, InvalidArgumentError, NotFoundError, Passage, truncate
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._project import parse_version
from python_docs_mcp_server._session import Session

if TYPE_CHECKING:
    from docs_index_builder import Distribution
    from python_docs_mcp_server._packages import PackageIndex

_PYTHON_FOLDER = re.compile(
    r"(builtins|c-api|deprecations|extending|faq|howto|installing|library|reference|tutorial|using|whatsnew)/"
)
"""A slug that starts with one of these is a page of Python's docs, whatever is installed."""
_LINK_TO_PAGE = re.compile(r"\]\([\w./-]+[#)]")


class Request(NamedTuple):
    slug: str
    anchor: str | None
    max_chars: int
    start_index: int

    def read(self, index: Index, version: str) -> Passage:
        return index.read(
            self.slug, self.anchor, version, max_chars=self.max_chars, start_index=self.start_index
        )

    def tidied(self) -> "Request":
        """With the anchor apart from the slug, and without what people write around a name."""
        slug, _, fragment = self.slug.strip().partition("#")
        anchor = (self.anchor or "").strip().removeprefix("#") or fragment
        slug = slug.strip("`").removeprefix("@").removesuffix("()")
        if not slug:
            return self._replace(slug=anchor, anchor=None)
        return self._replace(slug=slug, anchor=anchor or None)


class PackagePassage(NamedTuple):
    package: str
    passage: Passage
    origin: str
    note: str | None


def read_package(session: Session, request: Request, python: str | None) -> PackagePassage | None:
    """None if the request is for Python's docs."""
    request = request.tidied()
    if "://" in request.slug:
        return None if "docs.python.org" in request.slug else _read_guides_by_url(session, request)
    if _is_in_python_docs(session, request.slug, parse_version(python or "")) or not session.has_packages:
        return None
    if "/" not in request.slug:
        request = request._replace(slug=session.installed.without_alias(request.slug))
    first = re.split(r"[./]", request.slug)[0]
    guides = session.installed.guides(first)
    distribution = session.installed.distribution(first if "/" in request.slug else request.slug)
    if distribution is None:
        return guides and _read_added_guides(guides, request)
    if "/" in request.slug:
        if guides:
            with suppress(NotFoundError):
                return _read_added_guides(guides, request)
        return _read_shipped_guide(session, distribution, request)
    try:
        return _read_name(session, distribution, request)
    except NotFoundError:
        # Guides know names that only exist at run time.
        if guides:
            with suppress(NotFoundError):
                return _read_added_guides(guides, request)
        raise


def explain_absence(session: Session, request: Request, python: str) -> str | None:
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

    if not session.installed.declared(first):
        if not session.project.environment or session.index.history.candidates(first):
            return None
        is_known = first.lower() in known_packages().import_names
        if not is_known and (near := full_names(session, name, seconds=0)):
            return str(NotFoundError(f"{name[:120]!r} needs its package and module.", near[:5]))
        if not is_known and (not first.isidentifier() or _is_misspelt_module(first)):
            return None
    return f"{session.installed.absence_note(first)} lookup_package_docs gives any package's links."


def _is_misspelt_module(name: str) -> bool:
    """`jsno` and `subproces` are slips. `ujson` and `httpx`, which add to a module's name, are packages."""
    return any(
        4 <= len(name) <= len(module) for module in get_close_matches(name, sys.stdlib_module_names, 1, 0.75)
    )


def _is_in_python_docs(session: Session, slug: str, python: str | None) -> bool:
    if "/" in slug:
        return bool(_PYTHON_FOLDER.match(slug))
    return session.is_standard_library(slug.partition(".")[0], python)


def _read_name(session: Session, distribution: "Distribution", request: Request) -> PackagePassage:
    """Read from the package's source, so it never waits for an index."""
    name = request.slug
    if name.partition(".")[0] not in distribution.import_names and distribution.import_names:
        name = _main_module(distribution)
    if anchor := request.anchor:
        is_whole = anchor == name or ("." in anchor and session.installed.distribution(anchor))
        name = anchor if is_whole else f"{name}.{anchor}"
    entry = session.installed.read(name)
    if request.start_index >= max(len(entry.text), 1):
        raise InvalidArgumentError(
            f"start_index {request.start_index} is out of range: use 0 to {max(len(entry.text) - 1, 0)}."
        )
    piece = truncate(entry.text, request.max_chars, request.start_index)
    package = entry.package
    passage = Passage(
        piece.text,
        entry.slug,
        entry.name,
        entry.name,
        package.version,
        entry.url,
        len(entry.text),
        piece.next_start,
    )
    return PackagePassage(package.name, passage, "installed", session.package_note(distribution))


def _main_module(distribution: "Distribution") -> str:
    """Below any namespace that it shares with others: `google.cloud.storage`, not `google`."""
    name, files = distribution.import_names[0], distribution.files
    while not files.modules.get(name) and len(below := files.submodules.get(name, [])) == 1:
        name = f"{name}.{below[0]}"
    return name


def _read_shipped_guide(session: Session, distribution: "Distribution", request: Request) -> PackagePassage:
    ready, note = session.installed.indexes([distribution])
    if not ready:
        raise UserError(note)
    passage = request.read(ready[0].index, ready[0].version)
    passage = replace(passage, url=_shipped_file(distribution, passage.slug).as_uri())
    return PackagePassage(distribution.name, passage, "installed", session.package_note(distribution))


def _shipped_file(distribution: "Distribution", slug: str) -> Path:
    """A guide's slug is its path without the suffix, after the package's name if it lies outside it."""
    stems = (slug, slug.partition("/")[2])
    names = (name for name in distribution.files.names if name.endswith((".md", ".rst")))
    file = next((name for name in names if name.rpartition(".")[0] in stems), None)
    is_readme = stems[1] == "README"
    return Path(distribution.files.path(file)) if file and not is_readme else distribution.readme_path


def _read_added_guides(guides: "PackageIndex", request: Request) -> PackagePassage:
    slug = request.slug
    if "://" not in slug and ("/" in slug or "." not in slug):
        slug = slug.partition("/")[2] or "index"
    passage = request._replace(slug=slug).read(guides.index, guides.version)
    passage = replace(passage, slug=f"{guides.slug_prefix}{passage.slug}")
    links = _LINK_TO_PAGE.search(passage.content) and f"To follow a link, put {guides.slug_prefix} before it."
    note = " ".join(filter(None, [guides.note, links]))
    return PackagePassage(guides.package, passage, "guides added by hand", note or None)


def _read_guides_by_url(session: Session, request: Request) -> PackagePassage | None:
    for guides in filter(None, map(session.installed.guides, session.shelf.guides.names())):
        if any(each.base_url and request.slug.startswith(each.base_url) for each in guides.index.releases):
            return _read_added_guides(guides, request)
    return None
