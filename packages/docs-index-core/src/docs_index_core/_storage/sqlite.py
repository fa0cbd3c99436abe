"""Picks the SQLite driver: the standard library's, unless it lacks FTS5."""

import importlib
import sqlite3
from contextlib import closing
from functools import cache
from typing import Any

from docs_index_core._errors import FTS5UnavailableError


@cache
def driver() -> Any:
    """A module with the interface of `sqlite3`, whose library has FTS5."""
    for name in ("sqlite3", "pysqlite3"):
        try:
            module = importlib.import_module(name)
        except ImportError:
            continue
        with closing(module.connect(":memory:")) as connection:
            try:
                connection.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
            except module.OperationalError:
                continue
        return module
    raise FTS5UnavailableError(
        f"This Python's SQLite ({sqlite3.sqlite_version}) lacks FTS5. On Linux x86-64, install with the "
        "`pysqlite3` extra; elsewhere, use a Python from python.org or uv."
    )


def sqlite_version() -> str:
    """The version of the SQLite library in use. Raises `FTS5UnavailableError` if none will do."""
    return driver().sqlite_version
