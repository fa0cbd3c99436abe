"""A package at a version: its API, read from a distribution's files, and its guides."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from docs_index_builder import Distribution, PackageEntry
from docs_index_core import InvalidArgumentError, NotFoundError, Passage, Version, truncate
from python_docs_mcp_server._errors import UserError

from ..docset import Docset, DocsIndex, Reading, Request
from .store import index_name

if TYPE_CHECKING:
    from .docsets import PackageDocsets

_LINK_TO_PAGE = re.compile(r"\]\([\w./-]+[#)]")


class PackageDocset(Docset):
    """It has a distribution, or guides that were added under `guides_key`, or both."""

    def __init__(
        self, docsets: "PackageDocsets", distribution: Distribution | None, guides_key: str | None
    ) -> None:
        self._docsets = docsets
        self._store = docsets.cache.packages
        self._guides_key = guides_key
        self.distribution = distribution
        self.name = distribution.name if distribution else guides_key or ""
        self.version = distribution.version if distribution else docsets.open_guides(self.name).versions[-1]

    @property
    def indexes(self) -> list[DocsIndex]:
        return [each for each in (self.api_index, self.guides) if each]

    @cached_property
    def index_name(self) -> str:
        """Worked out once in a call: for an editable install it takes a look at every file."""
        assert self.distribution and self._docsets.environment
        return index_name(self._docsets.environment, self.distribution)

    @property
    def needs_indexing(self) -> bool:
        return self.distribution is not None and not self._store.find(self.index_name)

    @property
    def api_index(self) -> DocsIndex | None:
        index = self.distribution and self._docsets.open_derived(self.index_name)
        return index and DocsIndex(self.name, index.versions[-1], index)

    @cached_property
    def guides(self) -> DocsIndex | None:
        """In the version that fits the distribution, or else the newest."""
        if not (key := self._guides_key):
            return None
        index, numbers = self._docsets.open_guides(key), Version(self.version).numbers
        for version in reversed(index.versions):
            if numbers[: len(series := Version(version).numbers)] == series:
                return DocsIndex(self.name, version, index, f"{key}/")
        note = f"These guides are for {key} {index.versions[-1]}, but {self.version} is installed."
        return DocsIndex(self.name, index.versions[-1], index, f"{key}/", note)

    def entry(self, name: str) -> PackageEntry:
        """Any dotted name's entry, with no wait for an index. Raises NotFoundError."""
        if not self.distribution or not (opened := self._docsets.opened):
            raise NotFoundError(self._docsets.absence_note(name))
        if not self.needs_indexing:
            return opened.api.read(name)
        try:
            return self._store.read_unindexed(opened, name)
        finally:
            if self._docsets.cache.is_serving:
                self._docsets.start_indexing([self])

    def read(self, request: Request) -> Reading:
        if not self.distribution or "://" in request.slug:
            return self._read_guides(request)
        if "/" in request.slug:
            with suppress(NotFoundError):
                return self._read_guides(request)
            return self._read_shipped_guide(self.distribution, request)
        try:
            return self._read_name(self.distribution, request)
        except NotFoundError:
            # Guides know names that only exist at run time.
            with suppress(NotFoundError):
                return self._read_guides(request)
            raise

    def _read_name(self, distribution: Distribution, request: Request) -> Reading:
        name = request.slug
        if name.partition(".")[0] not in distribution.import_names and distribution.import_names:
            name = _main_module(distribution)
        if anchor := request.anchor:
            is_whole = anchor == name or ("." in anchor and self._docsets.distribution(anchor))
            name = anchor if is_whole else f"{name}.{anchor}"
        entry = self.entry(name)
        size, package = len(entry.text), entry.package
        if request.start_index >= max(size, 1):
            raise InvalidArgumentError(
                f"start_index {request.start_index} is out of range: use 0 to {max(size - 1, 0)}."
            )
        piece = truncate(entry.text, request.max_chars, request.start_index)
        passage = Passage(
            piece.text, entry.slug, entry.name, entry.name, package.version, entry.url, size, piece.next_start
        )
        return Reading(passage, package.name, "installed", distribution=distribution)

    def _read_shipped_guide(self, distribution: Distribution, request: Request) -> Reading:
        note = self._docsets.prepare([self]).note
        if not (source := self.api_index):
            raise UserError(note)
        passage = request.read(source.index, source.version)
        passage = replace(passage, url=_shipped_file(distribution, passage.slug).as_uri())
        return Reading(passage, self.name, "installed", distribution=distribution)

    def _read_guides(self, request: Request) -> Reading:
        if not (guides := self.guides):
            raise NotFoundError(f"{self.name} has no guides here.")
        slug, prefix = request.slug, guides.slug_prefix
        if "://" not in slug and ("/" in slug or "." not in slug):
            slug = slug.partition("/")[2] or "index"
        passage = request._replace(slug=slug).read(guides.index, guides.version)
        links = _LINK_TO_PAGE.search(passage.content) and f"To follow a link, put {prefix} before it."
        note = " ".join(filter(None, [guides.note, links]))
        return Reading(replace(passage, slug=prefix + passage.slug), self.name, "guides added by hand", note)


def _main_module(distribution: Distribution) -> str:
    """Below any namespace that it shares with others: `google.cloud.storage`, not `google`."""
    name, files = distribution.import_names[0], distribution.files
    while not files.modules.get(name) and len(below := files.submodules.get(name, [])) == 1:
        name = f"{name}.{below[0]}"
    return name


def _shipped_file(distribution: Distribution, slug: str) -> Path:
    """A guide's slug is its path without the suffix, after the package's name if it lies outside it."""
    stems = (slug, slug.partition("/")[2])
    names = (name for name in distribution.files.names if name.endswith((".md", ".rst")))
    file = next((name for name in names if name.rpartition(".")[0] in stems), None)
    is_readme = stems[1] == "README"
    return Path(distribution.files.path(file)) if file and not is_readme else distribution.readme_path
