"""What is known about CPython's docs beyond their pages. Any other project is indexed without it."""

from docs_index_builder._cpython.hints import is_python, load_hints, official

__all__ = ["is_python", "load_hints", "official"]
