"""Finds the files to check in a folder."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from python_docs_mcp_server._project import read_text

from .files import KINDS

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SKIPPED_FOLDERS = ("__pycache__", "__pypackages__", "node_modules", "site-packages")


class _Ignored(NamedTuple):
    """The patterns of one `.gitignore`."""

    patterns: "GitIgnoreSpec"
    prefix: str
    """The way from its folder to the one that is being listed."""


def source_files(top: Path) -> Iterator[Path]:
    """The Python files under `top`, but for those in hidden folders and environments, or that git ignores.

    A folder that cannot be listed is given too, so that the failure to read it is reported.
    """
    unlisted: list[OSError] = []
    inherited = {top: _ignored_from_above(top)}
    for current, folders, files in os.walk(top, onerror=unlisted.append):
        parent = Path(current)
        rules = inherited.pop(parent)
        if parent != top and ("pyvenv.cfg" in files or "conda-meta" in folders):
            folders.clear()
            continue
        if ".git" in folders or ".git" in files:  # Another repository has its own rules.
            rules = _read(parent / ".git/info/exclude")
        if ".gitignore" in files:
            rules = _read(parent / ".gitignore") + rules
        folders[:] = sorted(
            name for name in folders if not _is_skipped(name) and not _is_ignored(rules, f"{name}/")
        )
        inherited |= {parent / name: _below(rules, name) for name in folders}
        names = (name for name in sorted(files) if name[name.rfind(".") :].lower() in KINDS)
        # Reading a pipe would wait for ever, and an editor's lock is a link to nothing.
        yield from filter(os.path.isfile, (parent / name for name in names if not _is_ignored(rules, name)))
    yield from (Path(error.filename) for error in unlisted)


def _is_skipped(folder: str) -> bool:
    return folder.startswith(".") or folder in _SKIPPED_FOLDERS


def _ignored_from_above(top: Path) -> list[_Ignored]:
    """The rules of the folders between the repository and `top`. A folder that is named is always checked."""
    top = Path(os.path.realpath(top))
    repository = next((folder for folder in (top, *top.parents) if os.path.lexists(folder / ".git")), top)
    if repository == top:
        return []
    rules, folder = _read(repository / ".git/info/exclude"), repository
    for name in top.relative_to(repository).parts:
        rules = _read(folder / ".gitignore") + rules
        if _is_ignored(rules, f"{name}/"):
            return []
        rules, folder = _below(rules, name), folder / name
    return rules


def _below(rules: list[_Ignored], name: str) -> list[_Ignored]:
    return [_Ignored(patterns, f"{prefix}{name}/") for patterns, prefix in rules]


def _is_ignored(rules: list[_Ignored], name: str) -> bool:
    """The nearest file that has a pattern for `name` decides."""
    verdicts = (patterns.check_file(prefix + name).include for patterns, prefix in rules)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _read(path: Path) -> list[_Ignored]:
    try:
        text = read_text(path) or ""
    except ValueError:  # Checking more than git would is the safe side.
        return []
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    if not lines:
        return []
    from pathspec import GitIgnoreSpec

    patterns = []
    for line in lines:
        with suppress(ValueError, re.error):  # git passes over a line that is no pattern.
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return [_Ignored(GitIgnoreSpec(patterns), "")]
