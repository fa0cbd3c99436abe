"""Unpack the files that the reader needs from a zip or tar archive, in one pass, trusting nothing in it."""

import lzma
import posixpath
import reprlib
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import IO, NoReturn

from docs_index_builder._errors import NotSphinxDocsError, SourceError
from docs_index_builder._fetch.layout import INVENTORY, PAGE_SUFFIXES, docs_root
from docs_index_builder._fetch.source import file_errors, work_folder

_MIB = 2**20
_CHUNK = _MIB
_MAX_HEADER_BYTES = 2**16
_MAX_PATH_DEPTH = 32

# Never read, apart from documentation_options.js. Distributions link these to shared copies
# outside the tree (_static/jquery.js), which is no reason to refuse an archive of that tree.
_ASSET_FOLDERS = frozenset({"_static", "_sources", "_images", "_downloads"})

_MAGIC_NUMBERS = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ")
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    ValueError,
    OverflowError,
    RecursionError,
    NotImplementedError,
)


@dataclass(frozen=True)
class Limits:
    """Python's docs are about 1,100 files and 80 MiB, and their largest page is under 10 MiB."""

    total_bytes: int = 2048 * _MIB
    page_bytes: int = 64 * _MIB
    files: int = 200_000


def unpack(path: Path, scratch: Path, limits: Limits = Limits()) -> Path:
    """The folder that holds objects.inv: inside `path` if that is a folder, else under `scratch`."""
    folder = unpack_files(path, scratch, is_html_file, limits)
    with file_errors(f"read {path}", scratch):
        return docs_root(folder, str(path))


def unpack_files(
    path: Path, scratch: Path, is_needed: Callable[[str], bool], limits: Limits = Limits()
) -> Path:
    """`path` if that is a folder, else a folder under `scratch` with the archive's needed files."""
    with file_errors(f"read {path}", scratch):
        if path.is_dir():
            return path
        if not path.exists():
            raise SourceError(f"{path} does not exist. Give a folder of docs, or an archive of one.")
        extract = _extractor(path)
    with file_errors(f"unpack {path}", scratch):
        folder = work_folder(scratch, "unpacked")
        try:
            output = _Output(path, folder, is_needed, limits)
            _extract_or_refuse(extract, path, output)
            output.copy_links()
            return folder
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise


class _Output:
    """The folder being filled. It gets plain files only, so no member can redirect a later one."""

    def __init__(self, archive: Path, folder: Path, is_needed: Callable[[str], bool], limits: Limits) -> None:
        self.is_needed = is_needed
        self._archive = archive
        self._folder = folder
        self._limits = limits
        self._files = 0
        self._bytes = 0
        self._links: dict[str, str] = {}

    def admit(self, name: str, size: int) -> str:
        """Check a member before any of it is read. Returns its normalised path."""
        self._files += 1
        if self._files > self._limits.files:
            self._refuse_size(f"it holds more than {self._limits.files:,} files")
        self.charge(size)
        # Some Windows tools write backslashes, and on Windows a drive in any part restarts the path.
        name = name.replace("\\", "/")
        parts = name.split("/")
        if name.startswith("/") or ".." in parts or (":" in name and any(map(_names_drive, parts))):
            self._refuse_escape(f"the path {_quoted(name)}")
        if len(parts) > _MAX_PATH_DEPTH:
            self._refuse_size(f"{_quoted(name)} is more than {_MAX_PATH_DEPTH} folders deep")
        if self.is_needed(name) and size > self._limits.page_bytes:
            self._refuse_size(f"{_quoted(name)} is larger than {self._limits.page_bytes / _MIB:g} MiB")
        return posixpath.normpath(name)

    def charge(self, size: int) -> None:
        if size < 0:
            raise ValueError("a member has a negative size")
        self._bytes += size
        if self._bytes > self._limits.total_bytes:
            self._refuse_size(f"it unpacks to more than {self._limits.total_bytes / _MIB:g} MiB")

    def write(self, name: str, content: IO[bytes]) -> None:
        target = self._folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        with content, target.open("wb") as file:
            shutil.copyfileobj(content, file, _CHUNK)

    def link(self, name: str, target: str, *, relative_to: str) -> None:
        if not self.is_needed(name) and not _ASSET_FOLDERS.isdisjoint(name.split("/")):
            return
        resolved = posixpath.normpath(posixpath.join(relative_to, target.replace("\\", "/")))
        parts = resolved.split("/")
        if parts[0] in ("", "..") or any(map(_names_drive, parts)):
            self._refuse_escape(f"the link {_quoted(name)} to {_quoted(target)}")
        if self.is_needed(name):
            self._links[name] = resolved

    def copy_links(self) -> None:
        """A link to a page becomes a copy. That waits for the end, since its target may come later."""
        for name, target in self._links.items():
            for _ in range(_MAX_PATH_DEPTH):
                target = self._links.get(target, target)
            original = self._folder / target
            if target not in self._links and original.is_file():
                self.charge(original.stat().st_size)
                self.write(name, original.open("rb"))

    def _refuse_escape(self, what: str) -> NoReturn:
        raise SourceError(
            f"{self._archive} is refused: {what} escapes the archive's folder. "
            "Get the docs from a source that you trust."
        )

    def _refuse_size(self, why: str) -> NoReturn:
        raise SourceError(
            f"{self._archive} is refused: {why}. If you trust it, unpack it yourself and give the folder."
        )


def _extractor(path: Path) -> Callable[[Path, _Output], None]:
    """Chosen by content, so that a cut-off archive is called damaged and a saved error page is not."""
    head = b""
    if path.is_file():  # Opening a pipe would block.
        with path.open("rb") as file:
            head = file.read(tarfile.BLOCKSIZE)
    if head[257:262] == b"ustar" or head.startswith(_MAGIC_NUMBERS):
        return _extract_tar
    if head.startswith(b"PK"):
        return _extract_zip
    raise NotSphinxDocsError(
        f"{path} is not Sphinx docs: it is not a folder, a zip, or a tar (gz, bz2, xz) archive. "
        "Give Sphinx's HTML, or guides in reST or Markdown, in one of those forms."
    )


def _extract_or_refuse(extract: Callable[[Path, _Output], None], path: Path, output: _Output) -> None:
    try:
        extract(path, output)
    except (*_DAMAGE, OSError) as error:
        # gzip and bz2 report bad data as an OSError with no number.
        if isinstance(error, OSError) and error.errno is not None:
            raise
        raise SourceError(
            f"{path} is truncated or corrupt, or is not a zip or tar archive. Download or pack it again."
        ) from error


def _extract_zip(path: Path, output: _Output) -> None:
    with zipfile.ZipFile(path) as archive:
        # zipfile yields no more than a member's stated size, so the listing settles the limits.
        members = [(output.admit(info.filename, info.file_size), info) for info in archive.infolist()]
        for name, info in members:
            if info.flag_bits & 1:
                raise SourceError(f"{path} is encrypted. Unpack it yourself and give the folder.")
            if stat.S_ISLNK(info.external_attr >> 16):
                with archive.open(info) as link:
                    target = link.read(_MAX_HEADER_BYTES).decode(errors="replace")
                output.link(name, target, relative_to=posixpath.dirname(name))
            elif output.is_needed(name) and not info.is_dir():
                output.write(name, archive.open(info))


class _BoundedHeader(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        # tarfile's hook for subclasses. It reads an extended header whole, whatever size that claims.
        if not self.isreg() and not 0 <= self.size <= _MAX_HEADER_BYTES:
            raise ValueError("oversized header")
        return super()._proc_member(archive)  # pyright: ignore[reportAttributeAccessIssue]


def _extract_tar(path: Path, output: _Output) -> None:
    with tarfile.open(path, tarinfo=_BoundedHeader, encoding="utf-8") as archive:
        for member in archive:
            output.charge(member.offset_data - member.offset)
            name = output.admit(member.name, member.size)
            if member.issym():
                output.link(name, member.linkname, relative_to=posixpath.dirname(name))
            elif member.islnk():
                output.link(name, member.linkname, relative_to="")
            elif member.isreg() and output.is_needed(name) and (content := archive.extractfile(member)):
                output.write(name, content)
        _check_tar_end(archive, output)


def _check_tar_end(archive: tarfile.TarFile, output: _Output) -> None:
    """tarfile takes a missing or garbled header for the end, and stops short of the checksum."""
    stream = archive.fileobj
    if stream is None or stream.tell() != archive.offset + tarfile.BLOCKSIZE:
        raise EOFError("no end-of-archive block")
    while padding := stream.read(_CHUNK):
        output.charge(len(padding))
        if padding.strip(b"\0"):
            raise ValueError("garbled header")


def is_html_file(name: str) -> bool:
    base = posixpath.basename(name)
    if base.startswith("._"):  # macOS's tar and zip add one of these for each file.
        return False
    return (
        base.endswith(PAGE_SUFFIXES)
        or base == INVENTORY
        or f"/{name}".endswith("/_static/documentation_options.js")
    )


def _names_drive(part: str) -> bool:
    return bool(PureWindowsPath(part).drive)


def _quoted(name: str) -> str:
    """A stranger's text, short and with control characters escaped."""
    shortener = reprlib.Repr()
    shortener.maxstring = 120
    return shortener.repr(name)
