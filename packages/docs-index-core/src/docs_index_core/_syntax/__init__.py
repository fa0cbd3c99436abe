"""The parser behind `docs_index_core.syntax`."""
