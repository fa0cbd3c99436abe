"""What a check gives back."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from .analysis import ProjectFile

Severity = Literal["error", "warning"]
Targets = tuple[str, ...]
"""The versions that code is checked for, oldest first."""


@dataclass(frozen=True, slots=True)
class Finding:
    line: int
    column: int
    """In characters, from 1."""
    symbol: str
    severity: Severity
    message: str
    replacement: str | None = None
    slug: str | None = None
    anchor: str | None = None
    docs_version: str | None = None
    """A version whose docs have `slug` and `anchor`, where others may not."""
    package: str | None = None
    """The name of the distribution or top-level module that it is about. A preview counts by it."""
    path: str | None = None
    """As it is shown, where a result is of several files."""
    cell: int | None = None
    """In a notebook: from 1, counting cells of every type. The line is then the cell's."""

    def at(self, line: int, column: int) -> "Finding":
        return replace(self, line=line, column=column)

    def as_json(self) -> dict[str, Any]:
        return {field: value for field, value in asdict(self).items() if value and field != "package"}

    def as_line(self, after_place: str = ":") -> str:
        return f"{self.place}{after_place} {self.severity}: {self.advice} {self.reference}".rstrip()

    @property
    def place(self) -> str:
        parts = (self.path, f"cell {self.cell}" if self.cell else "", f"{self.line}:{self.column}")
        return ":".join(filter(None, parts))

    @property
    def advice(self) -> str:
        """The message and the replacement."""
        return f"{self.message} {self.replacement}" if self.replacement else self.message

    @property
    def reference(self) -> str:
        """Where to read, if anywhere."""
        place = "#".join(filter(None, (self.slug, self.anchor)))
        return place and (f"[{place} in {self.docs_version}]" if self.docs_version else f"[{place}]")


@dataclass(frozen=True, slots=True)
class Report:
    findings: tuple[Finding, ...]
    min_version: str | None = None
    """The first version that has all that the code uses, unless the oldest known one does."""
    not_checked: tuple[str, ...] = ()
    """The imported modules that nothing is known of."""
    passed_over: tuple[str, ...] = ()
    """The tests that could not be worked out, so that the code under them was not held to the targets."""
    depends_on: frozenset[ProjectFile] = frozenset()
    """The project's other files whose outlines were used."""
    searched: frozenset[str] = frozenset()
    """The words that were looked for in all of the project's files."""


def tally(findings: Iterable[Finding]) -> str:
    counts = sorted(Counter(each.severity for each in findings).items())
    return ", ".join(f"{count} {noun}{'s' * (count > 1)}" for noun, count in counts) or "No findings"


def span(versions: Sequence[str], known: Sequence[str]) -> str:
    """`3.10-3.12`, or a list if there are gaps."""
    is_unbroken = known.index(versions[-1]) - known.index(versions[0]) == len(versions) - 1
    return f"{versions[0]}-{versions[-1]}" if is_unbroken and len(versions) > 1 else ", ".join(versions)
