"""What a look-up returns."""

from dataclasses import dataclass
from typing import Literal

SourceKind = Literal["documentation", "homepage", "changelog", "source", "pypi"]


@dataclass(frozen=True)
class Source:
    """One http(s) link. Its author declared it; nobody has checked where it leads."""

    label: str
    url: str
    kind: SourceKind
    declared_by: Literal["project_urls", "docs_url", "home_page", "pypi"]
    """The metadata field that holds the link, or "pypi" for the index's own page."""


@dataclass(frozen=True)
class Package:
    """A package's latest release. Each text is one printable line of bounded length."""

    name: str
    version: str
    summary: str | None
    requires_python: str | None
    sources: tuple[Source, ...]
    """In the order of `SourceKind`, each URL once."""
    metadata_url: str
    """The address that was asked, without credentials."""
