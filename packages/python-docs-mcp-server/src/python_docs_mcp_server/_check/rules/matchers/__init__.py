"""What the conditions of rules are made of. Each function's name is its name in a condition."""

from . import calls, context, definitions, fields, idioms, pipelines, strings, tables, values
from .registry import STEPS, TESTS

__all__ = [
    "STEPS",
    "TESTS",
    "calls",
    "context",
    "definitions",
    "fields",
    "idioms",
    "pipelines",
    "strings",
    "tables",
    "values",
]
