"""Keeps get_docs results on disk. It is only a cache: on any trouble it steps aside at once."""

import json
import sqlite3
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

MAX_RESULTS = 1000

_SETUP = """
PRAGMA journal_mode = MEMORY;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -256;
CREATE TABLE IF NOT EXISTS results (id INTEGER PRIMARY KEY, key TEXT UNIQUE, result TEXT, checksum INTEGER);
"""
_PASSING_TROUBLE = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_READONLY", "SQLITE_CANTOPEN")
_T = TypeVar("_T")


class ResultCache:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def fetch(self, key: tuple[object, ...], compute: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        name = json.dumps(key)
        if (result := self._attempt(lambda connection: _get(connection, name))) is None:
            result = compute()
            if not self._path.exists():
                self.close()
            self._attempt(lambda connection: _put(connection, name, json.dumps(result)))
        return result

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _attempt(self, action: Callable[[sqlite3.Connection], _T]) -> _T | None:
        if not self._lock.acquire(blocking=False):
            return None
        try:
            if self._connection is None:
                self._connection = sqlite3.connect(self._path, timeout=0, check_same_thread=False)
                self._connection.executescript(_SETUP)
            return action(self._connection)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            self._disconnect()
            if not getattr(error, "sqlite_errorname", "").startswith(_PASSING_TROUBLE):
                with suppress(OSError):
                    self._path.unlink()
            return None
        finally:
            self._lock.release()

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


def _get(connection: sqlite3.Connection, key: str) -> dict[str, Any] | None:
    for result, checksum in connection.execute(
        "SELECT result, checksum FROM results WHERE key = ?", [key]
    ).fetchall():
        if checksum == _checksum(key, result):
            return json.loads(result)
    return None


def _put(connection: sqlite3.Connection, key: str, result: str) -> None:
    with connection:
        row = connection.execute(
            "INSERT OR REPLACE INTO results VALUES (NULL, ?, ?, ?)", [key, result, _checksum(key, result)]
        )
        connection.execute("DELETE FROM results WHERE id <= ? - ?", [row.lastrowid, MAX_RESULTS])


def _checksum(key: str, result: str) -> int:
    """Writes are not synced, and SQLite does not notice damage inside a value."""
    return zlib.crc32(f"{key}{result}".encode())
