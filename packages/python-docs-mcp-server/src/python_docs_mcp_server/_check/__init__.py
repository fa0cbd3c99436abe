"""Finds what in some code will not run on a range of Python versions. The code is never run.

Core's `syntax` parses it, and `analysis` follows its names into the libraries. `verdicts` words the findings
about names, calls and syntax, and `rules` those about changes of behaviour.
"""

from docs_index_core.syntax import RefusedError

from .call_errors import explain_call_error
from .checker import Checker
from .findings import Finding, Report, Targets, span, tally
from .names import ListedName, listed_names
from .package_errors import explain_package_error
from .rules import rules_for_error
from .verdicts import syntax_error

__all__ = [
    "Checker",
    "Finding",
    "ListedName",
    "RefusedError",
    "Report",
    "Targets",
    "explain_call_error",
    "explain_package_error",
    "listed_names",
    "rules_for_error",
    "span",
    "syntax_error",
    "tally",
]
