"""An open, read-only index file. Every query passes through here."""

import json
import os
import struct
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path, PurePath
from typing import Any, BinaryIO
from urllib.parse import quote

from docs_index_core._errors import (
    IndexDamagedError,
    IndexFileError,
    IndexFormatError,
    IndexMissingError,
    InvalidArgumentError,
)
from docs_index_core._storage.checksum import has_right_checksum
from docs_index_core._storage.schema import APPLICATION_ID, FORMAT
from docs_index_core._storage.sqlite import driver

# https://www.sqlite.org/fileformat.html#the_database_header
_HEADER = struct.Struct(">16sH10xI28xI4xI28x")
_MAGIC = b"SQLite format 3\0"
_SMALLEST_PAGE = 512


class Database:
    """One connection, shared by threads. It keeps reading the file that it opened when that is replaced."""

    def __init__(self, path: Path, *, is_one_of_many: bool = False) -> None:
        self.path = path
        self.is_one_of_many = is_one_of_many
        self._sqlite = driver()
        self._lock = threading.Lock()
        with ExitStack() as opened:
            # Held open for the checksum, which must be of the same file even if that is replaced.
            self._file = opened.enter_context(_open(path))
            _check_header(path, self._file)
            try:
                connection = self._sqlite.connect(
                    read_only_uri(path.absolute()), uri=True, check_same_thread=False
                )
            except self._sqlite.Error as error:
                raise IndexFileError(f"Cannot open the index {path}: {error}.") from error
            self._connection = opened.enter_context(closing(connection))
            # The system caches the file once for all processes, so each needs little of its own.
            self.query(f"PRAGMA cache_size = {-64 if is_one_of_many else -2048}")
            # Reading a view runs a query that the file's author wrote, which need never end.
            if self.query("SELECT 1 FROM sqlite_master WHERE type NOT IN ('table', 'index')"):
                raise self.damaged("it has views or triggers")
            self.format: int = self.setting("format", 1)
            self.revision: int = self.setting("revision", 0)
            if not isinstance(self.format, int) or not isinstance(self.revision, int):
                raise self.damaged("its format is no number")
            self._opened = opened.pop_all()

    def query(self, sql: str, parameters: Sequence[object] | Mapping[str, object] = ()) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(sql, parameters).fetchall()
        except UnicodeEncodeError as error:
            raise InvalidArgumentError("The text is not valid Unicode. Send it as UTF-8.") from error
        except self._sqlite.ProgrammingError as error:
            raise IndexFileError(f"Cannot use the index {self.path}: {error}") from error
        except (self._sqlite.DatabaseError, UnicodeDecodeError) as error:
            raise self.damaged(error) from error

    def row(self, sql: str, parameters: Sequence[object] = ()) -> Any:
        """The one row that a sound index must have."""
        for row in self.query(sql, parameters):
            return row
        raise self.damaged("a row is missing")

    def setting(self, key: str, default: Any = None) -> Any:
        """Without a default, it is one that every format has."""
        rows = self.query("SELECT value FROM settings WHERE key = ?", [key])
        if not rows and default is None:
            raise self.damaged("a row is missing")
        try:
            return json.loads(rows[0][0]) if rows else default
        except (ValueError, TypeError) as error:
            raise self.damaged(error) from error

    def damaged(self, cause: object) -> IndexDamagedError:
        return IndexDamagedError(f"The index {self.path} is damaged ({cause}).")

    def check_file(self) -> None:
        """Reads every byte. Format 1 has no checksum."""
        with self._lock:
            has_checksum = self.format >= 2 or self._file.seek(0, os.SEEK_END) % _SMALLEST_PAGE
            if has_checksum and not has_right_checksum(self._file):
                raise self.damaged("it fails its checksum")

    def close(self) -> None:
        with self._lock:
            self._opened.close()


def read_only_uri(path: PurePath) -> str:
    # SQLite refuses a URI with a host, so the server of a UNC path has to be part of the path.
    address = quote(os.fsencode(path.as_posix()), safe="/:")
    # An index is only ever replaced whole. Saying so spares the locks that a read-only folder denies.
    return f"file://{address if address.startswith('/') else '/' + address}?immutable=1"


def _open(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except (FileNotFoundError, NotADirectoryError):
        raise IndexMissingError(f"There is no index at {path}.") from None
    except OSError as error:
        raise IndexFileError(f"Cannot read the index {path}: {error.strerror}.") from error


def _check_header(path: Path, file: BinaryIO) -> None:
    header, size = file.read(_HEADER.size), file.seek(0, os.SEEK_END)
    if not header:
        raise IndexMissingError(f"The index {path} is empty.")
    if len(header) < _HEADER.size or not header.startswith(_MAGIC):
        raise IndexDamagedError(f"The index {path} is damaged (it is not an SQLite database).")
    _, page_size, page_count, index_format, application = _HEADER.unpack(header)
    if application != APPLICATION_ID:
        raise IndexFormatError(f"{path} is another program's database, not a docs index.")
    if index_format > FORMAT:
        raise IndexFormatError(
            f"The index {path} has format {index_format}, from a newer release. "
            f"This release reads formats up to {FORMAT}."
        )
    if size < page_size * page_count or index_format < 1:
        raise IndexDamagedError(f"The index {path} is damaged (it is incomplete).")
