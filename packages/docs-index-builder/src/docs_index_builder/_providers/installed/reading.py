"""Reads the entry of one name: from its distribution's index if there is one, else from the source."""

import difflib
from dataclasses import dataclass
from pathlib import Path

from docs_index_builder._providers.installed.environment.distribution import Distribution
from docs_index_builder._providers.installed.facts.completeness import absence_in_class, absence_in_module
from docs_index_builder._providers.installed.facts.decorators import kind_of
from docs_index_builder._providers.installed.facts.overview import overview
from docs_index_builder._providers.installed.naming import likely_name, offered_names
from docs_index_builder._providers.installed.outline import has_entry, member_names, other_names
from docs_index_builder._providers.installed.resolving.nodes import Node, Unread
from docs_index_builder._providers.installed.resolving.resolver import Resolver
from docs_index_builder._providers.installed.text import clean, one_line, shortened
from docs_index_core import IndexFileError, NotFoundError
from docs_index_core.api import ObjectKind, Package
from docs_index_core.history import VersionNote

_WHOLE = 10**9
_MAX_PARTS = 30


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
        from docs_index_builder._providers.installed.rendering.entries import version_notes

        return version_notes(self.text)


class EntryReader:
    """`from_source` uses no index, since an index holds its summaries without their docstrings."""

    def __init__(self, resolver: Resolver, from_source: Resolver) -> None:
        self._resolver = resolver
        self._from_source = from_source

    def read(self, name: str) -> PackageEntry:
        name = name.strip().strip("`").removeprefix("@").removesuffix("()").replace(":", ".")
        environment = self._resolver.modules.environment
        if not self._resolver.modules.providers(name.partition(".")[0]) and (
            distribution := environment.distribution(name)
        ):
            if not distribution.import_names or not self._resolver.modules.providers(
                distribution.import_names[0]
            ):
                return self._readme_only(distribution)
            name = distribution.import_names[0]
        node, holder = self._locate(name)
        if isinstance(node, Unread):
            return self._entry(name, holder.path, "attribute", self._write(name), holder)
        slug, public = self.place(node, name)
        text = self._stored_text(node, slug, public) or self._write(name, public)
        if node.kind == "module" and "." not in node.path:
            text = self._with_readme(node.module.distribution, text)
        return self._entry(public, slug, kind_of(node), text, node)

    def place(self, node: Node, reached_as: str) -> tuple[str, str]:
        """The slug and the name of its entry."""
        if node.kind == "module":
            return node.path, node.path
        if stored := node.module.entries.get(node.qualname):
            return stored[0], stored[1]
        resolver = self._resolver
        slug = name = likely_name(resolver, node, reached_as)
        while "." in slug and not resolver.modules.providers(slug := slug.rpartition(".")[0]):
            pass
        return slug, name

    def _locate(self, name: str) -> tuple[Node | Unread, Node]:
        """What the name means, and the module or class that holds it."""
        resolver = self._resolver
        parts = name.split(".")
        holder = resolver.module(parts[0]) if len(parts) <= _MAX_PARTS else None
        if holder is None:
            raise NotFoundError(f"No installed package provides {shortened(name, 120)!r}.")
        found: Node | Unread = holder
        for end, part in enumerate(parts[1:], 2):
            reached = ".".join(parts[: end - 1])
            if isinstance(found, Unread):
                label = _label(holder)
                raise NotFoundError(f"The members of {reached} are unknown: {label} has no source for it.")
            # A function can hide the submodule that defines it, as `tqdm.tqdm` does.
            hidden = resolver.module(reached) if found.kind != "module" else None
            holder = found
            member = resolver.attribute(found, part) or resolver.attribute(hidden, part)
            if member is None:
                raise self._not_found(holder, reached, part)
            found = member
        return found, holder

    def _not_found(self, holder: Node, reached: str, part: str) -> NotFoundError:
        resolver, wanted = self._resolver, shortened(f"{reached}.{part}", 120)
        cls = (
            resolver.class_of_value(holder)
            if holder.kind == "value"
            else holder
            if holder.kind == "class"
            else None
        )
        if cls:
            names = member_names(resolver.lineage(cls))
            absence = absence_in_class(
                resolver, cls, part, is_instance=True, is_exact=True, is_thorough=False
            )
            unread = [
                base.dotted.rpartition(".")[0]
                for each in resolver.lineage(cls)
                for base in resolver.bases(each)
                if isinstance(base, Unread)
            ]
        elif holder.kind == "module":
            names = offered_names(resolver, holder) + resolver.modules.children(holder.path)
            absence = absence_in_module(resolver, holder, part, is_thorough=False)
            unread = [holder.path, *holder.summary.stars]
        else:
            return NotFoundError(
                f"{_label(holder)} has no entry {wanted!r}: the members of {reached} are unknown."
            )
        near = [f"{reached}.{each}" for each in difflib.get_close_matches(part[:100], names, 4, 0.7)]
        for module in filter(None, map(resolver.module, unread)):
            for summary in module.module.summaries:
                if summary.problem:
                    problem = one_line(f"{summary.file} {summary.problem}")
                    return NotFoundError(
                        f"Whether {_label(holder)} has {wanted!r} is unknown: {problem}.", near
                    )
        if absence.explanation:
            return NotFoundError(f"{_label(holder)} has no {wanted!r}. It says: {absence.explanation}")
        message = f"The source of {_label(holder)} defines no {wanted!r}."
        if absence.foreign_bases:
            message += f" It may be inherited from {', '.join(absence.foreign_bases)}."
        elif absence.completeness == "open":
            message += " It may be made at run time, or in compiled code."
        return NotFoundError(message, near)

    def _stored_text(self, node: Node, slug: str, name: str) -> str:
        # An old name's warning belongs to that name, and not to the entry that it leads to.
        index = None if node.deprecation else self._resolver.modules.index(node.module.distribution)
        try:
            if index and any(page == slug for page, _ in index.lookup(name)):
                return index.read(slug, name, max_chars=_WHOLE).content
        except IndexFileError:
            pass
        return ""

    def _write(self, name: str, public: str = "") -> str:
        # Imported late: with an index at hand, nothing is rendered.
        from docs_index_builder._providers.installed.rendering.entries import EntryWriter

        resolver = self._from_source
        node, _ = EntryReader(resolver, resolver)._locate(name)
        writer = EntryWriter(resolver)
        blocks = [writer.write(public or name, node).markdown]
        if isinstance(node, Node) and node.kind in ("module", "class"):
            outline: dict[str, str] = {}
            for each in member_names([node]) if node.kind == "class" else ():
                member = resolver.member(node, each)
                if isinstance(member, Node) and has_entry(resolver, member):
                    text = writer.write(f"{public}.{each}", member)
                    outline[each] = f"- `{text.signature}`: {text.summary}".removesuffix(": ")
            blocks += other_names(resolver, node, outline)
            blocks += (
                ["\n".join(["Contents (read each by its name or anchor):", *outline.values()])]
                if outline
                else []
            )
        return "\n\n".join(blocks)

    def _with_readme(self, distribution: Distribution, text: str) -> str:
        from docs_index_builder._providers.installed.rendering.guides import readme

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

    def _entry(self, name: str, slug: str, kind: ObjectKind, text: str, node: Node) -> PackageEntry:
        distribution, file = node.module.distribution, node.summary.file
        owners = self._resolver.modules.providers(node.module.name)
        owner = next((each for each in owners if file in each.files.modules[node.module.name]), distribution)
        path = Path(owner.files.path(file or node.path.replace(".", "/")))
        line = f"#L{node.binding.line}" if file else ""
        return PackageEntry(name, slug, kind, clean(text), distribution.package, path.as_uri() + line)


def unread_files(resolver: Resolver, distribution: Distribution) -> dict[str, str]:
    """Each file that its index lacks, with the reason. Empty while it has no index."""
    return overview(resolver, distribution).problems if resolver.modules.index(distribution) else {}


def _label(node: Node) -> str:
    package = node.module.distribution.package
    return f"{package.name} {package.version}"
