"""Search and read an index of Sphinx documentation, with the standard library alone."""

__version__ = "0.1.0"
