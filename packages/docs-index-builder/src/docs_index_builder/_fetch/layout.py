"""Recognise Sphinx's output and Sphinx's input on disk."""

import os
import re
from collections import deque
from pathlib import Path
from typing import IO

from docs_index_builder._errors import NotSphinxDocsError

INVENTORY = "objects.inv"
PAGE_SUFFIXES = (".html", ".html.gz")

_PYTHON_HEADER = re.compile(rb"# Sphinx inventory version \d\s+# Project: Python\s+# Version: (\d+\.\d+)")

# Deep enough for an unpacked system package (usr/share/doc/NAME/html), and small enough that
# a home folder, given by mistake, is refused at once.
_MAX_DEPTH = 6
_MAX_FOLDERS = 10_000
_SKIPPED_FOLDERS = ("__MACOSX", "node_modules", "site-packages")


def docs_root(folder: Path, name: str) -> Path:
    """The one folder of Sphinx HTML at or under `folder`, which messages call `name`."""
    roots = _docs_roots(folder)
    if len(roots) > 1:
        listed = ", ".join(repr(root.relative_to(folder).as_posix()) for root in roots[:5])
        raise NotSphinxDocsError(
            f"{name} holds {len(roots)} sets of Sphinx docs ({listed}). Give the folder of one."
        )
    if not roots and sphinx_source_folder(folder):
        raise NotSphinxDocsError(
            f"{name} is a Sphinx source folder with no built HTML. "
            "Run `sphinx-build -b html` on it, and give the output folder."
        )
    if not roots:
        raise NotSphinxDocsError(
            f"{name} is not Sphinx docs: it has no {INVENTORY} with HTML pages beside it. "
            "Give the output of `sphinx-build -b html`, as a folder or an archive."
        )
    with (roots[0] / INVENTORY).open("rb") as inventory:
        if not inventory.read(64).startswith(b"# Sphinx inventory version"):
            raise NotSphinxDocsError(
                f"{name} is not Sphinx docs: its {INVENTORY} is not a Sphinx inventory. "
                "Build or download the docs again."
            )
    return roots[0]


def python_version(inventory: IO[bytes]) -> str | None:
    """The Python that an inventory documents, as in "3.13", from its plain-text header."""
    header = _PYTHON_HEADER.match(inventory.read(256))
    return header[1].decode() if header else None


def has_html(folder: Path) -> bool:
    return bool(_docs_roots(folder))


def sphinx_source_folder(folder: Path) -> Path | None:
    """The folder that holds conf.py, in either layout that sphinx-quickstart makes."""
    return next((each for each in (folder, folder / "source") if _is_file(each / "conf.py")), None)


def is_sphinx_project(path: Path) -> bool:
    """Whether `path` is a Sphinx source folder with no built HTML in it."""
    return sphinx_source_folder(path) is not None and not has_html(path)


def _docs_roots(top: Path) -> list[Path]:
    roots: list[Path] = []
    # Links are followed, since Debian's NAME-doc/html is one; `seen` stops loops and doubles.
    seen: set[str] = set()
    queue = deque([(top, 0)])
    while queue and len(seen) < _MAX_FOLDERS:
        folder, depth = queue.popleft()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        if _is_file(folder / INVENTORY) and _has_pages(folder):
            roots.append(folder)
        elif depth < _MAX_DEPTH:
            queue.extend((child, depth + 1) for child in _subfolders(folder))
    return roots


def _subfolders(folder: Path) -> list[Path]:
    _, names, _ = next(os.walk(folder), ("", [], []))
    return [folder / n for n in sorted(names) if not n.startswith(".") and n not in _SKIPPED_FOLDERS]


def _has_pages(folder: Path) -> bool:
    return any(name.endswith(PAGE_SUFFIXES) for _, _, names in os.walk(folder) for name in names)


def _is_file(path: Path) -> bool:
    # Before 3.14, Path.is_file raises inside a folder that may not be read.
    return os.path.isfile(path)  # noqa: PTH113
