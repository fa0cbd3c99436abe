"""What a build asks of a provider, and the one place that writes it to an index."""

import os
import tomllib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from docs_index_core import Docs, Hints, IndexWriter
from docs_index_core.history import Symbol, WhatsNewHeading


def common_hints() -> Hints:
    """What is true of any Python project: its tracebacks, and the words that people ask in."""
    return Hints(**tomllib.loads(Path(__file__).with_name("common_hints.toml").read_text("utf-8")))


class Provider(ABC):
    """The content of one index. `all_docs` is what `docs` gave, oldest first."""

    @abstractmethod
    def docs(self) -> Iterable[Docs]:
        """Each release, newest first: search takes an entry's labels from the first release that has it."""

    def hints(self) -> Hints:
        return common_hints()

    def symbols(self, all_docs: Sequence[Docs]) -> Iterable[Symbol]:
        return ()

    def whats_new(self, all_docs: Sequence[Docs]) -> Iterable[WhatsNewHeading]:
        return ()

    def attachments(self) -> Iterable[tuple[str, bytes]]:
        """Data of the provider's own, by key, for `Index.attachment`."""
        return ()


def write_index(
    provider: Provider, output: str | os.PathLike[str], labels: Mapping[str, str] | None = None
) -> None:
    all_docs: list[Docs] = []
    with IndexWriter(output, provider.hints(), labels=labels) as writer:
        for docs in provider.docs():
            writer.add_docs(docs)
            all_docs.insert(0, docs)
        writer.add_symbols(provider.symbols(all_docs))
        writer.add_whats_new(provider.whats_new(all_docs))
        for key, data in provider.attachments():
            writer.attach(key, data)
