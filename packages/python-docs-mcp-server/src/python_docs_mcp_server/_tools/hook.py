"""The hook's report: the findings that an edit brought, on its lines or through them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from python_docs_mcp_server._check import Finding, span, tally
from python_docs_mcp_server._check.edge.file_checker import FileChecker
from python_docs_mcp_server._check.edge.project_checker import ProjectChecker
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.edits import Edit

MAX_SHOWN = 10


def report_edits(session: Session, edits: list[Edit], target: str | None = None) -> str:
    """Empty if the edits brought nothing. A file that cannot be checked is no fault of the edit's."""
    checker = FileChecker(ProjectChecker(session, target))
    lines: list[str] = []
    for edit in edits:
        report = checker.check_file(edit.path)
        if report.choice and report.findings and (brought := _brought(checker, edit, report.findings)):
            versions = span(report.choice.targets, session.history.versions)
            lines.append(f"python-docs found {tally(brought)} in {edit.path}, for Python {versions}:")
            lines += _listed(edit.path.name, brought)
            if older := [each for each in report.findings if each not in brought]:
                lines.append(f"Not listed: {tally(older)} from before this edit.")
            lines += report.choice.notes
    return "\n".join(lines)


def _brought(checker: FileChecker, edit: Edit, findings: tuple[Finding, ...]) -> list[Finding]:
    """A finding is old if the file had it before the edit, on a line that reads the same."""
    text = edit.path.read_text("utf-8-sig", errors="surrogateescape")
    lines, before = text.split("\n"), edit.undo(text)
    if before is None:
        written = {line.strip() for change in edit.changes for line in change.new.split("\n")}
        return [each for each in findings if each.cell or _line_of(each, lines) in written]
    old_lines = before.split("\n")
    if not before or {"", *map(str.strip, old_lines)}.isdisjoint(_line_of(each, lines) for each in findings):
        return list(findings)

    earlier = checker.check_file(edit.path, before.encode(errors="surrogateescape")).findings
    old = Counter((each.message, _line_of(each, old_lines)) for each in earlier)
    # Of two lines that read the same, the new one is the one among the changed lines.
    first = _alike(lines, old_lines)
    last = len(lines) - _alike(reversed(lines[first:]), reversed(old_lines[first:]))
    brought: list[Finding] = []
    for each in sorted(findings, key=lambda each: first < each.line <= last):
        key = each.message, _line_of(each, lines)
        old[key] -= 1
        if old[key] < 0:
            brought.append(each)
    return brought


def _alike(one: Iterable[str], other: Iterable[str]) -> int:
    """How many lines both start with."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _line_of(found: Finding, lines: list[str]) -> str:
    """Empty in a notebook, whose cells' lines are not the file's."""
    return "" if found.cell else "".join(lines[found.line - 1 : found.line]).strip()


def _listed(name: str, brought: list[Finding]) -> list[str]:
    """Errors go first, and each message is given once."""
    ranked = sorted(brought, key=lambda each: (each.severity, each.cell or 0, each.line))
    first_mentions: dict[str, Finding] = {}
    for each in ranked:
        first_mentions.setdefault(each.message, each)
    lines = [replace(each, path=name).as_line() for each in first_mentions.values()][:MAX_SHOWN]
    return [*lines, f"And {more} more."] if (more := len(brought) - len(lines)) else lines
