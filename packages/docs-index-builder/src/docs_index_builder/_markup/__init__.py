"""Turns docstrings and guides into Markdown."""
