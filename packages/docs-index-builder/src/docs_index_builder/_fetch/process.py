"""Run another program, away from our stdin and stdout, which may carry a protocol."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from docs_index_builder._errors import SourceError
from docs_index_builder._fetch.source import DiskFullError, file_errors, printable

_QUOTED_LINES = 12
_QUOTED_CHARACTERS = 2000
_EXCEPTION_LINE = re.compile(r"\s*[\w.]*(Error|Exception|NotFound)\b(:|$)")


def run(
    command: Sequence[str | Path],
    doing: str,
    *,
    cwd: Path,
    timeout: float | None,
    env: Mapping[str, str | None] | None = None,
    check: bool = True,
) -> subprocess.CompletedProcess[str]:
    """`doing` completes "Could not ...". `env` changes our environment, and `None` in it unsets."""
    changed = {**os.environ, **(env or {})}
    try:
        with file_errors(f"run {Path(command[0]).name} to {doing}", cwd):
            result = subprocess.run(
                command,
                cwd=cwd,
                env={name: value for name, value in changed.items() if value is not None},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=timeout,
                # Without this, a build that has no console opens a window for each child on Windows.
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
    except subprocess.TimeoutExpired:
        raise SourceError(f"Could not {doing}: it did not finish in {timeout:g} s.") from None
    if result.returncode and "No space left on device" in result.stdout + result.stderr:
        raise DiskFullError.during(doing, cwd)
    if result.returncode and check:
        said = _cause(result.stderr) or _cause(result.stdout) or f"exit status {result.returncode}"
        raise SourceError(f"Could not {doing}: {said}")
    return result


def _cause(output: str) -> str:
    """The end of a program's output, or where it ends in a traceback, the exception alone."""
    lines = [line.rstrip() for line in printable(output).splitlines() if line.strip()]
    if any(line.lstrip().startswith("Traceback") for line in lines):
        lines = [line.strip() for line in lines if _EXCEPTION_LINE.match(line)][-1:] or lines
    return "\n".join(lines[-_QUOTED_LINES:])[-_QUOTED_CHARACTERS:]
