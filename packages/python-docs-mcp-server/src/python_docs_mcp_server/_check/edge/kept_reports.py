"""Keeps each file's report with all that it rests on, and gives it again for as long as that is unchanged."""

import hashlib
from collections.abc import Callable, Container
from typing import Any, NamedTuple

from docs_index_core import DiskCache
from python_docs_mcp_server._check import Report, findings

from .kept_answers import KeptAnswers
from .plain_records import as_plain, from_plain


class _Kept(NamedTuple):
    content: object
    package_stamps: dict[str, int]
    own_modules: dict[str, bool]
    report: Any


class KeptReports:
    def __init__(self, disk_cache: DiskCache) -> None:
        self._disk_cache = disk_cache
        self.misses = 0

    def fetch(
        self,
        key: object,
        source: str,
        answers: KeptAnswers | None,
        own_modules: Container[str],
        check: Callable[[Container[str]], Report],
    ) -> Report:
        """`key` names the file and how it is checked. `check` takes the project's own modules."""
        key, content = (
            ("report", key, answers is None),
            hashlib.sha256(source.encode(errors="surrogatepass")).digest(),
        )
        if row := self._disk_cache.get(key):
            kept = _Kept(*row)
            if (
                kept.content == content
                and (not answers or answers.holds(kept.package_stamps))
                and all((name in own_modules) == was_own for name, was_own in kept.own_modules.items())
            ):
                return from_plain(kept.report, findings)
        self.misses += 1
        recorder = _Recorder(own_modules)
        report = check(recorder)
        kept = _Kept(content, answers.stamps if answers else {}, recorder.answers, as_plain(report))
        self._disk_cache.put(key, tuple(kept))
        return report


class _Recorder:
    """Notes what a container is asked."""

    def __init__(self, names: Container[str]) -> None:
        self._names = names
        self.answers: dict[Any, bool] = {}

    def __contains__(self, name: Any) -> bool:
        return self.answers.setdefault(name, name in self._names)
