"""Raises the revision of each kind of index whose deriving code or data have changed.

Installed programs then derive those indexes again. With --check, it only fails if one must be raised.

What derives an index is its provider and all that the provider imports. Comments and layout do not count.
"""

import ast
import hashlib
import re
import runpy
import sys
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

PACKAGES = Path(__file__).parents[1] / "packages"


class Revision(NamedTuple):
    constant: str
    module: str
    """Where it is recorded."""
    providers: tuple[str, ...]


REVISIONS = (
    Revision(
        "REVISION",
        "docs_index_core._storage.revision",
        ("docs_index_builder._providers.cpython.provider", "docs_index_builder._providers.guides.provider"),
    ),
    Revision(
        "PACKAGE_REVISION",
        "docs_index_builder._revision",
        ("docs_index_builder._providers.package.provider",),
    ),
)
# Providers import these, but they only answer from a finished index.
NOT_DERIVING = {"docs_index_core._index", "docs_index_core._history.history"}
NOT_DERIVING |= {each.module for each in REVISIONS}
DATA_SUFFIXES = (".toml", ".tsv", ".txt", ".json")


class Module(NamedTuple):
    imports: list[tuple[str, str]]
    meaning: str


class Sources:
    """The modules of the packages in a folder."""

    def __init__(self, packages: Path) -> None:
        self.files = {
            ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): file
            for root in packages.glob("*/src")
            for file in root.rglob("*.py")
        }

    def digest(self, providers: tuple[str, ...]) -> str:
        modules = sorted(self._reached_from(providers))
        data = sorted(
            {file for module in modules for file in _data_beside(self.files[module])}, key=Path.as_posix
        )
        parts = [self._read(module).meaning for module in modules] + list(map(_content, data))
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def _reached_from(self, providers: tuple[str, ...]) -> set[str]:
        reached, waiting = set[str](), list(providers)
        while waiting:
            module = waiting.pop()
            if module not in reached and module not in NOT_DERIVING:
                reached.add(module)
                waiting += (self._home(*imported) for imported in self._imports(module))
        return reached

    def _home(self, module: str, name: str) -> str:
        """The module that defines an imported name. One that only passes it on takes no part."""
        if f"{module}.{name}" in self.files:
            return f"{module}.{name}"
        origins = (self._home(*imported) for imported in self._imports(module) if imported[1] == name)
        return next(origins, module)

    def _imports(self, module: str) -> list[tuple[str, str]]:
        """Each name that it imports from one of our modules, after that module."""
        return [each for each in self._read(module).imports if each[0] in self.files]

    def _read(self, module: str) -> Module:
        file = self.files[module]
        package = module if file.stem == "__init__" else module.rpartition(".")[0]
        return _parse(file.read_text("utf-8"), package)


@cache
def _parse(source: str, package: str) -> Module:
    tree = ast.parse(source)
    imports = [
        (resolve_name("." * node.level + (node.module or ""), package), alias.name)
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    ]
    return Module(imports, repr(_meaning(tree)))


def _meaning(node: object) -> object:
    """A syntax tree without docstrings, and without the empty fields that only some Pythons have."""
    if isinstance(node, ast.AST):
        fields = ((name, _meaning(value)) for name, value in ast.iter_fields(node))
        return type(node).__name__, [(name, value) for name, value in fields if value not in (None, [])]
    if isinstance(node, list):
        return [_meaning(each) for each in node if not _is_docstring(each)]
    return node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _data_beside(module: Path) -> Iterator[Path]:
    """The data files of its folder, and of the folders below that are no packages."""
    for each in module.parent.iterdir():
        files = [each] if each.is_file() or (each / "__init__.py").exists() else each.rglob("*")
        yield from (file for file in files if file.suffix in DATA_SUFFIXES)


def _content(file: Path) -> object:
    text = file.read_text("utf-8")
    if file.suffix == ".toml":
        return file.name, tomllib.loads(text)
    return file.name, [line for line in text.splitlines() if not line.startswith("# ")]


def main() -> None:
    sources = Sources(PACKAGES)
    for constant, module, providers in REVISIONS:
        record = sources.files[module]
        recorded, digest = runpy.run_path(str(record)), sources.digest(providers)
        if recorded["SOURCES_DIGEST"] == digest:
            continue
        if "--check" in sys.argv:
            sys.exit(f"What {constant} covers has changed. Run `python scripts/raise_revision.py`.")
        revision = recorded[constant] + 1
        text = re.sub(rf"(?m)^{constant} = .*", f"{constant} = {revision}", record.read_text("utf-8"))
        text = re.sub(r"(?m)^SOURCES_DIGEST = .*", f'SOURCES_DIGEST = "{digest}"', text)
        record.write_text(text, encoding="utf-8", newline="\n")
        print(f"{constant} is now {revision}.")


if __name__ == "__main__":
    main()
