"""One installed distribution: its metadata, its files, and a fingerprint of their content."""

import base64
import csv
import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from email.message import Message
from email.parser import Parser
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from docs_index_builder._distributions import editables
from docs_index_builder._distributions.files import BINARY_SUFFIXES, Files, UnreadableError, is_listed
from docs_index_builder._distributions.sites import read_text
from docs_index_builder._revision import PACKAGE_REVISION
from docs_index_builder._text import clean, one_line, shortened
from docs_index_core import package_key
from docs_index_core.api import Package

if TYPE_CHECKING:
    from packaging.requirements import Requirement

# It takes the following lines of the same folder along, which is far quicker than matching each.
_TOP_LEVEL = re.compile(
    r"^(\w+)(?:-stubs)?(?:/[^,\n]*)?(?:\.[\w-]+)?\.(?:pyi?|so|pyd),.*(?:\n\1/.*)*+", re.MULTILINE
)
_MAX_WORD = 200
_MAX_SUMMARY = 600
_EDITABLE_HOOK = re.compile(r"_[\w.-]*\.py|[\w.-]*\.pth")


class Distribution:
    """`folder` has its metadata, with its files beside it. Everything is read when first asked for."""

    def __init__(
        self, folder: Path, companions: Callable[["Distribution"], list[str]], *, is_linked: bool = False
    ) -> None:
        self._folder = folder
        self._site = folder.parent
        self._companions = companions
        self._is_linked = is_linked
        self._fingerprint = ""
        self.key = package_key(folder.stem.partition("-")[0])
        """Its normalised name, which is safe in a path."""

    def __repr__(self) -> str:
        return f"<Distribution {self._folder.name}>"

    @property
    def label(self) -> str:
        """Its name and version as its metadata folder spells them, which costs no reading."""
        return self._folder.stem

    @cached_property
    def name(self) -> str:
        return self._word("Name") or self.key

    @cached_property
    def version(self) -> str:
        return self._word("Version") or one_line(self.label.partition("-")[2]) or "0"

    @cached_property
    def package(self) -> Package:
        return Package(self.name, self.version)

    @property
    def summary(self) -> str:
        return shortened(self._field("Summary"), _MAX_SUMMARY)

    @cached_property
    def requirements(self) -> tuple[str, ...]:
        """As written, with extras and markers."""
        if declared := self._fields("Requires-Dist"):
            return declared
        unconditional = re.split(r"(?m)^\[", read_text(self._folder / "requires.txt"))[0]
        return tuple(map(one_line, unconditional.split()))

    @property
    def parsed_requirements(self) -> "list[Requirement]":
        """Without those that are not valid."""
        # Imported late: it is slow to load, and neither a check nor a look-up needs it.
        from packaging.requirements import InvalidRequirement, Requirement

        required: list[Requirement] = []
        for text in self.requirements:
            with suppress(InvalidRequirement, RecursionError):
                required.append(Requirement(text))
        return required

    @cached_property
    def required_keys(self) -> frozenset[str]:
        """The `key` of each distribution that it requires with no extra, on any platform."""
        required = self.parsed_requirements
        return frozenset(package_key(each.name) for each in required if "extra" not in str(each.marker))

    @property
    def links(self) -> dict[str, str]:
        """Each web address by its label."""
        pairs = [("Homepage", "", self._field("Home-page"))]
        pairs += [each.partition(",") for each in self._fields("Project-URL")]
        return {label.strip(): url.strip() for label, _, url in pairs if re.match(r"\s*https?://", url)}

    def readme(self) -> tuple[str, bool]:
        """The long description, and whether it is Markdown rather than reST."""
        headers, _, body = self._metadata_text().partition("\n\n")
        if not body.strip():
            folded = str(Parser().parsestr(headers, headersonly=True).get("Description", ""))
            body = re.sub(r"\n(?: {8}| {7}\|)", "\n", folded)
        kind = self._field("Description-Content-Type").lower()
        return clean(body), "markdown" in kind if kind else bool(re.search(r"(?m)^(#+ |```)", body))

    @property
    def readme_path(self) -> Path:
        names = ("METADATA", "PKG-INFO")
        return next((self._folder / each for each in names if (self._folder / each).exists()), self._folder)

    @cached_property
    def import_names(self) -> tuple[str, ...]:
        """Its top-level packages and modules, the one named like it first and private ones last."""
        recorded = "" if self.is_editable else self._record()
        listed = [] if ".pth," in recorded else _TOP_LEVEL.findall(recorded)
        names = set(listed or (name for name in self.files.modules if "." not in name))
        declared = (
            [name.partition(".")[0] for name in self._declared_names(public=True)] if len(names) > 1 else []
        )

        def rank(name: str) -> tuple[object, ...]:
            is_private, is_test = name[0] == "_", name.startswith("test")
            return package_key(name) != self.key, name not in declared, is_private, is_test, name

        return tuple(sorted({name for name in names if name.isidentifier()} - {"__pycache__"}, key=rank))

    @property
    def is_editable(self) -> bool:
        return self._project is not None

    @cached_property
    def files(self) -> Files:
        return self._list_files()

    def forget(self) -> None:
        """Its files may have changed since its fingerprint was taken."""
        self._fingerprint = ""

    def fingerprint(self) -> str:
        """Differs for any other content, and when a release of this program derives other indexes.

        An editable install's files are looked at on every call. Threads may share it.
        """
        if self.is_editable:
            self.files = self._list_files()
            vars(self).pop("import_names", None)
        elif known := self._fingerprint:
            return known
        # Most packages are never read, and their lists would take memory, so a new one is not kept.
        files: Files = vars(self).get("files") or self._list_files()
        # Installers differ in the scripts and marks that they record, so only the package's files count.
        parts = [
            PACKAGE_REVISION,
            self._metadata_text(),
            sorted(self._contents(files)),
            self._companions(self),
        ]
        self._fingerprint = fingerprint = hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
        return fingerprint

    def _list_files(self) -> Files:
        recorded = [row[0] for row in self._rows()]
        own_name = self.key.replace("-", "_")
        if not recorded:  # As from apt, or `setup.py develop`.
            names = self._declared_names() or ([] if self._is_linked else [own_name])
            roots = editables.importable(self._site, names, own_name)
        elif self.is_editable:
            hooks = [name for name in recorded if _EDITABLE_HOOK.fullmatch(name)]
            recorded = [name for name in recorded if name not in hooks]
            installed = [self._site / name for name in hooks]
            roots = editables.source_roots(installed, self._project, self._declared_names(), own_name)
        else:
            roots, recorded = editables.added_by_path_files(self._site, recorded)
        return Files(self._site, list(filter(is_listed, recorded)), roots, self._project)

    def _declared_names(self, *, public: bool = False) -> list[str]:
        """What it says it is imported as. An `Import-Name` may be dotted, or end in `; private`."""
        fields = (each.partition(";") for each in self._fields("Import-Name"))
        names = [name.strip() for name, _, mark in fields if not (public and mark.strip())]
        return names if names or public else read_text(self._folder / "top_level.txt").split()

    def _contents(self, files: Files) -> Iterator[tuple[str, str]]:
        """The hash that RECORD has for each file, unless the file was touched after it was installed."""
        recorded = {row[0]: row[1:3] for row in self._rows() if len(row) > 2}
        installed_at = _size_and_time(str(self._folder / "RECORD"))[1]
        for name in files.names:
            digest, recorded_size = recorded.get(name, ("", ""))
            if name.endswith(BINARY_SUFFIXES):
                yield name, digest
                continue
            size, changed_at = _size_and_time(files.path(name))
            if not digest:
                yield name, f"{files.path(name)} {size} {changed_at}"
            elif changed_at > installed_at or str(size) != recorded_size:
                yield name, _hash(files, name)
            else:
                yield name, digest

    @cached_property
    def _project(self) -> Path | None:
        """The source folder of an editable install."""
        if self._is_linked:
            return self._site
        try:
            origin = json.loads(read_text(self._folder / "direct_url.json") or "{}")
            if not origin["dir_info"]["editable"]:
                return None
            path = unquote(urlsplit(origin["url"]).path)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return None
        return Path(re.sub(r"^/(?=[A-Za-z]:)|\0", "", path))

    def _record(self) -> str:
        return read_text(self._folder / "RECORD").replace("\\", "/")

    def _rows(self) -> list[list[str]]:
        try:
            return [row for row in csv.reader(self._record().splitlines()) if row]
        except csv.Error:
            return []

    def _metadata_text(self) -> str:
        path = self.readme_path
        # A link to a file of another name would show that file as the README.
        return read_text(path) if Path(os.path.realpath(path)).name == path.name else ""

    @cached_property
    def _headers(self) -> Message:
        return Parser().parsestr(self._metadata_text().partition("\n\n")[0], headersonly=True)

    def _fields(self, name: str) -> tuple[str, ...]:
        return tuple(one_line(str(value)) for value in self._headers.get_all(name, ()))

    def _word(self, name: str) -> str:
        """A field that goes into every reply. Empty if it is too long to be what it claims."""
        return value if len(value := self._field(name)) <= _MAX_WORD else ""

    def _field(self, name: str) -> str:
        return next(iter(self._fields(name)), "")


def _hash(files: Files, name: str) -> str:
    try:
        digest = hashlib.sha256(files.read(name)).digest()
    except UnreadableError:
        return ""
    return "sha256=" + base64.urlsafe_b64encode(digest).decode().rstrip("=")


def _size_and_time(path: str) -> tuple[int, int]:
    try:
        status = os.stat(path)  # noqa: PTH116 (making a Path costs more than the call)
    except OSError:
        return -1, 0
    return status.st_size, status.st_mtime_ns
