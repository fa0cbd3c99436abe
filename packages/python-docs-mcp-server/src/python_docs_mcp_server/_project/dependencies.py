"""The packages that a project asks for."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Dependency:
    """One requirement in one of the project's files."""

    name: str
    """The distribution's name, normalised: `python-dateutil`."""
    source: Path
    specifier: str = ""
    """As in PEP 440: `>=2,<3`. Empty when any version will do."""
    extras: tuple[str, ...] = ()
    marker: str = ""
    group: str = ""
    """The extra or group that asks for it. Empty when the project always needs it."""
