"""`check`: `check_code` on files, folders and stdin."""

import argparse
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from python_docs_mcp_server._check.edge.file_checker import FileChecker, FileReport
from python_docs_mcp_server._check.edge.project_checker import ProjectChecker
from python_docs_mcp_server._check.edge.source_files import source_files
from python_docs_mcp_server._check.edge.totals import Total
from python_docs_mcp_server._check.edge.workers import check_files
from python_docs_mcp_server._cli import findings, terminal
from python_docs_mcp_server._client import Waiter
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._project import detect_project
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.base import present

if TYPE_CHECKING:
    from python_docs_mcp_server._check.edge.preview import Preview

_STDIN = "-"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"example: {parser.prog} src tests --target 3.11-3.14"
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a file, a folder, or - for stdin")
    parser.add_argument(
        "--target", metavar="RANGE", help="3.11 or 3.10-3.14; default: the range of each file's project"
    )
    preview = parser.add_argument_group("to see what other releases of packages would break")
    preview.add_argument(
        "--with",
        dest="releases",
        action="append",
        default=[],
        metavar="RELEASE",
        help="such as pandas@latest",
    )
    preview.add_argument(
        "--with-requirements", action="append", default=[], metavar="FILE", help="the releases in this file"
    )
    sweep = preview.add_mutually_exclusive_group()
    for name, which in (("upgrade", "newest"), ("lowest", "oldest allowed")):
        words = f"the {which} release of each direct dependency"
        sweep.add_argument(f"--{name}", dest="sweep", action="store_const", const=name, help=words)
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print the findings as JSON")
    output.add_argument("--github", action="store_true", help="print them as annotations for GitHub Actions")
    parser.set_defaults(usage_error=parser.error)


def run(arguments: argparse.Namespace) -> int:
    if not arguments.paths and sys.stdin.isatty():
        arguments.usage_error("name a file or a folder, or pipe code in")
    reports: list[tuple[str, FileReport]] = []
    names = arguments.paths or [_STDIN]
    paths = _files([name for name in names if name != _STDIN])
    is_preview = arguments.releases or arguments.with_requirements or arguments.sweep
    with Session(waiter=Waiter(terminal.say) if is_preview else None) as session:
        preview = _preview(session, arguments, paths, has_stdin=_STDIN in names) if is_preview else None
        if preview:  # Its reports take longer to make, and so are kept even for one file.
            checker = preview.checker(session, arguments.target, is_batch=True)
        else:
            checker = ProjectChecker(session, arguments.target, is_batch=len(paths) > 1)
        for path, report in _check(FileChecker(checker), paths, has_stdin=_STDIN in names):
            reports.append((path, report))
            if report.findings and not arguments.json:
                line = findings.as_annotation if arguments.github else findings.as_line
                terminal.write("\n".join(line(path, each) for each in report.findings))
        total = Total([report for _, report in reports], session.history.versions)
    _conclude(reports, total, preview, as_json=arguments.json)
    return int(total.errors > 0)


def _preview(
    session: Session, arguments: argparse.Namespace, paths: list[Path], *, has_stdin: bool
) -> "Preview":
    # Imported late: a plain check should not pay for these.
    from python_docs_mcp_server._check.edge.preview import Preview
    from python_docs_mcp_server._docsets.releases.naming import named_releases, read_releases

    named = [each for text in arguments.releases for each in named_releases(text)]
    named += (each for file in arguments.with_requirements for each in read_releases(Path(file)))
    projects = [
        *map(detect_project, {path.parent for path in paths}),
        *([session.project] if has_stdin else []),
    ]
    return Preview.of(session, arguments.target, projects, named, arguments.sweep)


def _check(checker: FileChecker, paths: list[Path], *, has_stdin: bool) -> Iterator[tuple[str, FileReport]]:
    gc.freeze()  # What the imports made is no garbage, and scanning it would take longer than a file.
    if has_stdin:
        project = checker.checker.session.project
        piped = checker.check_stream(lambda: nullcontext(sys.stdin.buffer), project, "snippet")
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


def _conclude(
    reports: list[tuple[str, FileReport]], total: Total, preview: "Preview | None", *, as_json: bool
) -> None:
    found = (each.finding for _, report in reports for each in report.findings)
    counts, lines = preview.counts(found) if preview else ([], [])
    for note in (*total.notes, *(preview.notes if preview else ())):
        terminal.say(note)
    if as_json:
        listed = [findings.as_json(path, each) for path, report in reports for each in report.findings]
        terminal.write_json({"findings": listed, **present(not_checked=total.not_checked, packages=counts)})
    if not reports:
        terminal.say("No Python files to check. Hidden folders and what git ignores are left out.")
    elif not as_json:
        terminal.say(f"{total.in_files}.")
        if total.not_checked_sentence:
            terminal.say(total.not_checked_sentence)
        for line in lines:
            terminal.say(line)
