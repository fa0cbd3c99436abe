"""Finds what in some code will not run on a range of Python versions. The code is never run.

`syntax` parses it, `analysis` follows its names into the library, and `verdicts` words the findings.
"""

from docs_index_core.syntax import RefusedError

from .checker import Checker
from .findings import Finding, Report, tally
from .names import check_names, listed_names
from .targets import Targets, default_targets, requested_targets, span

__all__ = [
    "Checker",
    "Finding",
    "RefusedError",
    "Report",
    "Targets",
    "check_names",
    "default_targets",
    "listed_names",
    "requested_targets",
    "span",
    "tally",
]
