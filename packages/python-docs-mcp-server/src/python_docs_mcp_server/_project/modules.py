"""The modules that are a project's own."""

import os
from collections.abc import Iterable
from pathlib import Path

from .files import names_in
from .folders import Folder
from .readers import Gives

_MODULE_SUFFIXES = (".py", ".pyi", ".pyx", ".so", ".pyd")
_NAMESPACE_DEPTH = 3


def source_folders(start: Path, folders: Iterable[Folder]) -> list[Path]:
    """Where the imports of a file in `start` may be found: beside it, or beside its outermost package;
    in each of `folders` and its `src`; and where their manifests say."""
    beside = next((path for path in (start, *start.parents) if "__init__.py" not in names_in(path)), start)
    paths = [beside]
    for folder in folders:
        if "__init__.py" in names_in(folder.path) and not (folder.has_manifest or folder.is_repository):
            continue
        declared = [name for _, each in folder.declarations(Gives.MANIFEST) for name in each.source_folders]
        paths += [folder.path, *(folder.path / name for name in ("src", *declared))]
    return list(dict.fromkeys(paths))


def modules_in(folder: Path) -> set[str]:
    """The modules and regular packages."""
    return {
        name.partition(".")[0]
        for name in names_in(folder)
        if name.endswith(_MODULE_SUFFIXES)
        or (name.isidentifier() and os.path.lexists(f"{folder}/{name}/__init__.py"))
    }


def holds_modules(folder: Path, depth: int = _NAMESPACE_DEPTH) -> bool:
    """Whether `folder` is a namespace package, and not just a folder of data."""
    names = names_in(folder)
    return any(name.endswith(_MODULE_SUFFIXES) for name in names) or (
        depth > 1 and any(holds_modules(folder / name, depth - 1) for name in names if name.isidentifier())
    )
