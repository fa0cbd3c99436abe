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
from python_docs_mcp_server._client import Waiter
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._project import detect_project
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.base import present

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
    reports: list[FileReport] = []
    names = arguments.paths or [_STDIN]
    paths = _files([name for name in names if name != _STDIN])
    is_preview = arguments.releases or arguments.with_requirements or arguments.sweep
    with Session(waiter=Waiter(terminal.say) if is_preview else None) as session:
        if is_preview:
            checker = _previewer(session, arguments, paths, has_stdin=_STDIN in names)
        else:
            checker = ProjectChecker(session, arguments.target, is_batch=len(paths) > 1)
        for report in _check(FileChecker(checker), paths, has_stdin=_STDIN in names):
            reports.append(report)
            if report.findings and not arguments.json:
                line = findings.as_annotation if arguments.github else findings.as_line
                terminal.write("\n".join(map(line, report.findings)))
        total = Total(checker, reports)
    _conclude(total, as_json=arguments.json)
    return int(any(each.severity == "error" for each in total.findings))


def _previewer(
    session: Session, arguments: argparse.Namespace, paths: list[Path], *, has_stdin: bool
) -> ProjectChecker:
    # Imported late: a plain check should not pay for these.
    from python_docs_mcp_server._check.edge.preview import Preview, PreviewChecker
    from python_docs_mcp_server._docsets.releases.naming import named_releases, read_releases

    named = [each for text in arguments.releases for each in named_releases(text)]
    named += (each for file in arguments.with_requirements for each in read_releases(Path(file)))
    projects = [
        *map(detect_project, {path.parent for path in paths}),
        *([session.project] if has_stdin else []),
    ]
    preview = Preview.of(session, arguments.target, projects, named, arguments.sweep)
    # Its reports take longer to make, and so are kept even for one file.
    return PreviewChecker(session, arguments.target, preview, is_batch=True)


def _check(checker: FileChecker, paths: list[Path], *, has_stdin: bool) -> Iterator[FileReport]:
    gc.freeze()  # What the imports made is no garbage, and scanning it would take longer than a file.
    if has_stdin:
        project = checker.checker.session.project
        yield checker.check_stream(lambda: nullcontext(sys.stdin.buffer), project, "snippet").shown_as(
            "<stdin>"
        )
    yield from map(FileReport.shown_as, check_files(checker, paths), map(str, paths))


def _files(names: list[str]) -> list[Path]:
    """A path that is named is always checked, and no file twice."""
    files: dict[str, Path] = {}
    for name in names:
        if not os.path.lexists(name):
            raise UserError(f"There is no file or folder {name}.")
        for path in source_files(Path(name)) if os.path.isdir(name) else [Path(name)]:  # noqa: PTH112
            files.setdefault(os.path.normpath(path.absolute()), path)
    return list(files.values())


def _conclude(total: Total, *, as_json: bool) -> None:
    for note in total.notes:
        terminal.say(note)
    if as_json:
        listed = [each.as_json() for each in total.findings]
        terminal.write_json(
            {"findings": listed, **present(not_checked=total.not_checked, packages=total.counts)}
        )
    if not total.files:
        terminal.say("No Python files to check. Hidden folders and what git ignores are left out.")
    elif not as_json:
        for line in filter(None, (f"{total.in_files}.", total.not_checked_sentence, *total.count_lines)):
            terminal.say(line)
