"""What checks keep between runs. It is only good for the code that wrote it."""

import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import docs_index_builder
import docs_index_core
import python_docs_mcp_server
from docs_index_core.disk_cache import DiskCache, files_stamp


def open_readings(cache_folder: Path) -> DiskCache:
    return DiskCache(cache_folder / "readings", (sys.hexversion, _code_stamp()))


@cache
def _code_stamp() -> int:
    packages = (docs_index_builder, docs_index_core, python_docs_mcp_server)
    return files_stamp(sorted(file for each in packages for file in _files(each.__path__[0])))


def _files(top: str) -> Iterator[str]:
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = (name for name in subfolders if name not in ("__pycache__", "vocabulary"))
        yield from (folder + os.sep + name for name in names)
