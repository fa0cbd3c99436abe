"""Decides which docs a query is about, searches them, and merges the hits."""

from .answer import Answer, Question, shortened
from .names import full_names, removal_of
from .routing import search

__all__ = ["Answer", "Question", "full_names", "removal_of", "search", "shortened"]
