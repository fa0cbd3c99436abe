"""Unpacks the part of a wheel that is ever read."""

import base64
import csv
import hashlib
import re
import zipfile
import zlib
from pathlib import Path

from docs_index_builder._distributions.files import BINARY_SUFFIXES, MAX_FILES, is_listed
from docs_index_builder._errors import SourceError

MAX_UNPACKED_BYTES = 500_000_000

_INSTALLED_WITH_THE_REST = re.compile(r"^[^/]+\.data/(?:purelib|platlib)/")
_PATH_FILE = re.compile(r"[\w.-]+\.pth")
_METADATA = re.compile(r"[^/]+\.dist-info/METADATA")


def unpack_wheel(wheel: Path, folder: Path) -> int:
    """Makes `folder` a folder of packages with that one distribution. Returns the bytes that it takes.

    Compiled modules become empty files, since only their names are of use. Raises SourceError.
    """
    # The file's name decides whose metadata it is, so that no wheel can pass for another package.
    metadata = f"{'-'.join(wheel.name.split('-')[:2])}.dist-info"
    rows: list[tuple[str, str, int]] = []
    try:
        with zipfile.ZipFile(wheel) as archive:
            members = _kept_members(archive, metadata)
            sizes = (each.file_size for name, each in members.items() if not name.endswith(BINARY_SUFFIXES))
            if len(members) > MAX_FILES or sum(sizes) > MAX_UNPACKED_BYTES:
                raise ValueError(
                    f"it has more than {MAX_FILES:,} files or {MAX_UNPACKED_BYTES:,} bytes of text"
                )
            for name, member in members.items():
                content = b"" if name.endswith(BINARY_SUFFIXES) else archive.read(member)
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
                digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
                rows.append((name, f"sha256={digest}", len(content)))
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError) as error:
        raise SourceError(f"{wheel.name} cannot be unpacked: {error}.") from error
    with (folder / metadata / "RECORD").open("w", encoding="utf-8", newline="") as record:
        csv.writer(record, lineterminator="\n").writerows(rows)
    return sum(size for _, _, size in rows)


def _kept_members(archive: zipfile.ZipFile, metadata: str) -> dict[str, zipfile.ZipInfo]:
    members = {_INSTALLED_WITH_THE_REST.sub("", each.filename): each for each in archive.infolist()}
    if not (description := next(filter(_METADATA.fullmatch, members), None)):
        raise ValueError("it has no METADATA")
    # `is_listed` accepts no name that leads out of the folder, except by Windows' separator.
    kept = {
        name: each
        for name, each in members.items()
        if (is_listed(name) or _PATH_FILE.fullmatch(name))
        and "\\" not in name
        and not name.partition("/")[0].endswith(".egg-info")
    }
    own = {name: description.replace("METADATA", name) for name in ("METADATA", "entry_points.txt")}
    return kept | {f"{metadata}/{name}": members[path] for name, path in own.items() if path in members}
