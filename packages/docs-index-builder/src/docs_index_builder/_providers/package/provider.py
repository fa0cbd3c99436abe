"""Hands one installed distribution to the index writer."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from docs_index_builder._api.facts.decorators import kind_of
from docs_index_builder._api.facts.overview import overview
from docs_index_builder._api.locating import locate
from docs_index_builder._api.outline import other_names
from docs_index_builder._api.rendering.entries import EntryWriter, version_notes
from docs_index_builder._api.rendering.guides import guide_pages
from docs_index_builder._api.resolving import make_resolver
from docs_index_builder._api.resolving.modules import Modules
from docs_index_builder._api.resolving.nodes import Node
from docs_index_builder._api.summaries.storage import pack, summary_as_row
from docs_index_builder._distributions.distribution import Distribution
from docs_index_builder._distributions.environment import Environment
from docs_index_builder._errors import BuildError
from docs_index_builder._providers.package.catalog import Catalog, Item, path_of
from docs_index_builder._providers.package.hints import package_hints
from docs_index_builder._providers.package.priors import Written
from docs_index_builder._providers.package.shortcuts import shortcuts
from docs_index_builder._providers.package.vocabulary import vocabulary
from docs_index_core import (
    CHILD_MARK,
    Docs,
    DocsIndexError,
    Entry,
    Hints,
    IndexWriter,
    Name,
    NotFoundError,
    Page,
    Release,
)


def index_distribution(
    environment: Environment, distribution: Distribution, output: str | os.PathLike[str]
) -> Release:
    """Replaces `output` with the index of one installed distribution. None of its code runs."""
    provider = InstalledProvider(environment, distribution)
    try:
        with IndexWriter(output, provider.hints()) as writer:
            writer.add_docs(Docs(provider.release, tuple(provider.pages)))
            for key, data in provider.attachments():
                writer.attach(key, data)
    except DocsIndexError as error:
        raise BuildError(str(error)) from error
    return provider.release


class InstalledProvider:
    def __init__(self, environment: Environment, distribution: Distribution) -> None:
        self._distribution = distribution
        self._resolver = make_resolver(Modules(environment, is_whole=True))
        self._writer = EntryWriter(self._resolver)
        self._catalog = Catalog(self._resolver, distribution)
        self._places: dict[str, tuple[str, str, str, str, int]] = {}
        self._written: list[Written] = []
        self.pages = [
            *guide_pages(environment, distribution),
            *map(self._page, filter(_has_page, self._catalog.modules.values())),
        ]
        self.release = Release(
            distribution.version, distribution.version, distribution.name, source="the installed package"
        )

    def hints(self) -> Hints:
        hints = package_hints(self._written, self._distribution.readme()[0], self._phrases())
        return replace(hints, subject=f"{self._distribution.name} {self._distribution.version}")

    def attachments(self) -> Iterator[tuple[str, bytes]]:
        """With these, resolving a name parses no file."""
        yield "overview", pack(overview(self._resolver, self._distribution))
        entries: dict[str, dict[str, tuple[str, str]]] = {}
        for item in self._catalog.by_path.values():
            if isinstance(item.node, Node):
                entries.setdefault(item.node.module.name, {})[item.node.qualname] = item.module, item.name
        for name, place in self._places.items():
            yield f"entry:{name}", json.dumps(place).encode()
        for node in self._catalog.all_modules:
            if node.module.distribution is self._distribution:
                summaries = list(map(summary_as_row, node.module.summaries))
                yield (
                    f"module:{node.path}",
                    pack([summaries, entries.get(node.path, {}), shortcuts(self._resolver, node)]),
                )

    def _phrases(self) -> dict[str, list[str]]:
        """The vocabulary's phrases by entry, for the names that this version has."""
        phrases: dict[str, list[str]] = {}
        written = {path_of(each.item.node): each.item.name for each in self._written}
        for name, own in vocabulary(self._distribution.import_names).items():
            with suppress(NotFoundError):
                if entry := written.get(path_of(locate(self._resolver, name).found)):
                    phrases.setdefault(entry, []).extend(own)
        return phrases

    def _page(self, module: Item) -> Page:
        entries: list[Entry] = []
        self._add_entries(module, None, entries)
        return Page(module.name, tuple(entries))

    def _add_entries(
        self, item: Item, parent: int | None, entries: list[Entry], owner: Item | None = None
    ) -> None:
        text = self._writer.write(item.name, item.node)
        blocks = [text.markdown]
        if isinstance(item.node, Node) and item.node.kind in ("module", "class"):
            blocks += other_names(
                self._resolver, item.node, {each.name.rpartition(".")[2] for each in item.members}
            )
        if isinstance(node := item.node, Node):
            if (home := node.module.distribution) is self._distribution:
                self._places[item.name] = (
                    item.module,
                    kind_of(node),
                    node.module.name,
                    node.summary.file,
                    node.binding.line,
                )
            else:
                blocks.append(f"It is defined in {home.name} {home.version}.")
        role = self._role(item)
        self._written.append(Written(item, text, role, owner))
        aliases = {name.rpartition(".")[2] for name in item.other_names} - {item.name.rpartition(".")[2]}
        place = len(entries)
        entries.append(
            Entry(
                item.name,
                "section" if parent is None else "definition",
                item.name,
                "\n\n".join([*blocks, *[CHILD_MARK] * len(item.members)]),
                parent,
                signatures=(text.signature,) if text.signature else (),
                summary=text.summary,
                names=(Name(item.name, "py", role, item.name),),
                notes=version_notes(text.markdown),
                index_terms=tuple(sorted(aliases)),
                inbound_links=item.mentions,
            )
        )
        for member in item.members:
            self._add_entries(member, place, entries, None if parent is None else item)

    def _role(self, item: Item) -> str:
        """As Sphinx calls it."""
        if not isinstance(node := item.node, Node) or (node.kind == "value" and not node.owner):
            return "data"
        if node.kind == "class":
            bases = (base for each in self._resolver.lineage(node) for base in self._resolver.bases(each))
            if any(
                base and not isinstance(base, Node) and base.name.endswith(("Error", "Exception", "Warning"))
                for base in bases
            ):
                return "exception"
        return kind_of(node)


def _has_page(module: Item) -> bool:
    """Not a module that says nothing, and whose objects all have better names elsewhere."""
    node = module.node
    return bool(module.members) or (
        isinstance(node, Node) and (node.module.is_package or bool(node.summary.doc))
    )
