"""Writes an object's entry, and a package's guides, as Markdown."""
