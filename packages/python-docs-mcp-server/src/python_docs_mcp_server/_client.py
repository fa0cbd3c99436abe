"""What is remembered between one client's calls."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Client:
    folder: Path = field(default_factory=Path)
    """Where the search for its project starts."""
