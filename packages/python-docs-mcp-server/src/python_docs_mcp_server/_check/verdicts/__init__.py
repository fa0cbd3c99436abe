"""Holds what the analysis saw to the target versions, and words the findings. They have no position yet."""

from .packages import PackageJudge
from .python import PythonJudge

__all__ = ["PackageJudge", "PythonJudge"]
