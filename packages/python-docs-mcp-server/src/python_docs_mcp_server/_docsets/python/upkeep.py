"""Which versions Python's index should hold, which of them it lacks, and why."""

import json
import re
import textwrap
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from docs_index_core import Index, Version
from python_docs_mcp_server._settings import DEFAULT_VERSIONS, KNOWN_VERSIONS

UPGRADE = "upgrade"
_DAY = 24 * 3600


class Contents(NamedTuple):
    """What an index holds. The last two fields are kept in its labels, so that they travel with it."""

    versions: tuple[str, ...] = ()
    completes_itself: bool = True
    """False if the user chose its versions."""
    lost: tuple[str, ...] = ()
    """Versions that it held before it was damaged."""

    @classmethod
    def of(cls, index: Index) -> Self:
        labels = index.labels
        return cls(index.versions, "completes_itself" in labels, tuple(labels.get("lost", "").split()))

    @property
    def labels(self) -> Mapping[str, str]:
        labels = {"completes_itself": "yes" if self.completes_itself else "", "lost": " ".join(self.lost)}
        return {name: value for name, value in labels.items() if value}

    def missing(self, wanted: str | None = None) -> list[str]:
        """What may be fetched for it without asking the user."""
        allowed = set(self.lost)
        if self.completes_itself:
            allowed |= {each for each in KNOWN_VERSIONS if each in DEFAULT_VERSIONS or each == wanted}
        return sorted(allowed.difference(self.versions), key=Version)


@dataclass(frozen=True)
class Failure:
    reason: str
    is_local: bool = False
    """Whether this machine was at fault, as with a full disk, and not the source."""
    at: float = field(default_factory=time.time)

    @property
    def summary(self) -> str:
        """The whole reason on one line. The builder gives each source's on a line of its own."""
        heading, *sources = (line.strip().rstrip(".") for line in self.reason.splitlines() or [""])
        return f"{heading} {'; '.join(sources)}".strip() + "."

    @property
    def short_reason(self) -> str:
        """Why the first source failed, such as `HTTP 404`: short enough for a note."""
        heading, *sources = self.reason.splitlines() or [""]
        cause = re.sub(r"^.*https?://\S+: |^ +[\w ]+: ", "", sources[0]) if sources else heading
        return textwrap.shorten(cause, 120, placeholder=" …").rstrip(".")

    @property
    def is_stale(self) -> bool:
        return abs(time.time() - self.at) > _DAY


@dataclass
class BuildRecord:
    """What builds tell servers, in a file beside the index. Only the holder of the build's lock saves it."""

    path: Path
    contents: Contents = field(default_factory=Contents)
    """Of the index as last written, for when it can no longer say."""
    failures: dict[str, Failure] = field(default_factory=dict)
    """By version, or under `UPGRADE`."""
    progress: str = ""
    saved_at: float = 0

    @classmethod
    def load(cls, index: Path) -> Self:
        path = index.with_name("build-record.json")
        try:
            saved = json.loads(path.read_bytes())
            failures = {name: Failure(**failure) for name, failure in saved["failures"].items()}
            return cls(path, Contents(*saved["contents"]), failures, saved["progress"], saved["saved_at"])
        except (OSError, ValueError, TypeError, LookupError, AttributeError):
            return cls(path)

    def save(self) -> None:
        self.saved_at = time.time()
        new_file = self.path.with_suffix(".new")
        # The disk may be full, which the build itself goes on to report.
        with suppress(OSError):
            new_file.write_text(json.dumps(asdict(self) | {"path": None}), "utf-8")
            new_file.replace(self.path)

    def is_due(self, name: str) -> bool:
        """A source that failed is asked again after a day; anything else, at the next launch."""
        failure = self.failures.get(name)
        return failure is None or failure.is_local or failure.is_stale
