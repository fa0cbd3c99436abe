"""What is known of a release's downloaded guides, in a file beside their index."""

import hashlib
import json
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from docs_index_builder import Distribution, UnreadableError

HASH_DIGITS = 8
_MIN_AGREEMENT = 0.8
_HOUR = 3600


@dataclass
class GuideRecord:
    index: Path
    problem: str = ""
    """Why the last download gave no guides, or not the best ones."""
    tried_at: float = 0
    retry_at: float = 0
    is_sdist_empty: bool = False
    fits: dict[str, bool] = field(default_factory=dict)
    """By a distribution's fingerprint, whether it is the project that the guides came from."""

    @classmethod
    def load(cls, index: Path) -> Self:
        try:
            saved = json.loads(index.with_suffix(".json").read_bytes())
            return cls(index, **{name: saved[name] for name in saved.keys() & cls.__annotations__})
        except (OSError, ValueError, TypeError, AttributeError):
            return cls(index)

    def end(self, problem: str, *, may_pass: bool) -> None:
        self.problem, self.tried_at, self.fits = problem, time.time(), {}
        self.retry_at = self.tried_at + (_HOUR if may_pass else 30 * 24 * _HOUR) if problem else 0
        self._save()

    def fit(self, distribution: Distribution, source_hashes: str) -> bool:
        """A private package may share its name and version with a stranger's."""
        if (fingerprint := distribution.fingerprint()) not in self.fits:
            self.fits[fingerprint] = _agreement(distribution, set(source_hashes.split())) >= _MIN_AGREEMENT
            self._save()
        return self.fits[fingerprint]

    def _save(self) -> None:
        fields = {name: value for name, value in asdict(self).items() if name != "index"}
        # In place: Windows refuses to replace a file while a server reads it.
        with suppress(OSError):
            self.index.with_suffix(".json").write_text(json.dumps(fields), "utf-8")


def _agreement(distribution: Distribution, hashes: set[str]) -> float:
    """The share of the `.py` files in RECORD that the source distribution has too."""
    agreed: list[bool] = []
    for name in distribution.files.names:
        with suppress(UnreadableError):
            if name.endswith(".py") and (data := distribution.files.read(name)):
                # Wheels that were built on Windows have its line ends.
                spellings = {data, data.replace(b"\r\n", b"\n")}
                agreed.append(
                    any(hashlib.sha256(each).hexdigest()[:HASH_DIGITS] in hashes for each in spellings)
                )
    return sum(agreed) / len(agreed) if agreed else 1.0
