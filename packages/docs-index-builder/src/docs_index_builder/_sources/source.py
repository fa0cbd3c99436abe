"""What every source of docs hands back, and what they share while they work."""

import errno
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .._errors import SourceError

Report = Callable[[str], None]


@dataclass(frozen=True)
class DocsSource:
    """An archive or a folder for `unpack`, and where it came from, in words and without credentials."""

    path: Path
    origin: str


class DiskFullError(SourceError):
    """No other source is worth trying, since each needs the same disk."""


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
            raise DiskFullError(
                f"Could not {doing}: the disk that holds {scratch} is full. Free some space and try again."
            ) from error
        raise SourceError(f"Could not {doing}: {error.strerror or error}.") from error
