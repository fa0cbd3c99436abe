"""Writes an object's entry as Markdown."""
