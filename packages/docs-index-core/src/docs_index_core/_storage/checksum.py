"""A checksum of the whole file, since SQLite notices no damage inside a value.

It follows the last page, where SQLite does not read:
https://www.sqlite.org/fileformat.html#in_header_database_size
"""

import os
import zlib
from typing import BinaryIO

_SIZE = 4
_CHUNK = 2**20


def append_checksum(file: BinaryIO) -> None:
    file.write(_checksum(file, file.seek(0, os.SEEK_END)))


def has_right_checksum(file: BinaryIO) -> bool:
    return _checksum(file, file.seek(0, os.SEEK_END) - _SIZE) == file.read()


def _checksum(file: BinaryIO, length: int) -> bytes:
    file.seek(0)
    crc = 0
    for start in range(0, length, _CHUNK):
        crc = zlib.crc32(file.read(min(_CHUNK, length - start)), crc)
    return crc.to_bytes(_SIZE, "big")
