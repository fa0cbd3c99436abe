"""What a folder of Sphinx HTML says about itself: its release, its pages and its named objects."""

import gzip
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

import sphobjinv

from docs_index_builder._errors import NotSphinxDocsError, SourceError
from docs_index_builder._html.general_index import read_index_terms
from docs_index_builder._html.inline import split_target
from docs_index_core import Release

MAX_PAGE_BYTES = 64 * 2**20

_GENERATED = re.compile(r"(?:_\w+/.*|(?:genindex(?:-.+)?|search|\w+-modindex|404)(?:/index)?)")
_OPTION = re.compile(r"\b(VERSION|LANGUAGE): *['\"]([^'\"\n]*)")


@dataclass(frozen=True)
class Inventory:
    root: Path
    release: Release
    pages: list[tuple[str, Path]]
    """Each page's slug and file, in slug order."""
    objects: list[tuple[str, str, str, str, str]]
    """The slug, anchor, name, domain and role of each inventory item."""
    index_terms: list[tuple[str, str, str]]
    """The slug, anchor and term of each entry of the general index."""


def read_inventory(root: Path, origin: str) -> Inventory:
    try:
        packed = (root / "objects.inv").read_bytes()
        inventory = sphobjinv.Inventory(zlib=packed, count_error=False)  # pyright: ignore[reportCallIssue]
    except (zlib.error, sphobjinv.SphobjinvError, TypeError, ValueError, AttributeError) as error:
        raise NotSphinxDocsError(
            f"{origin} has an objects.inv that is not a Sphinx inventory. Rebuild or download the docs again."
        ) from error
    files = {_slug(file, root): file for pattern in ("*.html.gz", "*.html") for file in root.rglob(pattern)}
    general_index = next(
        (slug for slug in ("genindex-all", "genindex", "genindex/index") if slug in files), None
    )
    return Inventory(
        root=root,
        release=_release(root, str(inventory.project), str(inventory.version), origin),
        pages=[(slug, file) for slug, file in sorted(files.items()) if not _GENERATED.fullmatch(slug)],
        objects=[
            (*split_target(item.uri_expanded or "index"), item.name, item.domain, item.role)
            for item in inventory.objects
        ],
        index_terms=(
            list(read_index_terms(read_html(files[general_index]), general_index.rpartition("/")[0]))
            if general_index
            else []
        ),
    )


def read_html(file: Path) -> bytes:
    """Debian gzips its largest pages."""
    try:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
            html = stream.read(MAX_PAGE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise SourceError(f"Cannot read {file.name}: {error}. Rebuild or download the docs again.") from error
    if len(html) > MAX_PAGE_BYTES:
        raise SourceError(
            f"{file.name} is over the limit of {MAX_PAGE_BYTES >> 20} MiB a page. Split the page."
        )
    return html


def _slug(file: Path, root: Path) -> str:
    return file.relative_to(root).as_posix().removesuffix(".gz").removesuffix(".html")


def _release(root: Path, project: str, version: str, origin: str) -> Release:
    """The inventory names only the feature release; the exact one is in a script that every theme loads."""
    script = root / "_static" / "documentation_options.js"
    options = dict(_OPTION.findall(script.read_text("utf-8", "replace"))) if script.is_file() else {}
    release = options.get("VERSION") or version
    language = options.get("LANGUAGE", "None")
    return Release(
        version=version or release or "latest",
        release=release,
        project=project,
        language="en" if language == "None" else language,
        source=origin,
    )
