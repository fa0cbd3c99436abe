"""A change of behaviour, as a row of data. docs/contributing/rules.md describes the fields."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from docs_index_core import Version

PACKED = Path(__file__).with_name("packed")
"""The rows without their examples, in a file for each topic.
Reading the TOML would take longer than checking a file."""

WILDCARD = "…"
"""Stands in an error for the user's own names and values."""


@dataclass(eq=False, slots=True)
class Rule:
    id: str
    on: Mapping[str, Sequence[str]]
    """The subjects that it watches, by action."""
    change: str
    fix: str
    docs: str = ""
    package: str = ""
    """The top-level module of the package whose versions the row means. Empty for Python."""
    mentions: Sequence[str] = ()
    """A file that has none of these words is not looked at."""
    when: str = ""
    may: str = ""
    across: str = ""
    """Tried only in a preview of an upgrade that crosses the change."""
    proof: str = ""
    """Where a member is watched by its name alone, `when` is sure only if this holds too."""
    rivals: Sequence[str] = ()
    """Libraries with members of the same names. In a file that mentions one, nothing counts without proof."""
    points_at_match: bool = False
    """Whether a finding stands at what the condition found, wherever that is."""
    fails: str = ""
    misbehaves: str = ""
    warns: str = ""
    deprecated: str = ""
    changes: str = ""
    errors: Sequence[str] = ()
    error_is_common: bool = False
    """Whether other faults give the same error, so that it does not identify this change."""

    @property
    def affected(self) -> str:
        """The range of versions in which `change` holds."""
        return self.fails or self.misbehaves or self.warns or (self.changes and f"{self.changes}+")

    def statement(self, oldest_python: str) -> str:
        """The change with its release, as a sentence without its full stop."""
        product = f"{self.package} " if self.package else ""
        if not self.affected:
            return f"{self.change} is deprecated since {product}{_first_of(self.deprecated)}"
        first, _, last = self.affected.partition("-")
        if first.endswith("+"):
            is_everywhere = not self.package and _first_of(first) == oldest_python
            period = "In every version" if is_everywhere else f"From {product}{_first_of(first)}"
        elif first == oldest_python:
            period = f"Before {_next_release(last or first)}"
        else:
            period = f"From {product}{first} until {_next_release(last or first)}"
        return f"{period}, {self.change}"


@dataclass(eq=False)
class Topic:
    """The rules about Python or one package. Until one is needed, only their file's first line is read."""

    path: Path
    on: Mapping[str, Sequence[str]]
    """All that they watch."""
    package: str = ""
    mentions: Sequence[str] = ()
    """The words that show that a file may use the package."""

    @cached_property
    def rules(self) -> list[Rule]:
        return [Rule(**json.loads(line)) for line in self.path.read_bytes().splitlines()[1:]]


@cache
def topics() -> list[Topic]:
    found: list[Topic] = []
    for path in sorted(PACKED.iterdir()):
        with path.open("rb") as lines:
            found.append(Topic(path, **json.loads(next(lines))))
    return found


def load_rules() -> list[Rule]:
    return [rule for topic in topics() for rule in topic.rules]


def _first_of(versions: str) -> str:
    return versions.partition("-")[0].removesuffix("+")


@cache
def includes(versions: str, version: str) -> bool:
    """Whether a range, such as `3.12`, `3.10-3.12` or `3.12+`, includes a version. The empty one has none."""
    if not versions or not Version(version).includes(_first_of(versions)):
        return False
    return versions.endswith("+") or not Version(version).includes(_next_release(versions.split("-")[-1]))


def _next_release(release: str) -> str:
    start, dot, last = release.rpartition(".")
    return f"{start}{dot}{int(last) + 1}"
