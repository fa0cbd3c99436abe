"""Which Python a project uses, and which ones it supports."""

from .detection import Project, detect_project
from .spelling import parse_version

__all__ = ["Project", "detect_project", "parse_version"]
