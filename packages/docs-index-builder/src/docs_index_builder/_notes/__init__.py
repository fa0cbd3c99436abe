"""Reads version notes and What's New, to say when each name was added, changed and removed."""

from docs_index_builder._notes.symbols import KnownNames, derive_symbols
from docs_index_builder._notes.whats_new import whats_new_headings

__all__ = ["KnownNames", "derive_symbols", "whats_new_headings"]
