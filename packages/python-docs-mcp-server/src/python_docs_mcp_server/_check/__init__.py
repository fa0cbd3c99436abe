"""Finds what in some code will not run on a range of Python versions. The code is never run.

Core's `syntax` parses it, and `analysis` follows its names into the libraries. `verdicts` words the findings
about names, calls and syntax, and `rules` those about changes of behaviour.
"""

from docs_index_core.syntax import RefusedError

from .analysis import Outline, ProjectFile, may_provide, outline_of
from .analysis.records.arguments import Mismatch
from .analysis.records.uses import RefusedByPackage
from .checker import Checker
from .findings import Finding, Report, Targets, span, tally
from .names import ListedName, listed_names
from .removals import Removals
from .verdicts import PackageJudge, syntax_error

__all__ = [
    "Checker",
    "Finding",
    "ListedName",
    "Mismatch",
    "Outline",
    "PackageJudge",
    "ProjectFile",
    "RefusedByPackage",
    "RefusedError",
    "Removals",
    "Report",
    "Targets",
    "listed_names",
    "may_provide",
    "outline_of",
    "span",
    "syntax_error",
    "tally",
]
