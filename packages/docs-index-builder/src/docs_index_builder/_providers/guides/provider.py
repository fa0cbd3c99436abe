"""The provider for every project but Python. It needs only pages, so an index upgrades from its own text."""

from collections.abc import Iterable, Sequence

from docs_index_builder._notes.releases import release_notes
from docs_index_builder._providers.guides.hints import guide_hints
from docs_index_builder._providers.sphinx.provider import SphinxProvider
from docs_index_core import Docs, Hints
from docs_index_core.history import WhatsNewHeading


class GuidesProvider(SphinxProvider):
    def __init__(self, docs: Iterable[Docs]) -> None:
        all_docs = list(docs)
        super().__init__(all_docs)
        self._newest = all_docs[0]
        self._notes = list(release_notes(self._newest))

    def hints(self) -> Hints:
        return guide_hints(self._newest, self._notes)

    def whats_new(self, all_docs: Sequence[Docs]) -> Iterable[WhatsNewHeading]:
        return self._notes
