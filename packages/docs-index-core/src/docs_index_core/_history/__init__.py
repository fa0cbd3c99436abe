"""When each name was added, changed and removed. It reads symbols through a `SymbolSource`."""

from docs_index_core._history.history import History

__all__ = ["History"]
