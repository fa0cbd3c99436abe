"""A package at a version: its API, read from a distribution's files, and its guides."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from docs_index_builder import Distribution, PackageEntry
from docs_index_core import InvalidArgumentError, NotFoundError, Passage, package_key, truncate
from python_docs_mcp_server._errors import UserError

from ..docset import DocsIndex, Reading, Request
from .guide_reading import joined_with_guides, read_guides
from .guide_request import GUIDES_SECONDS, GuideRequest
from .guides import Guides
from .store import index_name

if TYPE_CHECKING:
    from .docsets import PackageDocsets


@dataclass(eq=False)
class PackageDocset:
    docsets: "PackageDocsets"
    name: str
    version: str
    distribution: Distribution | None = None
    """Without one, it has only guides."""
    added_key: str | None = None
    """What the user added guides under, if they did."""

    @property
    def key(self) -> str:
        return self.distribution.key if self.distribution else package_key(self.name)

    @cached_property
    def guides(self) -> Guides:
        return Guides(self)

    @cached_property
    def index_name(self) -> str:
        """Worked out once in a call: for an editable install it takes a look at every file."""
        assert self.distribution and self.docsets.environment
        return index_name(self.docsets.environment, self.distribution)

    @property
    def needs_indexing(self) -> bool:
        return self.distribution is not None and not self.docsets.cache.packages.find(self.index_name)

    @property
    def api_index(self) -> DocsIndex | None:
        index = self.distribution and self.docsets.open_derived(self.index_name)
        return index and DocsIndex(self.name, index.versions[-1], index)

    def entry(self, name: str) -> PackageEntry:
        """Any dotted name's entry, with no wait for an index. Raises NotFoundError."""
        entry = self._entry_from_source(name)

        def is_same(other: str) -> bool:
            with suppress(NotFoundError):
                return self._entry_from_source(other).name == entry.name
            return False

        return joined_with_guides(entry, guides, is_same) if (guides := self.guides.index) else entry

    def read(self, request: Request) -> Reading:
        if not self.distribution or "://" in request.slug:
            return self._read_guides(request)
        is_page = "/" in request.slug
        GuideRequest(self).download(GUIDES_SECONDS if is_page else 0)
        read_files = partial(self._read_shipped_guide if is_page else self._read_name, self.distribution)
        # Guides also know names that only exist at run time.
        readers = (self._read_guides, read_files) if is_page else (read_files, self._read_guides)
        errors: list[NotFoundError] = []
        for reader in readers if self.guides.index else [read_files]:
            try:
                return reader(request)
            except NotFoundError as error:
                errors.append(error)
        shortfall = is_page and GuideRequest(self).shortfall()
        raise NotFoundError(f"{errors[0]} {shortfall}") if shortfall else errors[0]

    def _entry_from_source(self, name: str) -> PackageEntry:
        if not self.distribution or not (opened := self.docsets.opened):
            raise NotFoundError(self.docsets.absence_note(name))
        if not self.needs_indexing:
            return opened.api.read(name)
        try:
            return self.docsets.cache.packages.read_unindexed(opened, name)
        finally:
            if self.docsets.cache.is_serving:
                self.docsets.start_indexing([self])

    def _read_name(self, distribution: Distribution, request: Request) -> Reading:
        name = request.slug
        if name.partition(".")[0] not in distribution.import_names and distribution.import_names:
            name = _main_module(distribution)
        if anchor := request.anchor:
            is_whole = anchor == name or ("." in anchor and self.docsets.distribution(anchor))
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
        note = self.docsets.prepare([self]).note
        if not (source := self.api_index):
            raise UserError(note)
        passage = request.read(source.index, source.version)
        passage = replace(passage, url=_shipped_file(distribution, passage.slug).as_uri())
        return Reading(passage, self.name, "installed", distribution=distribution)

    def _read_guides(self, request: Request) -> Reading:
        assert self.guides.index
        return read_guides(self.guides.index, request)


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
