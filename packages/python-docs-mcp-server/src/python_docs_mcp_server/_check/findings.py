"""What a check gives back."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

Severity = Literal["error", "warning"]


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

    def as_json(self) -> dict[str, Any]:
        return {field: value for field, value in asdict(self).items() if value}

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


def tally(errors: int, warnings: int) -> str:
    counts = ((errors, "error"), (warnings, "warning"))
    return ", ".join(f"{count} {noun}{'s' * (count > 1)}" for count, noun in counts if count) or "No findings"
