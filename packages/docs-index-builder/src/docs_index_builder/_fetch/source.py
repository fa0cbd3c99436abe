"""What every source of docs hands back, and what they share while they work."""

import errno
import re
import tempfile
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from docs_index_builder._errors import SourceError
from docs_index_builder._text import clean

Report = Callable[[str], None]

_USER_INFO = re.compile(r"(?<=://)[^/\s]*@")
_NEVER_SHOWN = ("Cc", "Cf", "Cs", "Zl", "Zp")
"""Controls, marks of direction, undecodable bytes of a file's name, and line breaks."""


@dataclass(frozen=True)
class DocsSource:
    """An archive or a folder for `unpack`, and where it came from, in words and without credentials."""

    path: Path
    origin: str
    may_be_guides: bool = False
    """Whether it may hold reST or Markdown in place of HTML."""
    project: str = ""
    version: str = ""
    """With `project`, what to call guides in place of what their source says."""


class DiskFullError(SourceError):
    """No other source is worth trying, since each needs the same disk."""

    @classmethod
    def during(cls, doing: str, folder: Path) -> "DiskFullError":
        return cls(f"Could not {doing}: the disk that holds {folder} is full. Free some space and try again.")


def printable(text: str) -> str:
    """Text from outside, fit for a message: no passwords in URLs, and nothing that drives a terminal."""
    return clean(_USER_INFO.sub("", text))


def printable_name(name: str) -> str:
    """A name from outside, fit to be stored and shown."""
    return "".join(character for character in name if unicodedata.category(character) not in _NEVER_SHOWN)


def work_folder(scratch: Path, purpose: str) -> Path:
    """A new, empty folder, so that jobs in any thread or process can share one `scratch`."""
    scratch.mkdir(parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(prefix=f"{purpose}-", dir=scratch)).absolute()


@contextmanager
def file_errors(doing: str, scratch: Path) -> Iterator[None]:
    """Turn an `OSError` into a `SourceError`. `doing` completes "Could not ..."."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFullError.during(doing, scratch) from error
        raise SourceError(f"Could not {doing}: {error.strerror or error}.") from error
