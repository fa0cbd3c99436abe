"""Turn any Sphinx project's HTML into a searchable SQLite index."""

__version__ = "0.1.0"
