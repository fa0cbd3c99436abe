"""Look up the documentation links that a package declares on PyPI."""

__version__ = "0.1.0"
