"""Holds what the analysis saw to the target versions, and words the findings."""

from .packages import PackageJudge
from .python import PythonJudge
from .syntax import rejected, syntax_error, syntax_findings

__all__ = ["PackageJudge", "PythonJudge", "rejected", "syntax_error", "syntax_findings"]
