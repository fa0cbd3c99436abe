"""Keeps each file's report with all that it rests on, and gives it again for as long as that is unchanged."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, cast

from docs_index_core.disk_cache import DiskCache
from python_docs_mcp_server._check import Report, findings

from .kept_answers import KeptAnswers
from .plain_records import as_plain, from_plain
from .project_files import Import, Imports, SourceFile, checksum


class _Kept(NamedTuple):
    report: Any
    source: object
    package_stamps: dict[str, int]
    own_modules: dict[str, bool]
    found: dict[Import, str | None]
    definitions: dict[tuple[str, str], object]
    provisions: dict[str, object]

    def holds(self, answers: KeptAnswers | None, imports: Imports) -> bool:
        return (
            (not answers or answers.holds(self.package_stamps))
            and all((name in imports) == is_own for name, is_own in self.own_modules.items())
            and all(imports.find(*each) == path for each, path in self.found.items())
            and all(
                imports.outlines.definition_sum(*each) == summed for each, summed in self.definitions.items()
            )
            and all(imports.provisions(word) == given for word, given in self.provisions.items())
        )


class KeptReports:
    def __init__(self, disk_cache: DiskCache, may_keep: Callable[[Report], bool]) -> None:
        self._disk_cache = disk_cache
        self._may_keep = may_keep
        self.misses = 0

    def fetch(
        self,
        file: SourceFile,
        source: str,
        settings: object,
        answers: KeptAnswers | None,
        check: Callable[[], Report],
    ) -> Report:
        """`settings` are all else that `check` goes by."""
        key, imports = ("report", file.path, settings, answers is None), file.imports
        summed = checksum(source.encode(errors="surrogatepass"))
        row = self._disk_cache.get(key)
        if row and (kept := _Kept(*row)).source == summed and kept.holds(answers, imports):
            return from_plain(kept.report, findings)
        self.misses += 1
        if not self._may_keep(report := check()):
            return report
        used = cast(frozenset[SourceFile], report.depends_on)
        names = [(each.path, name) for each in used for name in each.names_read]
        kept = _Kept(
            as_plain(replace(report, depends_on=frozenset())),
            summed,
            answers.stamps if answers else {},
            imports.is_own,
            {each: imports.find(*each) for importer in (file, *used) for each in importer.looked_up},
            {each: imports.outlines.definition_sum(*each) for each in names},
            {word: imports.provisions(word) for word in report.searched},
        )
        self._disk_cache.put(key, tuple(kept))
        return report
