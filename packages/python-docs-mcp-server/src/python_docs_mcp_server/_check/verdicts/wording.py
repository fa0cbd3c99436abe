"""Words that findings about Python and about packages share."""

from dataclasses import replace
from textwrap import shorten

from ..analysis.records.arguments import Mismatch
from ..analysis.records.uses import Use
from ..findings import Finding

MAX_SUGGESTIONS = 50
"""Looking for near names is slow, and code with this many made-up ones has a bigger problem."""

_MAX_QUOTE = 240


def quoted(text: str) -> str:
    return shorten(text[: _MAX_QUOTE * 10], _MAX_QUOTE, placeholder=" …")


def did_you_mean(names: list[str] | tuple[str, ...]) -> str | None:
    return f"Did you mean {' or '.join(names)}?" if names else None


def complaint(mismatch: Mismatch) -> tuple[str, str | None]:
    """What follows the function's name in a message, and the remedy."""
    name = mismatch.parameter
    match mismatch.kind:
        case "unknown keyword":
            return f"takes no keyword argument {name}", None
        case "positional-only":
            return f"cannot be given {name} as a keyword", "Pass it by position."
        case "repeated":
            return f"is given {name} both by position and as a keyword", "Pass the arguments as keywords."
        case "missing":
            return f"needs the argument {name}", None
        case "too many":
            remedy = f"Pass {name}, and what follows it, as keywords." if name else None
            return "is given too many positional arguments", remedy


def softened(finding: Finding, use: Use) -> Finding:
    """An error that the code has an excuse for is a warning."""
    if finding.severity != "error" or not use.excuse:
        return finding
    return replace(finding, severity="warning", message=f"{finding.message} {use.excuse}")
