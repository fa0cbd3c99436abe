"""Reads one file and checks it. What keeps it from being checked is an error, so that none passes unread."""

import io
import re
import tokenize
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from docs_index_core import DocsIndexError
from python_docs_mcp_server._check import Finding, RefusedError, Report, syntax_error
from python_docs_mcp_server._errors import UserError, explain
from python_docs_mcp_server._project import Project, detect_project

from .notebooks import MAX_NOTEBOOK_BYTES, Notebook
from .project_checker import ProjectChecker
from .source_files import KINDS, Kind
from .targets import TargetChoice

MAX_FILE_BYTES = 10_000_000
MAX_TOKENS = 500_000
"""Memory grows with the number of tokens, not of bytes. This many stay under 1 GB, whatever they are."""

# Words inside strings and comments count too, since an f-string's are code.
_TOKEN = re.compile(r"\w+|[^ \t\r]")


@dataclass(frozen=True, slots=True)
class FileReport:
    findings: tuple[Finding, ...] = ()
    choice: TargetChoice | None = None
    """None if the file was not checked."""
    unknown_imports: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()
    min_version: str | None = None

    @classmethod
    def of(cls, report: Report, choice: TargetChoice) -> "FileReport":
        return cls(report.findings, choice, report.not_checked, report.passed_over, report.min_version)

    def shown_as(self, path: str) -> "FileReport":
        return replace(self, findings=tuple(replace(each, path=path) for each in self.findings))


def unchecked(reason: str) -> FileReport:
    return FileReport((Finding(1, 1, "file", "error", f"Not checked: {reason}."),))


class FileChecker:
    def __init__(self, checker: ProjectChecker) -> None:
        self.checker = checker
        self._project_in = lru_cache(256)(detect_project)

    def check_file(self, path: Path, content: bytes | None = None) -> FileReport:
        """With `content`, as if the file held that."""
        kind = KINDS.get(path.suffix.lower(), "snippet")
        open_stream = partial(path.open, "rb") if content is None else partial(io.BytesIO, content)
        return self.check_stream(open_stream, self._project_in(path.parent), kind, path.absolute())

    def check_stream(
        self,
        open_stream: Callable[[], AbstractContextManager[BinaryIO]],
        project: Project,
        kind: Kind,
        path: Path | None = None,
    ) -> FileReport:
        limit = MAX_NOTEBOOK_BYTES if kind == "notebook" else MAX_FILE_BYTES
        try:
            with open_stream() as stream:
                data = stream.read(limit + 1)
            if len(data) > limit:
                return unchecked(f"it is larger than {limit:,} bytes")
            return (
                self._notebook(data, project, path)
                if kind == "notebook"
                else self._source(data, project, kind, path)
            )
        except UserError:  # A setting is wrong, for every file alike.
            raise
        except OSError as error:
            return unchecked(error.strerror or str(error))
        except DocsIndexError as error:
            raise UserError(explain(error)) from None
        except RefusedError as error:
            return unchecked(str(error))
        except MemoryError:
            pass  # Nothing is made until the traceback has let go of the memory.
        except Exception as error:
            return unchecked(f"the checker failed on it, which is our fault: {error!r:.200}")
        return unchecked("there is not enough memory; the largest files take up to 1 GB")

    def _source(self, data: bytes, project: Project, kind: Kind, path: Path | None) -> FileReport:
        source = _decoded(data)
        if isinstance(source, Finding):
            return FileReport((source,), self.checker.targets(project))
        _refuse_too_much(source)
        project = self.checker.project_of(project, source, kind)
        choice = self.checker.targets(project)
        return FileReport.of(self.checker.check(project, source, choice.targets, kind, path), choice)

    def _notebook(self, data: bytes, project: Project, path: Path | None) -> FileReport:
        notebook = Notebook(data)
        choice = self.checker.targets(project)
        if notebook.other_language:
            return FileReport(choice=choice._replace(left_out=f"notebooks in {notebook.other_language}"))
        _refuse_too_much("\n".join(notebook.cells.values()))
        check = partial(self.checker.check, project, targets=choice.targets, kind="notebook", path=path)
        return FileReport.of(notebook.check(check), choice)


def _decoded(data: bytes) -> str | Finding:
    """As Python decodes it, or the error that Python would give."""
    try:
        return data.decode(tokenize.detect_encoding(io.BytesIO(data).readline)[0])
    except UnicodeDecodeError as error:
        before = error.object[: error.start]
        message = f"the file is not valid {error.encoding}; save it as UTF-8, or declare its encoding"
        return syntax_error(message, before.count(b"\n") + 1, len(before) - before.rfind(b"\n"))
    except (SyntaxError, LookupError, UnicodeError) as error:
        return syntax_error(f"{error}; save the file as UTF-8, or declare its encoding")


def _refuse_too_much(source: str) -> None:
    if len(source) > MAX_FILE_BYTES:
        raise RefusedError(f"its code is longer than {MAX_FILE_BYTES:,} characters")
    if len(source) > MAX_TOKENS and next(islice(_TOKEN.finditer(source), MAX_TOKENS, None), None):
        raise RefusedError(f"it has more than {MAX_TOKENS:,} words, signs and line ends")
