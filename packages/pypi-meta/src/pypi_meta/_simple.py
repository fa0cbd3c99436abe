"""A project's files, from the simple API in its JSON or HTML form."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import httpx
from packaging.utils import canonicalize_name, parse_sdist_filename, parse_wheel_filename
from packaging.version import Version

from ._errors import InvalidResponseError, PackageNotFoundError
from ._fetch import Get, Page, fetch
from ._index import Index, Indexes, origin_of
from ._names import package_name
from ._text import one_line

_ACCEPT = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1"


@dataclass(frozen=True)
class File:
    """A wheel or a source distribution."""

    filename: str
    url: str = field(repr=False)
    """It may hold a token of the index's."""
    hashes: dict[str, str] = field(default_factory=dict, hash=False)
    """Hexadecimal digests, by hashlib's name for the function."""
    size: int | None = None
    requires_python: str = ""
    is_yanked: bool = False
    index: Index | None = None
    """The index that lists it, whose credentials a download from the same origin carries."""

    @property
    def is_wheel(self) -> bool:
        return self.filename.endswith(".whl")


def releases(
    requirement: str,
    indexes: Indexes,
    *,
    timeout: float = 30.0,
    max_bytes: int = 64_000_000,
    transport: httpx.BaseTransport | None = None,
) -> dict[Version, tuple[File, ...]]:
    """Return the files of each of a package's releases, oldest first, from the first index that has it.

    The arguments are as for `lookup`.

    Raises:
        PyPIMetaError: A subclass that names the cause.
    """
    name = package_name(requirement)
    asked = indexes.asked_for(name)
    for index in asked:
        get = Get(f"{index.url}{name}/", [index], timeout, transport, _ACCEPT, may_leave_origin=True)
        if page := fetch(get, max_bytes):
            found: dict[Version, list[File]] = {}
            for file in _files(page, index):
                if version := _version_of(file, name):
                    found.setdefault(version, []).append(file)
            if found:
                return {version: tuple(found[version]) for version in sorted(found)}
    hosts = " or ".join(dict.fromkeys(each.origin.host for each in asked))
    raise PackageNotFoundError(f"There is no package named {name!r} at {hosts}.")


def _version_of(file: File, name: str) -> Version | None:
    """None for what is no file of this package, such as an installer for Windows."""
    if {*"/\\:"} & {*file.filename} or not file.filename.isprintable() or not origin_of(file.url).host:
        return None
    try:
        project, version, *_ = (parse_wheel_filename if file.is_wheel else parse_sdist_filename)(
            file.filename
        )
    except ValueError:
        return None
    return version if canonicalize_name(project) == name else None


def _files(page: Page, index: Index) -> list[File]:
    try:
        text = page.body.decode("utf-8-sig", errors="replace")
        entries = json.loads(text)["files"] if "json" in page.content_type else _Links.of(text)
        return [_file(entry, page.url, index) for entry in entries]
    except (ValueError, LookupError, TypeError, AttributeError, AssertionError, RecursionError):
        raise InvalidResponseError(f"The answer from {index.origin.host} is not a list of files.") from None


def _file(entry: dict[str, Any], base: str, index: Index) -> File:
    return File(
        filename=str(entry["filename"]),
        url=urldefrag(urljoin(base, entry["url"])).url,
        hashes={name: digest.lower() for name, digest in (entry.get("hashes") or {}).items()},
        size=size if isinstance(size := entry.get("size"), int) else None,
        requires_python=one_line(entry.get("requires-python") or "", 120),
        is_yanked=bool(entry.get("yanked")),
        index=index,
    )


class _Links(HTMLParser):
    """Turns the HTML form into the entries of the JSON form."""

    def __init__(self) -> None:
        super().__init__()
        self.base = ""
        self.anchors: list[dict[str, str | None]] = []

    @classmethod
    def of(cls, html: str) -> Iterator[dict[str, Any]]:
        parser = cls()
        parser.feed(html)
        for anchor in parser.anchors:
            url = urljoin(parser.base, anchor.get("href") or "")
            parts = urlsplit(url)
            function, _, digest = parts.fragment.partition("=")
            yield {
                "filename": unquote(parts.path.rpartition("/")[2]),
                "url": url,
                "hashes": {function: digest} if digest else {},
                "requires-python": anchor.get("data-requires-python"),
                "yanked": "data-yanked" in anchor,
            }

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a":
            self.anchors.append(dict(attrs))
        elif tag == "base":
            self.base = self.base or dict(attrs).get("href") or ""
