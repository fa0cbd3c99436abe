"""The folders that a client names, in the forms that clients really send."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

_FOLDER_VARIABLES = ("CLAUDE_PROJECT_DIR", "WORKSPACE_FOLDER_PATHS")
"""Claude Code's and Cursor's."""

_ADDRESS = re.compile(
    r"""(?: file:// (?! [a-z] (?: : | %3a ) ) (?P<host> [^/]* )  # but in file://C:/app, C: is no host
          | file: (?: // )?
          | vscode-remote:// [^/]*                               # the server runs on that host too
        ) (?P<path> .* )""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_SLASH_BEFORE_DRIVE = re.compile(r"^/(?=[A-Za-z]:)")


def existing_folders(roots: Iterable[str]) -> tuple[Path, ...]:
    paths = (path for root in roots for path in paths_meant(root, is_windows=os.name == "nt"))
    return tuple(dict.fromkeys(Path(path) for path in paths if os.path.isdir(path)))  # noqa: PTH112


def folders_in_variables() -> tuple[Path, ...]:
    # Cursor joins a window's folders with commas, which a folder's own name may hold too.
    values = [os.environ.get(name, "") for name in _FOLDER_VARIABLES]
    return existing_folders(part for value in values for part in (value, *value.split(",")))


def paths_meant(root: str, *, is_windows: bool) -> list[str]:
    """What a `file:` address or a bare path may mean. Not every client escapes its addresses."""
    paths = [root]
    if address := _ADDRESS.fullmatch(root):
        host = address["host"] or "localhost"
        path = address["path"] if host.lower() == "localhost" else f"//{host}{address['path']}"
        paths = list(dict.fromkeys([unquote(path, errors="surrogateescape"), path]))
    if is_windows:
        return [_SLASH_BEFORE_DRIVE.sub("", path).replace("/", "\\") for path in paths]
    return paths
