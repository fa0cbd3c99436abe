"""`check_code`: what in some code will not run on the target versions."""

import os
import time
from collections.abc import Iterable, Mapping
from contextlib import closing
from itertools import accumulate
from pathlib import Path

from python_docs_mcp_server._check import Finding, RefusedError, listed_names
from python_docs_mcp_server._check.edge.file_checker import FileChecker, FileReport
from python_docs_mcp_server._check.edge.project_checker import ProjectChecker
from python_docs_mcp_server._check.edge.source_files import KINDS, source_files
from python_docs_mcp_server._check.edge.totals import Total
from python_docs_mcp_server._check.edge.workers import check_files
from python_docs_mcp_server._client import Waiter
from python_docs_mcp_server._errors import PendingError, UserError
from python_docs_mcp_server._known_packages import known_packages
from python_docs_mcp_server._project import Project, detect_project
from python_docs_mcp_server._project.files import encodable, real
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._settings import folder_setting
from python_docs_mcp_server._tools.base import MAX_REPLY_BYTES, Reply, joined, present, size_as_sent

MAX_CODE_CHARS = 250_000
"""Parsing holds the interpreter's lock, and with it every other call."""
MAX_NAMES = 1000
MAX_FINDINGS = 100
_SUMMARY_BYTES = 2000
_PROGRESS_SECONDS = 1


def check_code(
    session: Session,
    *,
    code: str | None = None,
    path: str | None = None,
    version: str | None = None,
    packages: str | None = None,
) -> Reply:
    if path and path.strip():
        if code and code.strip():
            raise UserError("Give code or path, not both.")
        return _check_path(session, path, version, packages)
    if code is None:
        raise UserError("Give code, or the path of a file or folder in the project.")
    if len(code) > MAX_CODE_CHARS:
        raise UserError(
            f"code has {len(code):,} characters, and the limit is {MAX_CODE_CHARS:,}. "
            "Send a part of it, or give its file as path."
        )
    project = ProjectChecker(session).project_of(session.project, code, "snippet")
    checker = _checker(session, version, packages, [project])
    choice = checker.targets(project)

    availability: dict[str, str] = {}
    if names := listed_names(code):
        if len(names) > MAX_NAMES:
            raise UserError(f"code lists {len(names):,} names, and the limit is {MAX_NAMES:,}. Send fewer.")
        report, availability = checker.check_names(project, names, choice.targets)
    else:
        try:
            report = checker.check(project, code, choice.targets, "snippet")
        except RefusedError as error:
            raise UserError(f"Not checked: {error}.") from None
    return _reply(checker, [FileReport.of(report, choice)], availability)


def _checker(
    session: Session,
    version: str | None,
    packages: str | None,
    projects: Iterable[Project],
    *,
    is_batch: bool = False,
) -> ProjectChecker:
    if not packages or not packages.strip():
        return ProjectChecker(session, version, is_batch=is_batch)
    # Imported late: a plain check should not pay for these.
    from python_docs_mcp_server._check.edge.preview import Preview, PreviewChecker
    from python_docs_mcp_server._docsets.releases.naming import named_releases

    preview = Preview.of(session, version, projects, named_releases(packages))
    return PreviewChecker(session, version, preview, is_batch=is_batch)


def _check_path(session: Session, name: str, version: str | None, packages: str | None) -> Reply:
    base, path = _inside_project(session, name)
    if not path.is_dir():
        if path.suffix.lower() not in KINDS or not path.is_file():
            raise UserError(
                f"{name[:200]} is not a file that ends with {', '.join(KINDS)}. Send its text as code."
            )
        checker = _checker(session, version, packages, map(detect_project, [path.parent]))
        report = FileChecker(checker).check_file(path)
        if report.choice is None:
            raise UserError(report.findings[0].message)
        return _reply(checker, [report])
    paths = [each for each in source_files(path) if not each.is_symlink() or real(each).is_relative_to(base)]
    if not paths:
        raise UserError(
            f"{name[:200]} has no Python files. Hidden folders and what git ignores are left out."
        )
    reports: list[FileReport] = []
    projects = map(detect_project, {each.parent for each in paths})
    checker = _checker(session, version, packages, projects, is_batch=True)
    with closing(check_files(FileChecker(checker), paths)) as coming:

        def progress() -> str | None:
            pause_at = time.monotonic() + _PROGRESS_SECONDS
            for report in coming:
                reports.append(report)
                if time.monotonic() > pause_at and len(reports) < len(paths):
                    return f"{len(reports):,} of {len(paths):,} files are checked"
            return None

        if so_far := (session.waiter or Waiter(lambda _: None)).wait(progress):
            raise PendingError(so_far)
    names = (encodable(each.relative_to(base).as_posix()) for each in paths)
    return _reply(checker, list(map(FileReport.shown_as, reports, names)), is_folder=True)


def _inside_project(session: Session, name: str) -> tuple[Path, Path]:
    """The folder of the user's that holds a path, and the path without links."""
    setting = folder_setting("PYTHON_DOCS_PROJECT")
    named = [setting] if setting and setting.is_dir() else session.client.folders
    # Some clients start a server in the root of the disk or the user's home, which is no project.
    homes = [each for each in map(real, named) if each != each.parent and each != real(Path.home())]
    homes += [real(root)] if (root := session.project.root) else []
    if not homes:
        raise UserError(
            "No project was found, so path cannot be read. Send code, or set PYTHON_DOCS_PROJECT."
        )
    if "\0" in name:
        raise UserError("path has a null character.")
    paths = [real(home / name.strip()) for home in homes]
    inside = [(home, path) for path in paths for home in homes if path.is_relative_to(home)]
    if not inside:
        raise UserError(f"{name[:200]} is outside the project, {homes[-1]}. Send its text as code.")
    if found := next((each for each in inside if os.path.lexists(each[1])), None):
        return found
    raise UserError(f"There is no file or folder {name[:200]} in {homes[0]}.")


def _reply(
    checker: ProjectChecker,
    reports: list[FileReport],
    availability: Mapping[str, str] = {},
    *,
    is_folder: bool = False,
) -> Reply:
    total = Total(checker, reports)
    shown = _most_important(total.findings)
    omitted = len(total.findings) - len(shown)
    note = joined(
        *total.notes,
        None if checker.is_preview else _how_to_name_releases(checker.session, total),
        f"{omitted} repeated or lesser findings are left out." if omitted else None,
    )
    summary = joined(
        f"{total.in_files}." if is_folder else f"{total.tally} for Python {total.checked_for}.",
        total.min_version and f"Needs {total.min_version} or later.",
        total.not_checked_sentence,
        note,
    )
    lines = [
        *(f"{name}: {where}" for name, where in availability.items()),
        *(each.as_line("") for each in shown),
    ]
    data = {
        "findings": [each.as_json() for each in shown],
        "checked_for": total.checked_for,
        **present(
            files=total.files if is_folder else None,
            packages=total.counts,
            min_version=total.min_version,
            availability=availability,
            not_checked=total.not_checked,
            note=note,
        ),
    }
    return Reply(data, "\n".join([summary, *lines, *total.count_lines]))


def _how_to_name_releases(session: Session, total: Total) -> str | None:
    """Said once to a client, when a result may well differ with another release."""
    if total.unknown_imports:
        hint = 'To check against a package that is not installed, pass packages="NAME@latest".'
    elif package := next(filter(None, (each.package for each in total.findings)), None):
        release = f"{known_packages().distribution_of(package) or package}@latest"
        hint = f'To see what another release would change, pass packages="{release}" or a pin.'
    else:
        return None
    return session.recurring_note(hint, "")


def _most_important(found: list[Finding]) -> list[Finding]:
    """Past the limits, warnings go before errors do, and repeats before first mentions."""
    first = {each.message: each for each in reversed(found)}
    ranked = sorted(found, key=lambda each: (each.severity != "error", first[each.message] is not each))
    sizes = accumulate(size_as_sent(each.as_line()) for each in ranked[:MAX_FINDINGS])
    kept = {
        each for each, size in zip(ranked, sizes, strict=False) if size <= MAX_REPLY_BYTES - _SUMMARY_BYTES
    }
    return [each for each in found if each in kept]
