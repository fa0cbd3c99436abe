"""Holds what the analysis saw to the target versions, and words the findings."""

from .packages import PackageJudge
from .provided import Provided
from .python import PythonJudge
from .syntax import rejected, syntax_error, syntax_findings
from .wording import softened

__all__ = [
    "PackageJudge",
    "Provided",
    "PythonJudge",
    "rejected",
    "softened",
    "syntax_error",
    "syntax_findings",
]
