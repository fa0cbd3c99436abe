"""`doctor`: what this machine has and lacks, with the fix for each failure. It opens no connection."""

import argparse
import platform
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from docs_index_builder import source_build_problems
from docs_index_core import DocsIndexError, FTS5UnavailableError, IndexMissingError, sqlite_version
from python_docs_mcp_server import __version__, _settings
from python_docs_mcp_server._cli import terminal
from python_docs_mcp_server._errors import UserError, explain
from python_docs_mcp_server._project import Project
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._timestamps import built_at
from python_docs_mcp_server._tools.base import joined

_BUILD_MEGABYTES = 500
"""Room for the default versions, unpacked, and for a new index beside the old one."""
_OLD_MONTHS = 6
_COLOURS = {"ok": "green", "warn": "yellow", "FAIL": "red"}
_SOURCE_BUILD = "Only `build-index --from-source` needs it."
_PROGRAMS = {
    "git": "Guides from a repository, such as pandas', need it, and so does `build-index --from-source`.",
    "venv": _SOURCE_BUILD,
    "ensurepip": _SOURCE_BUILD,
}

Level = Literal["ok", "warn", "FAIL"]


class Check(NamedTuple):
    level: Level
    """FAIL means that the server cannot answer; warn, that something optional will not work."""
    subject: str
    finding: str
    """What was found and, unless all is well, the fix."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits with 1 if the server could not answer here. Warnings leave the exit code at 0."


def run(_: argparse.Namespace) -> int:
    with Session() as session:
        checks = list(_checks(session))
    for level, subject, finding in checks:
        mark = terminal.paint(level.ljust(4), _COLOURS[level])
        terminal.write(f"{mark}  {subject:<11} {terminal.printable(finding)}")
    return int(any(check.level == "FAIL" for check in checks))


def _checks(session: Session) -> Iterator[Check]:
    yield Check("ok", "Server", f"{_settings.PROGRAM} {__version__}")
    yield Check("ok", "Python", f"{platform.python_version()} at {sys.executable}")
    yield _fts5()
    index = _index(session)
    yield index
    if index.level == "ok":
        yield from _upkeep(session)
    yield from _guides(session)
    # A sound index serves from a full or read-only disk; only the next build needs them.
    yield from _cache_folder(session.cache.folder, "warn" if index.level == "ok" else "FAIL")
    yield _project(session)
    yield _environment(session.project)
    yield from _programs()


def _fts5() -> Check:
    try:
        return Check("ok", "SQLite", f"{sqlite_version()} with FTS5")
    except FTS5UnavailableError as error:
        return Check("FAIL", "SQLite", explain(error))


def _index(session: Session) -> Check:
    path = session.cache.python.path
    try:
        problems = session.index.verify()
    except FTS5UnavailableError:
        return Check("FAIL", "Index", f"{path} cannot be read without FTS5. Mend SQLite first.")
    except IndexMissingError as error:
        if _settings.is_offline():
            offline = "PYTHON_DOCS_OFFLINE forbids downloads, so add `--from PATH`."
            return Check("FAIL", "Index", joined(explain(error), offline))
        if failure := next(iter(session.cache.python.record().failures.values()), None):
            cause = f"The last attempt failed: {failure.summary}"
            return Check("FAIL", "Index", joined(explain(error), cause))
        return Check("warn", "Index", joined(explain(error), "Or let the first look-up build it."))
    except DocsIndexError as error:
        return Check("FAIL", "Index", explain(error))
    if problems:
        fix = f"Repair it with `{_settings.BUILD_COMMAND}`."
        problem = problems[0] if str(path) in problems[0] else f"{path} is damaged: {problems[0]}"
        return Check("FAIL", "Index", f"{problem.rstrip('.')}. {fix}")
    return Check("ok", "Index", f"{path} holds {', '.join(session.index.versions)}")


def _upkeep(session: Session) -> Iterator[Check]:
    python, index = session.cache.python, session.index
    for version in python.missing(index, session.wanted_version):
        yield Check("warn", "Missing", python.why_missing(index, version) or version)
    if index.is_outdated:
        yield Check("warn", "Upgrade", f"An older release made the index. {python.why_outdated()}")
    months = {each.version: _months_since(built_at(each, index.path)) for each in index.releases}
    if old := {version: age for version, age in months.items() if age >= _OLD_MONTHS}:
        finding = f"The docs of {', '.join(old)} were indexed {min(old.values())} months ago or more."
        yield Check("warn", "Age", f"{finding} `{_settings.BUILD_COMMAND}` fetches the current ones.")


def _months_since(timestamp: str) -> int:
    try:
        return int(time.time() - datetime.fromisoformat(timestamp).timestamp()) // (30 * 24 * 3600)
    except ValueError:
        return 0


def _guides(session: Session) -> Iterator[Check]:
    for name in session.cache.added_guides():
        file = session.cache.files[session.cache.added_guides_path(name)]
        try:
            with file.borrow() as opened:
                problems, labels = opened.index.verify(), [each.label for each in opened.index.releases]
        except DocsIndexError as error:
            problems, labels = [str(error)], []
        if problems:
            fix = f"Delete {file.path}, or add them again with `{_settings.BUILD_COMMAND} --from PATH`."
            yield Check("warn", "Guides", joined(problems[0], fix))
        else:
            yield Check("ok", "Guides", f"{file.path} holds {', '.join(labels)}")


def _cache_folder(folder: Path, level_of_faults: Level) -> Iterator[Check]:
    move = "set PYTHON_DOCS_CACHE to another folder"
    try:
        # A build makes the folder; until then, the nearest one above it decides whether it can.
        existing = next(path for path in (folder, *folder.parents) if path.is_symlink() or path.exists())
        with tempfile.TemporaryFile(dir=existing):
            free = shutil.disk_usage(existing).free // 1_000_000
    except OSError as error:
        fault = f"{folder} cannot be written ({error.strerror})."
        yield Check(
            level_of_faults, "Cache", f"{fault} To build an index, make it a writable folder or {move}."
        )
        return
    yield Check("ok", "Cache", f"{folder} is writable")
    if free >= _BUILD_MEGABYTES:
        yield Check("ok", "Disk space", f"{free:,} MB free")
    else:
        fault = f"{free:,} MB free, and a build needs about {_BUILD_MEGABYTES} MB."
        yield Check(level_of_faults, "Disk space", f"{fault} Free some space or {move}.")


def _project(session: Session) -> Check:
    project = session.project
    try:
        choice = session.python()
        # The choice's note carries the project's problems, too.
        notes = (f"The default is {choice.version}.", choice.note)
    except UserError as error:
        return Check("FAIL", "Project", explain(error))
    except DocsIndexError:  # The index has its own line.
        notes = project.problems
    found = f"Python {project.version}, from {project.source}." if project.version else "No version found."
    return Check("warn" if project.problems else "ok", "Project", joined(found, *notes))


def _environment(project: Project) -> Check:
    if not project.environment:
        return Check("warn", "Packages", "No environment was found. PYTHON_DOCS_ENV names one.")
    finding = joined(f"Read from {project.environment}.", *project.dependency_problems)
    return Check("warn" if project.dependency_problems else "ok", "Packages", finding)


def _programs() -> Iterator[Check]:
    problems = {problem.name: problem for problem in source_build_problems()}
    for name, use in _PROGRAMS.items():
        if problem := problems.get(name):
            yield Check("warn", name, joined(problem.what, use, problem.fix))
        else:
            yield Check("ok", name, "available")
