"""What the reports of one call or command come to."""

from collections.abc import Collection

from docs_index_core import Version, listed
from python_docs_mcp_server._check import span, tally

from .file_checker import FileReport
from .project_checker import ProjectChecker

_MAX_NAMED_IMPORTS = 10
_MAX_NAMED_TESTS = 5


class Total:
    def __init__(self, checker: ProjectChecker, reports: Collection[FileReport]) -> None:
        known_versions = checker.history.versions
        choices = dict.fromkeys(report.choice for report in reports if report.choice)
        self.files = len(reports)
        self.findings = [each for report in reports for each in report.findings]
        self.tally = tally(self.findings)
        self.counts, self.count_lines = checker.counts(self.findings)
        self.checked_for = " and ".join(dict.fromkeys(span(each.targets, known_versions) for each in choices))
        self.notes = list(dict.fromkeys(note for each in choices for note in each.notes))
        self.notes += checker.notes
        self.min_version = max(
            filter(None, (each.min_version for each in reports)), key=Version, default=None
        )
        self._left_out = list(dict.fromkeys(filter(None, (each.left_out for each in choices))))
        self.unknown_imports = sorted({name for report in reports for name in report.unknown_imports})
        self._tests = sorted({f"`{test}`" for report in reports for test in report.passed_over})

    @property
    def in_files(self) -> str:
        versions = self.checked_for and f", for Python {self.checked_for}"
        return f"{self.tally} in {self.files:,} file{'s' * (self.files > 1)}{versions}"

    @property
    def not_checked(self) -> list[str]:
        """The versions, imports and code that the result says nothing about."""
        return [
            *self._left_out,
            *self.unknown_imports,
            *(f"code under {each}" for each in self._tests[:_MAX_NAMED_TESTS]),
        ]

    @property
    def not_checked_sentence(self) -> str | None:
        imports = (
            [f"{listed(self.unknown_imports, _MAX_NAMED_IMPORTS)} (no installed package found)"]
            if self.unknown_imports
            else []
        )
        tests = [f"code under {listed(self._tests, _MAX_NAMED_TESTS)}"] if self._tests else []
        parts = [*self._left_out, *imports, *tests]
        return f"Not checked: {'; '.join(parts)}." if parts else None
