"""Where an editable install keeps its source. Its `.pth` lines and import hooks are read, never run."""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from docs_index_builder._distributions.sites import added_folders, read_text

_STRING = r"""(?:'[^'\n]*'|"[^"\n]*")"""
_NAME_AND_PATH = re.compile(rf"""['"]([\w.]+)['"]\s*[:,]\s*({_STRING})""")
"""`'pkg': '/src/pkg'` in the hooks of setuptools and scikit-build-core; `map_module('pkg', '/src/pkg')` in
those of hatchling and pdm-backend."""
_IMPORT_NAME = re.compile(r"\w[\w-]*(?:\.\w+)*")
_NOT_INSTALLED = frozenset(
    {"benchmarks", "build", "conftest", "dist", "doc", "docs", "examples", "noxfile", "scripts", "setup"}
    | {"__pycache__", "node_modules", "test", "tests", "venv"}
)
"""What lies beside a package when a `.pth` line names the project's root."""


def source_roots(
    installed: Iterable[Path], project: Path | None, declared: list[str], own_name: str
) -> dict[str, Path]:
    """Each import name with its folder or file. `declared` are the names that the metadata lists."""
    roots: dict[str, Path] = {}
    for file in installed:
        if file.suffix == ".pth":
            for folder in added_folders(file):
                roots |= importable(folder, declared, own_name)
        elif file.suffix == ".py":
            roots |= _mapped_by_hook(file)
    if not roots and project:
        # meson-python's hook names only its build folder.
        for folder in (project / "src", project):
            roots = roots or importable(folder, declared or [own_name], own_name)
    # Some hooks map every module, and the outermost cover the rest.
    return {name: path for name, path in roots.items() if name.rpartition(".")[0] not in roots}


def added_by_path_files(site: Path, recorded: list[str]) -> tuple[dict[str, Path], list[str]]:
    """What lies in the folders that a distribution's own `.pth` files add, and its other files."""
    roots: dict[str, Path] = {}
    path_files = [site / name for name in recorded if name.endswith(".pth") and "/" not in name]
    # The innermost first, since `win32/lib` is no package of `win32`.
    for folder in sorted((each for file in path_files for each in added_folders(file)), reverse=True):
        prefix = f"{folder.relative_to(site).as_posix()}/" if folder.is_relative_to(site) else "/"
        if inside := [name.removeprefix(prefix) for name in recorded if name.startswith(prefix)]:
            roots |= importable(folder, [name.partition("/")[0].removesuffix(".py") for name in inside], "")
            recorded = [name for name in recorded if not name.startswith(prefix)]
    return roots, recorded


def importable(folder: Path, declared: list[str], own_name: str) -> dict[str, Path]:
    """The packages and modules of a folder on the import path."""
    try:
        children = {path.name.removesuffix(".py"): path for path in sorted(folder.iterdir())}
    except (OSError, ValueError):
        return {}
    if declared:
        paths = {name: folder.joinpath(*name.split(".")) for name in declared if _IMPORT_NAME.fullmatch(name)}
        choices = ((name, each) for name, path in paths.items() for each in (path.with_suffix(".py"), path))
        return {name: path for name, path in choices if os.path.exists(path)}  # noqa: PTH110
    is_project_root = "pyproject.toml" in children or "setup" in children
    return {
        name: path
        for name, path in children.items()
        if name.removesuffix("-stubs").isidentifier()
        and (name == own_name or name not in _NOT_INSTALLED)
        and (
            path.suffix == ".py"
            or os.path.isfile(path / "__init__.py")  # noqa: PTH113 (it never raises)
            or (os.path.isdir(path) and (not is_project_root or own_name.startswith(name)))  # noqa: PTH112
        )
    }


def _mapped_by_hook(file: Path) -> Iterator[tuple[str, Path]]:
    for name, literal in _NAME_AND_PATH.findall(read_text(file)):
        try:
            path = Path(ast.literal_eval(literal))
        except (SyntaxError, ValueError):
            continue
        if path.is_absolute():
            path = path.parent if path.stem == "__init__" else path
            # setuptools leaves the suffix off a single module.
            choices = (path, Path(f"{path}.py"))
            yield from [(name, each) for each in choices if os.path.exists(each)][:1]  # noqa: PTH110
