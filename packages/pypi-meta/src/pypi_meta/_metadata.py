"""Read the JSON API's answer. Anyone can publish a package, so no field is trusted."""

import string
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, get_args
from urllib.parse import urlsplit

from pydantic import BaseModel, BeforeValidator, ValidationError

from ._errors import InvalidResponseError
from ._package import Package, Source, SourceKind
from ._text import one_line

_MAX_SOURCES_OF_A_KIND = 3
_MAX_URL_CHARS = 500

# PEP 753's well-known labels, less those that lead to no documentation: download, issues, funding.
_KINDS: dict[str, SourceKind] = {
    "documentation": "documentation",
    "docs": "documentation",
    "homepage": "homepage",
    "changelog": "changelog",
    "changes": "changelog",
    "whatsnew": "changelog",
    "history": "changelog",
    "releasenotes": "changelog",
    "source": "source",
    "repository": "source",
    "sourcecode": "source",
    "github": "source",
}
_LABEL_NOISE = str.maketrans("", "", string.punctuation + string.whitespace)

# An absent field may be null, empty, or the "UNKNOWN" that distutils wrote.
_Text = Annotated[str, BeforeValidator(lambda value: "" if value in (None, "UNKNOWN") else value)]


class _Info(BaseModel):
    name: str
    version: str
    summary: _Text = ""
    requires_python: _Text = ""
    package_url: _Text = ""
    docs_url: _Text = ""
    home_page: _Text = ""
    project_urls: dict[str, _Text] | None = None


class _Answer(BaseModel):
    info: _Info


def read_package(body: bytes, *, metadata_url: str, page_url: str) -> Package:
    """`page_url` stands in for the project's page where the index does not report one."""
    try:
        info = _Answer.model_validate_json(body).info
    except ValidationError as error:
        first = error.errors()[0]
        cause = one_line(f"{'.'.join(map(str, first['loc']))} {first['msg']}", 120)
        raise InvalidResponseError(
            f"The answer from {metadata_url} is not package metadata: {cause}."
        ) from None
    page = Source("PyPI", info.package_url if _is_web_url(info.package_url) else page_url, "pypi", "pypi")
    return Package(
        name=one_line(info.name, 100),
        version=one_line(info.version, 60),
        summary=one_line(info.summary, 300) or None,
        requires_python=one_line(info.requires_python, 120) or None,
        sources=(*_best_sources(_declared_sources(info), page.url), page),
        metadata_url=metadata_url,
    )


def documentation_sources(project_urls: Mapping[str, str]) -> tuple[Source, ...]:
    """Return the links that `lookup` would give from these `Project-URL` fields. It makes no request."""
    return tuple(_best_sources(_labelled_sources(project_urls)))


def _best_sources(declared: Iterable[Source], *known_urls: str) -> Iterator[Source]:
    usable = [source for source in declared if _is_web_url(source.url)]
    seen = {url.rstrip("/") for url in known_urls}
    for kind in get_args(SourceKind):
        for source in [source for source in usable if source.kind == kind][:_MAX_SOURCES_OF_A_KIND]:
            if (place := source.url.rstrip("/")) not in seen:
                seen.add(place)
                yield source


def _labelled_sources(project_urls: Mapping[str, str]) -> Iterator[Source]:
    for label, url in project_urls.items():
        if kind := _KINDS.get(label.translate(_LABEL_NOISE).lower()):
            yield Source(one_line(label, 32), url.strip(), kind, "project_urls")


def _declared_sources(info: _Info) -> Iterator[Source]:
    yield from _labelled_sources(info.project_urls or {})
    yield Source("Documentation", info.docs_url.strip(), "documentation", "docs_url")
    yield Source("Homepage", info.home_page.strip(), "homepage", "home_page")


def _is_web_url(url: str) -> bool:
    if len(url) > _MAX_URL_CHARS or not url.isprintable() or {*' <>"\\'} & {*url}:
        return False
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    # https://docs.python.org@example.com reads as one site and leads to another.
    return parts.scheme in ("http", "https") and bool(parts.hostname) and "@" not in parts.netloc
