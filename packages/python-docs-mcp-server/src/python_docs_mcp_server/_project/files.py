"""Reading a project's files and folders as they are now, cheaply."""

import os
import stat
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from docs_index_core import LruCache

MAX_FILE_BYTES = 1_000_000
_LARGE_FOLDER = 200

Grouped = tuple[tuple[str, str], ...]
"""Pairs of an extra or group ("" for what is always needed) and one of its items."""


@dataclass(frozen=True)
class Declaration:
    """What one file says. Every field is empty when the file is absent or silent."""

    version: str | None = None
    """The one X.Y or X.Y.Z that it asks for."""
    supported: str | None = None
    """The range of versions that it allows, as written."""
    is_manifest: bool = False
    """Whether it makes its folder the root of a project."""
    environment: str | None = None
    """The name or path of an environment, which the file's tool knows how to find."""
    requirements: Grouped = ()
    """As in PEP 508."""
    includes: Grouped = ()
    """The paths of further requirements files."""
    source_folders: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    """Glob patterns for the projects of a workspace."""
    excluded_members: tuple[str, ...] = ()
    problem: str | None = None
    """Why the file, or what it says about Python, was not understood."""


NOTHING = Declaration()

Parser = Callable[[str], Declaration]
"""Takes a file's text. Raises ValueError, with the cause, if it is not understood."""


def read_file(path: Path, parse: Parser, head_chars: int | None = None) -> Declaration:
    """What the file at `path` says, or its first `head_chars`. A fault is returned as `problem`."""
    try:
        text = read_text(path, head_chars)
    except ValueError as error:
        return Declaration(problem=str(error))
    return NOTHING if text is None else _parsed(text, parse)


def read_text(path: Path, head_chars: int | None = None) -> str | None:
    """None if there is no such file. Raises ValueError, with the cause, if it cannot be read."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # Opening a named pipe would block.
            raise ValueError("not a regular file")
        if status.st_size > MAX_FILE_BYTES and not head_chars:
            raise ValueError(f"larger than {MAX_FILE_BYTES:,} bytes")
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(head_chars)
        return text.rpartition("\n")[0] if len(text) == head_chars else text
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise ValueError(error.strerror) from None
    except UnicodeDecodeError:
        raise ValueError("not UTF-8 text; save it as UTF-8") from None


# The cache is keyed by content: an edit from 3.12 to 3.13 keeps the size, and can keep the time.
@lru_cache(maxsize=256)
def _parsed(text: str, parse: Parser) -> Declaration:
    try:
        return parse(text)
    except ValueError as error:
        return Declaration(problem=str(error))
    except RecursionError:
        return Declaration(problem="nested too deeply")


_large_folders: LruCache[tuple[Path, int], tuple[str, ...]] = LruCache(64)
_listing = threading.Lock()


def names_in(folder: Path) -> tuple[str, ...]:
    """What `folder` holds; nothing if it cannot be listed. A large one is listed only when it changes."""
    try:
        key = folder, folder.stat().st_mtime_ns
        with _listing:
            names = _large_folders.get(key, lambda: tuple(os.listdir(folder)))  # noqa: PTH208 (far quicker)
            if len(names) <= _LARGE_FOLDER:
                _large_folders.drop(key)
    except (OSError, ValueError):
        return ()
    return names


def real(path: Path) -> Path:
    # Before 3.13, Path.resolve raises on a loop of links.
    return Path(os.path.realpath(path))


def expanded(path: str) -> Path:
    """A path from a file or a variable, with `~` expanded. Path.expanduser can raise."""
    return Path(os.path.expanduser(path.replace("\0", "")))  # noqa: PTH111


def ignored(what: object, cause: str) -> str:
    return encodable(f"Ignored {what}: {cause}.")


def encodable(text: str) -> str:
    """A path that is not valid UTF-8 would make every reply that quotes it impossible to send."""
    return text.encode(errors="replace").decode()
