"""`check`: `check_code` on files, folders and stdin."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from python_docs_mcp_server._check import Checker, Finding, Targets, span, tally
from python_docs_mcp_server._check_files import Job, check_files, check_stream, relax_collector, source_files
from python_docs_mcp_server._cli import terminal
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._project import detect_project
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.targets import default_targets, requested_targets

_STDIN = "-"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"example: {parser.prog} src tests --target 3.11-3.14"
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a file, a folder, or - for stdin")
    parser.add_argument(
        "--target", metavar="RANGE", help="3.11 or 3.10-3.14; default: the range of each file's project"
    )
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    parser.set_defaults(usage_error=parser.error)


def run(arguments: argparse.Namespace) -> int:
    if not arguments.paths and sys.stdin.isatty():
        arguments.usage_error("name a file or a folder, or pipe code in")
    names: list[str] = arguments.paths or [_STDIN]
    paths = _files([name for name in names if name != _STDIN])
    relax_collector()
    with Session() as session:
        requested = arguments.target and requested_targets(session, arguments.target)
        chosen: dict[Targets, str] = {}
        notes: dict[str, None] = {}

        @cache
        def targets_in(folder: Path) -> Targets:
            if not (targets := requested):
                targets, note = default_targets(session, detect_project(folder))
                notes[note] = None
            chosen[targets] = span(targets, session.index.history.versions)
            return targets

        jobs = [Job(path, targets_in(path.parent)) for path in paths]
        results = _results(session, jobs, targets_in(Path()) if _STDIN in names else None)
        findings = _write_json(results) if arguments.json else _write_lines(results)
    for note in filter(None, notes):
        terminal.say(note)
    errors = sum(finding.severity == "error" for finding in findings)
    count = len(paths) + (_STDIN in names)
    if not count:
        terminal.say("No Python files to check.")
    elif not arguments.json:
        files = f"{count:,} file{'s' * (count > 1)}"
        versions = " and ".join(chosen.values())
        terminal.say(f"{tally(errors, len(findings) - errors)} in {files}, for Python {versions}.")
    return 1 if errors else 0


Results = Iterable[tuple[str, Sequence[Finding]]]


def _files(names: list[str]) -> list[Path]:
    """A path that is named is always checked, and no file twice."""
    files: dict[str, Path] = {}
    for name in names:
        if not os.path.lexists(name):
            raise UserError(f"There is no file or folder {name}.")
        for path in source_files(Path(name)) if os.path.isdir(name) else [Path(name)]:  # noqa: PTH112
            files.setdefault(os.path.normpath(path.absolute()), path)
    return list(files.values())


def _results(
    session: Session, jobs: list[Job], stdin_targets: Targets | None
) -> Iterator[tuple[str, Sequence[Finding]]]:
    if stdin_targets:
        checker = Checker(session.index.history)
        yield (
            "<stdin>",
            check_stream(checker, sys.stdin.buffer, stdin_targets, folder=Path(), is_snippet=True),
        )
    yield from zip((str(job.path) for job in jobs), check_files(session.index, jobs), strict=True)


def _write_json(results: Results) -> list[Finding]:
    found = [(path, finding) for path, findings in results for finding in findings]
    terminal.write_json({"findings": [{"path": path, **finding.as_json()} for path, finding in found]})
    return [finding for _, finding in found]


def _write_lines(results: Results) -> list[Finding]:
    paint = terminal.painter()
    written: list[Finding] = []
    for path, findings in results:
        if findings:
            terminal.write("\n".join(_line(path, finding, paint) for finding in findings))
            written += findings
    return written


def _line(path: str, finding: Finding, paint: Callable[..., str]) -> str:
    place = terminal.printable(f"{path}:{finding.line}:{finding.column}:").replace("\n", r"\n")
    severity = paint(f"{finding.severity}:", "bold", "red" if finding.severity == "error" else "yellow")
    reference = finding.reference and paint(terminal.printable(finding.reference), "dim")
    return f"{paint(place, 'bold')} {severity} {terminal.printable(finding.advice)} {reference}".rstrip()
