"""The provider for docs of which nothing is known but their pages."""

from collections.abc import Iterable, Sequence

from docs_index_builder._notes import KnownNames, derive_symbols, whats_new_headings
from docs_index_builder._providers.base import Provider
from docs_index_core import Docs, Release
from docs_index_core.history import Symbol, WhatsNewHeading


class SphinxProvider(Provider):
    """Symbols come from the version notes. `docs` may still be being parsed."""

    def __init__(self, docs: Iterable[Docs]) -> None:
        self._docs = docs
        # Loaded while the workers are busy: what follows the last page has only one core.
        self._known = self.known_names()

    @staticmethod
    def published(release: Release) -> Release:
        """The release under the version and at the address that its readers know."""
        return release

    def known_names(self) -> KnownNames:
        return KnownNames()

    def docs(self) -> Iterable[Docs]:
        return self._docs

    def symbols(self, all_docs: Sequence[Docs]) -> Iterable[Symbol]:
        return derive_symbols(all_docs, self._known)

    def whats_new(self, all_docs: Sequence[Docs]) -> Iterable[WhatsNewHeading]:
        return whats_new_headings(all_docs)
