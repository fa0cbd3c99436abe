"""Finds the files to check in a folder."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from python_docs_mcp_server._project import read_text

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

Kind = Literal["module", "snippet", "stub", "notebook"]
KINDS: dict[str, Kind] = {".py": "module", ".pyw": "module", ".pyi": "stub", ".ipynb": "notebook"}

_SKIPPED_FOLDERS = ("__pycache__", "__pypackages__", "node_modules", "site-packages")

_Rules = list[tuple["GitIgnoreSpec", str]]
"""The patterns of each `.gitignore`, nearest first, with the way from its folder to the one at hand."""


class _Folder(NamedTuple):
    path: Path
    rules: _Rules

    def child(self, name: str) -> "_Folder":
        return _Folder(self.path / name, [(patterns, f"{way}{name}/") for patterns, way in self.rules])

    def with_own_rules(self) -> "_Folder":
        is_repository = os.path.lexists(self.path / ".git")  # It inherits no rules.
        outer = _read(self.path / ".git/info/exclude") if is_repository else self.rules
        return _Folder(self.path, _read(self.path / ".gitignore") + outer)

    def ignores(self, name: str) -> bool:
        """The nearest file that has a pattern for `name` decides."""
        verdicts = (patterns.check_file(way + name).include for patterns, way in self.rules)
        return next((verdict for verdict in verdicts if verdict is not None), False)


def source_files(top: Path) -> Iterator[Path]:
    """The Python files under `top`, but for those in hidden folders and environments, or that git ignores.

    A folder that cannot be listed is given too, so that the failure to read it is reported.
    """
    unlisted: list[OSError] = []
    entered = {top: _Folder(top, _rules_from_above(top))}
    for current, folders, files in os.walk(top, onerror=unlisted.append):
        folder = entered.pop(Path(current)).with_own_rules()
        if folder.path != top and ("pyvenv.cfg" in files or "conda-meta" in folders):
            folders.clear()
            continue
        visible = (name for name in folders if name[0] != "." and name not in _SKIPPED_FOLDERS)
        folders[:] = sorted(name for name in visible if not folder.ignores(f"{name}/"))
        entered |= {child.path: child for child in map(folder.child, folders)}
        names = (name for name in sorted(files) if name[name.rfind(".") :].lower() in KINDS)
        # Reading a pipe would wait for ever, and an editor's lock is a link to nothing.
        yield from filter(os.path.isfile, (folder.path / name for name in names if not folder.ignores(name)))
    yield from (Path(error.filename) for error in unlisted)


def _rules_from_above(top: Path) -> _Rules:
    """Those of the folders between the repository and `top`. A folder that is named is always checked."""
    top = Path(os.path.realpath(top))
    folder = _Folder(next((each for each in (top, *top.parents) if os.path.lexists(each / ".git")), top), [])
    for name in top.relative_to(folder.path).parts:
        folder = folder.with_own_rules()
        if folder.ignores(f"{name}/"):
            return []
        folder = folder.child(name)
    return folder.rules


def _read(path: Path) -> _Rules:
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
    return [(GitIgnoreSpec(patterns), "")]
