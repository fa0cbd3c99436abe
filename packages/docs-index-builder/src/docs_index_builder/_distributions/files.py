"""The source, stub and doc files of a distribution. No other file of it is ever opened."""

import os
import re
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

MAX_FILE_BYTES = 32 << 20
"""Generated clients come nearest: Kubernetes' and AWS's have modules of 5 to 20 MiB."""
MAX_FILES = 50_000

SOURCE_SUFFIXES = (".py", ".pyi", ".pyx")
"""In the order in which they are believed."""
GUIDE_SUFFIXES = (".md", ".rst")
BINARY_SUFFIXES = (".so", ".pyd", ".pyc")
_LISTED_SUFFIXES = (*SOURCE_SUFFIXES, ".pxi", *GUIDE_SUFFIXES, *BINARY_SUFFIXES)
# In many packages, the tests are half of the files.
_LEFT_OUT = re.compile(r"^/|:|(?:^|/)(?:\.\.|__pycache__)/|/tests/|\.(?:dist-info|data|libs)/|\0")


class UnreadableError(Exception):
    """A file is not read. The message completes a sentence that starts with its name."""


def is_listed(relative: str) -> bool:
    return relative.endswith(_LISTED_SUFFIXES) and not _LEFT_OUT.search(relative)


class Files:
    """Files are named as they lie under `site-packages`, such as `pkg/mod.py`, wherever they really are."""

    def __init__(
        self, site: Path, recorded: list[str], roots: Mapping[str, Path], project: Path | None
    ) -> None:
        self._site = site
        self._project = project
        self._own_folders: dict[str, bool] = {}
        self._elsewhere = {name: path for root in roots.items() for name, path in _walk(*root)}
        self.names = list(dict.fromkeys([*recorded, *self._elsewhere]))[:MAX_FILES]

    @cached_property
    def modules(self) -> dict[str, list[str]]:
        """Each module's files. A folder with no `__init__` is a module with none."""
        modules: dict[str, list[str]] = {}
        for name in self.names:
            if name.endswith(SOURCE_SUFFIXES + BINARY_SUFFIXES) and (module := module_name(name)):
                modules.setdefault(module, []).append(name)
                while (module := module.rpartition(".")[0]) and module not in modules:
                    modules[module] = []
        return modules

    @cached_property
    def submodules(self) -> dict[str, list[str]]:
        """For each package, the last parts of its submodules' names."""
        found: dict[str, list[str]] = {}
        for package, _, last in (name.rpartition(".") for name in self.modules):
            found.setdefault(package, []).append(last)
        return found

    def path(self, name: str) -> str:
        return self._elsewhere.get(name) or f"{self._site}{os.sep}{name}"

    def read(self, name: str) -> bytes:
        path = self.path(name)
        try:
            status = os.lstat(path)
            if stat.S_ISLNK(status.st_mode) or not self._is_in_own_folder(name):
                target = Path(path).resolve(strict=True)
                if not self._is_own(name, target):
                    raise UnreadableError("is a link to a file that is not the package's own")
                status = target.stat()
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError("is not an ordinary file")
            if status.st_size > MAX_FILE_BYTES:
                raise UnreadableError(f"is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
            with open(path, "rb") as file:  # noqa: PTH123
                return file.read()
        except (OSError, RuntimeError) as error:  # Python 3.11 reports a loop of links as RuntimeError.
            raise UnreadableError(
                f"cannot be read ({getattr(error, 'strerror', 'a loop of links')})"
            ) from error

    def source(self, module: str) -> bytes:
        """A module's files and those that they may include, to be searched. Line breaks surround each."""
        names = [name for name in self.modules.get(module, ()) if name.endswith(SOURCE_SUFFIXES)]
        for folder in [name.rpartition("/")[0] for name in names if name.endswith(".pyx")]:
            names += (name for name in self.names if name.endswith(".pxi") and name.startswith(folder))
        texts = [b""]
        for name in names:
            with suppress(UnreadableError):
                texts.append(self.read(name))
        return b"\n".join([*texts, b""]).replace(b"\r\n", b"\n")

    def _is_in_own_folder(self, name: str) -> bool:
        folder = name.rpartition("/")[0]
        if folder not in self._own_folders:
            self._own_folders[folder] = not folder or self._is_own(
                folder, Path(self.path(name)).parent.resolve()
            )
        return self._own_folders[folder]

    def _is_own(self, name: str, target: Path) -> bool:
        """Installers link to the same path in a store (uv, Nix), or into the project (editable installs)."""
        parts = PurePosixPath(name).parts
        if target.parts[-len(parts) :] == parts:
            return True
        homes = [self._site / parts[0], *([self._project.resolve()] if self._project else [])]
        return target.suffix == Path(name).suffix and any(map(target.is_relative_to, homes))


def module_name(file: str) -> str | None:
    *folders, last = file.split("/")
    if folders:
        folders[0] = folders[0].removesuffix("-stubs")
    stem = last.partition(".")[0]
    parts = folders if stem == "__init__" else [*folders, stem]
    # Django's migrations start with digits, and are imported all the same.
    return ".".join(parts) if all(f"_{part}".isidentifier() and part for part in parts) else None


def _walk(import_name: str, root: Path) -> Iterator[tuple[str, str]]:
    """Links to folders are not followed below the root, so that loops end."""
    prefix = import_name.replace(".", "/")
    if root.suffix == ".py":
        yield f"{prefix}.py", str(root)
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = sorted(
            each
            for each in subfolders
            if each.isidentifier() and each not in ("__pycache__", "node_modules", "tests")
        )
        inside = prefix + folder[len(str(root)) :].replace(os.sep, "/")
        for file in sorted(files):
            if file.endswith(_LISTED_SUFFIXES):
                yield f"{inside}/{file}", f"{folder}{os.sep}{file}"
