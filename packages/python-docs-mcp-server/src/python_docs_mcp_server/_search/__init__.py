"""Decides which docs a query is about, searches them, and merges the hits."""

from .answer import Answer, Found, Question
from .names import full_names
from .routing import search

__all__ = ["Answer", "Found", "Question", "full_names", "search"]
