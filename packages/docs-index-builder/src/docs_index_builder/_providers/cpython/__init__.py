"""What is known about CPython's docs beyond their pages. Any other project is indexed without it."""

from docs_index_builder._providers.cpython.hints import is_python, load_hints, official
from docs_index_builder._providers.cpython.stdlib import load_witness

__all__ = ["is_python", "load_hints", "load_witness", "official"]
