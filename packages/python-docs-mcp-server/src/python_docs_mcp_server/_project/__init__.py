"""Which Python a project uses, and which ones it supports."""

from .dependencies import Dependency
from .detection import Project, detect_project
from .spelling import parse_version

__all__ = ["Dependency", "Project", "detect_project", "parse_version"]
