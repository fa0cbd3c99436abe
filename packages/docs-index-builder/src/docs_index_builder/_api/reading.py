"""Reads the entry of one name: from its distribution's index if there is one, else from the source."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from docs_index_builder._api.facts.decorators import kind_of
from docs_index_builder._api.facts.overview import overview
from docs_index_builder._api.locating import locate
from docs_index_builder._api.naming import likely_name
from docs_index_builder._api.outline import has_entry, member_names, other_names
from docs_index_builder._api.resolving.nodes import Node, Unread
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._distributions.distribution import Distribution
from docs_index_builder._text import clean, one_line
from docs_index_core import IndexFileError, bare_name
from docs_index_core.api import ObjectKind, Package
from docs_index_core.history import VersionNote

_WHOLE = 10**9


@dataclass(frozen=True, slots=True)
class PackageEntry:
    name: str
    """The name that users import, which is its anchor in the index."""
    slug: str
    """Its page in the index."""
    kind: ObjectKind
    text: str
    """Markdown. A class or module has an outline, and a package's bare name has its README too."""
    package: Package
    url: str
    """The source file, with the line."""

    @property
    def notes(self) -> tuple[VersionNote, ...]:
        from docs_index_builder._api.rendering.entries import version_notes

        return version_notes(self.text)


class EntryReader:
    """`from_source` uses no index, since an index holds its summaries without their docstrings."""

    def __init__(self, resolver: ApiResolver, from_source: ApiResolver) -> None:
        self._resolver = resolver
        self._from_source = from_source

    def read(self, name: str) -> PackageEntry:
        name = bare_name(name).replace(":", ".")
        modules = self._resolver.modules
        if not modules.providers(name.partition(".")[0]) and (
            distribution := modules.environment.distribution(name)
        ):
            name = next(filter(modules.providers, distribution.import_names), "")
            if not name:
                return self._readme_only(distribution)
        entry = self._indexed(name, modules.environment.owner(name)) if "." in name else None
        return entry or self._resolved(name)

    def _resolved(self, name: str) -> PackageEntry:
        node, holder, reached_as = locate(self._resolver, name)
        if isinstance(node, Unread):
            return self._from_files(name, name, holder.path, holder, "attribute")
        slug, public = self.place(node, reached_as)
        distribution = node.module.distribution
        # An old name's warning belongs to that name, and not to the entry that it leads to.
        entry = None if node.deprecation else self._indexed(public, distribution)
        entry = entry or self._from_files(name, public, slug, node, kind_of(node))
        return entry if "." in public else replace(entry, text=self._with_readme(distribution, entry.text))

    def place(self, node: Node, reached_as: str) -> tuple[str, str]:
        """The slug and the name of its entry."""
        if node.kind == "module":
            return node.path, node.path
        if stored := node.module.entries.get(node.qualname):
            return stored[0], stored[1]
        resolver = self._resolver
        name = likely_name(resolver, node, reached_as)
        slug = name.rpartition(".")[0]
        while "." in slug and not resolver.modules.providers(slug):
            slug = slug.rpartition(".")[0]
        return slug, name

    def _indexed(self, name: str, distribution: Distribution | None) -> PackageEntry | None:
        """The entry of exactly this name, which takes no resolving."""
        index = distribution and self._resolver.modules.index(distribution)
        try:
            if not distribution or not index or not (place := index.attachment(f"entry:{name}")):
                return None
            slug, kind, module, file, line = json.loads(place)
            text = index.read(slug, name, max_chars=_WHOLE).content
        except (IndexFileError, ValueError):
            return None
        return PackageEntry(name, slug, kind, text, distribution.package, self._url(module, file, line))

    def _from_files(self, name: str, public: str, slug: str, node: Node, kind: ObjectKind) -> PackageEntry:
        url = self._url(node.module.name, node.summary.file, node.binding.line)
        return PackageEntry(
            public, slug, kind, clean(self._write(name, public)), node.module.distribution.package, url
        )

    def _url(self, module: str, file: str, line: int) -> str:
        """A stub's file is another distribution's, and a namespace package has only a folder."""
        providers = self._resolver.modules.providers(module)
        owner = next((each for each in providers if file in each.files.modules[module]), providers[0])
        path = Path(owner.files.path(file or module.replace(".", "/")))
        return path.as_uri() + (f"#L{line}" if file else "")

    def _write(self, name: str, public: str) -> str:
        # Imported late: with an index at hand, nothing is rendered.
        from docs_index_builder._api.rendering.entries import EntryWriter

        resolver = self._from_source
        node = locate(resolver, name).found
        writer = EntryWriter(resolver)
        blocks = [writer.write(public, node).markdown]
        if isinstance(node, Node) and node.kind in ("module", "class"):
            outline: dict[str, str] = {}
            for each in member_names([node]) if node.kind == "class" else ():
                member = resolver.member(node, each)
                if isinstance(member, Node) and has_entry(resolver, member):
                    text = writer.write(f"{public}.{each}", member)
                    outline[each] = f"- `{text.signature}`: {text.summary}".removesuffix(": ")
            blocks += other_names(resolver, node, outline)
            if outline:
                blocks.append("\n".join(["Contents (read each by its name or anchor):", *outline.values()]))
        return "\n\n".join(blocks)

    def _with_readme(self, distribution: Distribution, text: str) -> str:
        from docs_index_builder._api.rendering.guides import readme

        problems = (
            f"{file} {problem}." for file, problem in unread_files(self._resolver, distribution).items()
        )
        heading, _, rest = text.partition("\n\n")
        blocks = [heading, *(one_line(each) for each in problems), readme(distribution), rest]
        return "\n\n".join(filter(None, blocks))

    def _readme_only(self, distribution: Distribution) -> PackageEntry:
        text = self._with_readme(distribution, f"# {distribution.name}")
        url = distribution.readme_path.as_uri()
        return PackageEntry(
            distribution.name, f"{distribution.key}/README", "module", text, distribution.package, url
        )


def unread_files(resolver: ApiResolver, distribution: Distribution) -> dict[str, str]:
    """Each file that its index lacks, with the reason. Empty while it has no index."""
    return overview(resolver, distribution).problems if resolver.modules.index(distribution) else {}
