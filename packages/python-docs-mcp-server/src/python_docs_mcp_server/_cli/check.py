"""`check`: `check_code` on files, folders and stdin."""

import argparse
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from python_docs_mcp_server._check.edge.file_checker import FileChecker, FileReport
from python_docs_mcp_server._check.edge.project_checker import ProjectChecker
from python_docs_mcp_server._check.edge.source_files import source_files
from python_docs_mcp_server._check.edge.totals import Total
from python_docs_mcp_server._check.edge.workers import check_files
from python_docs_mcp_server._cli import findings, terminal
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._session import Session

_STDIN = "-"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"example: {parser.prog} src tests --target 3.11-3.14"
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a file, a folder, or - for stdin")
    parser.add_argument(
        "--target", metavar="RANGE", help="3.11 or 3.10-3.14; default: the range of each file's project"
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print the findings as JSON")
    output.add_argument("--github", action="store_true", help="print them as annotations for GitHub Actions")
    parser.set_defaults(usage_error=parser.error)


def run(arguments: argparse.Namespace) -> int:
    if not arguments.paths and sys.stdin.isatty():
        arguments.usage_error("name a file or a folder, or pipe code in")
    reports: list[tuple[str, FileReport]] = []
    with Session() as session:
        for path, report in _check(session, arguments.paths or [_STDIN], arguments.target):
            reports.append((path, report))
            if report.findings and not arguments.json:
                line = findings.as_annotation if arguments.github else findings.as_line
                terminal.write("\n".join(line(path, each) for each in report.findings))
        total = Total([report for _, report in reports], session.history.versions)
    _conclude(reports, total, as_json=arguments.json)
    return int(total.errors > 0)


def _check(session: Session, names: list[str], target: str | None) -> Iterator[tuple[str, FileReport]]:
    paths = _files([name for name in names if name != _STDIN])
    checker = FileChecker(ProjectChecker(session, target, is_batch=len(paths) > 1))
    gc.freeze()  # What the imports made is no garbage, and scanning it would take longer than a file.
    if _STDIN in names:
        piped = checker.check_stream(lambda: nullcontext(sys.stdin.buffer), session.project, "snippet")
        yield "<stdin>", piped
    yield from zip(map(str, paths), check_files(checker, paths), strict=True)


def _files(names: list[str]) -> list[Path]:
    """A path that is named is always checked, and no file twice."""
    files: dict[str, Path] = {}
    for name in names:
        if not os.path.lexists(name):
            raise UserError(f"There is no file or folder {name}.")
        for path in source_files(Path(name)) if os.path.isdir(name) else [Path(name)]:  # noqa: PTH112
            files.setdefault(os.path.normpath(path.absolute()), path)
    return list(files.values())


def _conclude(reports: list[tuple[str, FileReport]], total: Total, *, as_json: bool) -> None:
    for note in total.notes:
        terminal.say(note)
    if as_json:
        listed = [findings.as_json(path, each) for path, report in reports for each in report.findings]
        left_out = {"not_checked": total.not_checked} if total.not_checked else {}
        terminal.write_json({"findings": listed, **left_out})
    if not reports:
        terminal.say("No Python files to check. Hidden folders and what git ignores are left out.")
    elif not as_json:
        terminal.say(f"{total.in_files}.")
        if total.not_checked_sentence:
            terminal.say(total.not_checked_sentence)
