"""Finds the guides in a source distribution, a repository or a folder, and says whose they are."""

import hashlib
import os
import posixpath
import re
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Self

from docs_index_builder._errors import NoDocsError, SourceError
from docs_index_builder._fetch.archive import Limits, unpack_files
from docs_index_builder._fetch.source import file_errors, printable_name
from docs_index_builder._markup.guides.files import GuideFiles
from docs_index_builder._markup.guides.formats import GALLERY_HEAD
from docs_index_builder._markup.guides.pages import read_pages
from docs_index_builder._notes.releases import is_changelog, release_notes
from docs_index_core import Docs, Release

MAX_FILE_BYTES = 16 * 2**20
ARCHIVE_LIMITS = Limits(page_bytes=Limits.total_bytes)
"""A larger file than `MAX_FILE_BYTES` is data, which is passed over and no reason to refuse the rest."""

_LAYOUT = tomllib.loads(Path(__file__).with_name("layout.toml").read_text("utf-8"))
_NEEDED, _FOREIGN, _FOR_CONTRIBUTORS, _LEFT_OUT, _LEFT_OUT_SECTIONS = (
    re.compile(_LAYOUT[name], re.VERBOSE | re.IGNORECASE)
    for name in ("needed", "foreign", "for_contributors", "left_out", "left_out_sections")
)
_PAGE_SUFFIXES = (".rst", ".md", ".mdx", ".markdown", ".ipynb")
_PROJECT_FILES = ("PKG-INFO", "pyproject.toml", "setup.py")
_RST_TITLE = re.compile(r"^\S.*\n([-=~*#])\1{3,}$", re.MULTILINE)
_NAME_AND_VERSION = re.compile(r"(.*?)(?:[-_]v?(\d+\.\d[\w.+]*?))?(?:\.tar)?(?:\.(?:t?gz|bz2|xz|zip))?")
_MAX_NAME = 100


def is_guide_file(path: str) -> bool:
    """Whether reading guides may need the file at this path in an archive or a repository."""
    return bool(_NEEDED.search(path)) and not _FOREIGN.search(path)


class GuideSource:
    """A folder with guides in it. `project` and `version` take the place of what it says of itself."""

    def __init__(self, folder: Path, origin: str, project: str = "", version: str = "") -> None:
        self._origin = origin
        self._root = folder.resolve()
        self._names = set(_walk(self._root))
        # An archive has its files in one folder, which is often named for the release.
        tops = {name.partition("/")[0] for name in self._names}
        if len(tops) == 1 and (top := tops.pop()) not in (*self._names, *_LAYOUT["docs_folders"]):
            self._root /= top
            self._names = {name.partition("/")[2] for name in self._names}
        claims = [(project, version), *self._claims()]
        self.project = printable_name(next((name for name, _ in claims if name), "docs"))[:_MAX_NAME]
        self.version = printable_name(next((number for _, number in claims if number), "latest"))[:_MAX_NAME]

    @classmethod
    @contextmanager
    def open(cls, path: str | os.PathLike[str], project: str = "", version: str = "") -> Iterator[Self]:
        """A folder, or an archive that is read once and stays unpacked until the block ends."""
        path = Path(os.path.abspath(path))  # noqa: PTH100
        with tempfile.TemporaryDirectory() as scratch:
            folder = unpack_files(path, Path(scratch), is_guide_file, ARCHIVE_LIMITS)
            yield cls(folder, printable_name(path.name), project, version)

    @property
    def is_distribution(self) -> bool:
        return "PKG-INFO" in self._names

    @property
    def python_hashes(self) -> dict[str, str]:
        """The SHA-256 of each `.py` file, in hexadecimal, by its path below the top folder."""
        names = sorted(name for name in self._names if name.endswith(".py"))
        return {name: hashlib.sha256(self._read(name)).hexdigest() for name in names}

    @cached_property
    def docs_folder(self) -> str | None:
        """None for a project that has at most a README and a changelog."""
        folders = {
            posixpath.dirname(name)
            for name in self._names
            if name.lower().endswith((*_PAGE_SUFFIXES, ".txt"))
        }
        tops = {folder.partition("/")[0].lower(): folder.partition("/")[0] for folder in sorted(folders)}
        top = next((tops[name] for name in _LAYOUT["docs_folders"] if name in tops), "")
        if not top and not self._names.isdisjoint(_PROJECT_FILES):
            return None
        for folder in (posixpath.join(top, below) for below in _LAYOUT["source_folders"]):
            if any(f"{folder}/{front}" in self._names for front in ("conf.py", "index.rst", "index.md")):
                return folder
        return top

    def docs(self) -> Docs:
        pages = read_pages(
            self.files(), self.slugs(), {"version": self.version, "release": self.version}, _is_left_out
        )
        docs = Docs(Release(self.version, self.version, self.project, source=self._origin), tuple(pages))
        # The index of an installed package has its README already.
        is_readme = self.is_distribution and [page.slug for page in pages] == ["README"]
        if not pages or (is_readme and not any(release_notes(docs))):
            raise NoDocsError(
                f"{self._origin} has no guides or release notes in reST or Markdown, and no Sphinx HTML. "
                "Give the project's repository, or the folder that holds its docs."
            )
        return docs

    def files(self) -> GuideFiles:
        return GuideFiles(self._names, self._read, self.docs_folder or "")

    def slugs(self) -> dict[str, str]:
        """The slug of each file that is a page. Of two files with one slug or one content, the first is."""
        slugs: dict[str, str] = {}
        taken: set[str | bytes] = set()
        inside = f"{self.docs_folder}/" if self.docs_folder else ""
        # A README in the docs folder tells how to build them, so it gives way to the project's.
        for name in sorted(
            self._names, key=lambda name: (name.startswith(inside) == ("/README" in name), name)
        ):
            slug = printable_name(posixpath.splitext(name.removeprefix(inside))[0]).replace("#", "")
            is_left_out = _LEFT_OUT.search(slug) or (inside and _FOR_CONTRIBUTORS.search(slug))
            if slug not in taken and not is_left_out and self._is_page(name, inside):
                if (content := hashlib.sha256(self._read(name)).digest()) not in taken:
                    slugs[name] = slug
                taken |= {slug, content}
        return slugs

    def _is_page(self, name: str, inside: str) -> bool:
        if "/" not in name and (is_changelog(name) or name.upper().startswith("README")):
            return not name.endswith((".py", ".toml", ".yml", ".yaml"))
        is_in_docs = self.docs_folder is not None and name.startswith(inside)
        is_in_gallery = name.partition("/")[0] in _LAYOUT["gallery_folders"] and self._has_gallery
        if name.endswith(".py"):
            head = (is_in_gallery or is_in_docs) and GALLERY_HEAD.match(self._text(name))
            return bool(head and self._has_gallery and _RST_TITLE.search(head[1]))
        if name.lower().endswith(".txt"):
            return is_in_docs and bool(_RST_TITLE.search(self._text(name)))
        return name.lower().endswith(_PAGE_SUFFIXES) and (is_in_docs or is_in_gallery or "/" not in name)

    @cached_property
    def _has_gallery(self) -> bool:
        return "sphinx_gallery" in self._text(posixpath.join(self.docs_folder or "", "conf.py"))

    def _claims(self) -> Iterator[tuple[str, str]]:
        """Names and versions, the surest first. Either may be empty."""
        fields = dict(re.findall(r"(?m)^(Name|Version): *(\S+)", self._text("PKG-INFO").partition("\n\n")[0]))
        yield fields.get("Name", ""), fields.get("Version", "")
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            table = tomllib.loads(self._text("pyproject.toml"))
            table = table.get("project") or table["tool"]["poetry"]
            yield str(table.get("name", "")), str(table.get("version", ""))
        for name in (self._root.name, self._origin):
            if (found := _NAME_AND_VERSION.fullmatch(name)) and found[2]:
                yield found[1], found[2]
        settings = self._text(posixpath.join(self.docs_folder or "", "conf.py"))
        fields = dict(re.findall(r"""(?m)^(project|release|version) = ["']([\w .-]+)["']$""", settings))
        yield fields.get("project", ""), fields.get("release") or fields.get("version", "")
        yield self._origin.partition(".")[0], ""

    def _text(self, name: str) -> str:
        return (
            self._read(name).decode("utf-8-sig", "replace").replace("\r\n", "\n")
            if name in self._names
            else ""
        )

    def _read(self, name: str) -> bytes:
        with file_errors(f"read {name} in {self._origin}", self._root):
            return (self._root / name).read_bytes()


def _is_left_out(slug: str, title: str) -> bool:
    return is_changelog(slug) and bool(_LEFT_OUT_SECTIONS.search(title))


def _walk(root: Path) -> Iterator[str]:
    """The files that matter. A link counts only if it leads to a file inside `root`."""
    count = 0
    for folder, folders, files in os.walk(root):
        prefix = "" if folder == str(root) else f"{Path(folder).relative_to(root).as_posix()}/"
        is_environment = "pyvenv.cfg" in files
        folders[:] = [name for name in folders if not is_environment and not _FOREIGN.search(f"{name}/")]
        if (count := count + len(files)) > ARCHIVE_LIMITS.files:
            raise SourceError(
                f"{root} holds more than {ARCHIVE_LIMITS.files:,} files. Give the folder of one project."
            )
        for name in filter(is_guide_file, (prefix + file for file in files if not is_environment)):
            real = Path(os.path.realpath(file)) if (file := root / name).is_symlink() else file
            if real.is_relative_to(root) and real.is_file() and real.stat().st_size <= MAX_FILE_BYTES:
                yield name
