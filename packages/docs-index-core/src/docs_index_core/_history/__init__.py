"""The account of each symbol's life, and the questions that it answers."""

from docs_index_core._history.history import History

__all__ = ["History"]
