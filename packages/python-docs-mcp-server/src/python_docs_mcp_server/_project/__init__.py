"""A project's Python, the range that it supports, its environment, its dependencies and its own modules."""

from .dependencies import Dependency
from .detection import detect_project
from .files import read_text
from .project import Project
from .ranges import versions_in
from .spelling import parse_release, parse_version

__all__ = [
    "Dependency",
    "Project",
    "detect_project",
    "parse_release",
    "parse_version",
    "read_text",
    "versions_in",
]
