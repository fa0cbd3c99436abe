"""What a history reads its symbols from: an index, or a table that a provider ships."""

from collections.abc import Iterable
from typing import Protocol

from docs_index_core._model.symbols import PYTHON, HistorySettings, Member, Symbol


class SymbolSource(Protocol):
    """Gives symbols by their exact names. `History` follows aliases and base classes."""

    settings: HistorySettings

    def symbol(self, name: str, domain: str = PYTHON) -> Symbol | None: ...

    def members(self, owner: str) -> list[Member]:
        """Those of a Python module or class, without what it inherits. "" has the top-level names."""
        ...

    def ending_in(self, member: str) -> list[tuple[str, bool]]:
        """The classes and documented Python names with this last part, and whether each is documented."""
        ...

    def starting_with(self, prefix: str, domains: Iterable[str]) -> list[str]:
        """Names outside the Python domain."""
        ...
