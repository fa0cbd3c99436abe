"""Search and read an index of Sphinx documentation, with the standard library alone."""

from docs_index_core._history.records import (
    Change,
    Life,
    Link,
    Miss,
    Parameter,
    Place,
    Replacement,
    Symbol,
    reached,
    release_key,
)

__version__ = "0.1.0"

__all__ = [
    "Change",
    "Life",
    "Link",
    "Miss",
    "Parameter",
    "Place",
    "Replacement",
    "Symbol",
    "reached",
    "release_key",
]
