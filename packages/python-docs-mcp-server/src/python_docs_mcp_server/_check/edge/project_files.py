"""A project's other files, as one call or command sees them. Each is read once, when it is first needed."""

import os
import zlib
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from docs_index_core.disk_cache import DiskCache
from python_docs_mcp_server._check import Outline, may_provide, outline_of

from .source_files import source_files

_MAX_SEARCHED_FILES = 20_000
_MAX_OUTLINED_BYTES = 1_000_000

Import = tuple[str, str]
"""The folder that a relative import starts from, or else "", and a dotted name."""


def checksum(data: bytes) -> tuple[int, int]:
    return zlib.crc32(data), zlib.adler32(data)


class Outlines:
    """Of any files, by path. The disk cache keeps them for as long as a file's content is the same."""

    def __init__(self, disk_cache: DiskCache) -> None:
        self._disk_cache = disk_cache
        self._content = cache(_content)
        self._files_under = cache(_files_under)
        self.of = cache(self._of)
        self.definition_sum = cache(self._definition_sum)
        self.providers = cache(self._providers)

    def _of(self, path: str) -> Outline:
        data = self._content(path)
        kept = self._disk_cache.get(("outline", path))
        if kept and kept[0] == checksum(data):
            return Outline(*kept[1])
        outline = outline_of(data.decode(errors="replace"))
        self._disk_cache.put(("outline", path), (checksum(data), tuple(outline)))
        return outline

    def _definition_sum(self, path: str, name: str) -> tuple[int, int]:
        return checksum(ascii(self.of(path).definitions.get(name)).encode())

    def _providers(self, root: Path, word: str) -> list[str]:
        likely = (path for path in self._files_under(root) if may_provide(self._content(path), word))
        return [path for path in likely if word in self.of(path).provided]


class Imports:
    """Finds the project's own modules, and remembers what it was asked. It is the checker's `own_modules`."""

    def __init__(
        self, folders: Sequence[Path], root: Path | None, own_modules: Container[str], outlines: Outlines
    ) -> None:
        self._folders = list(map(str, folders))
        self._root = root
        self._own_modules = own_modules
        self.outlines = outlines
        self.is_own: dict[str, bool] = {}
        self.find = cache(self._find)
        self.file = cache(lambda path: SourceFile(path, self))

    def __contains__(self, name: object) -> bool:
        assert isinstance(name, str)
        if name not in self.is_own:
            self.is_own[name] = name in self._own_modules
        return self.is_own[name]

    def providers(self, word: str) -> list[str]:
        """Outside a project, the folder may be all of the user's home, and so it is not searched."""
        return self.outlines.providers(self._root, word) if self._root else []

    def provisions(self, word: str) -> list[object]:
        outlines = map(self.outlines.of, self.providers(word))
        return [(each.assigned.get(word), each.members.get(word), each.heirs.get(word)) for each in outlines]

    def _find(self, start: str, module: str) -> str | None:
        """In Python's order: a package, a module, and only then a folder with no `__init__.py`."""
        below = f".{module}".replace(".", os.sep) if module else ""
        places = [folder + below for folder in ([start] if start else self._folders)]
        endings = (f"{os.sep}__init__.py", ".py") if module else (f"{os.sep}__init__.py",)
        files = (place + ending for place in places for ending in endings)
        return next(filter(os.path.isfile, files), None) or next(filter(os.path.isdir, places), None)


class SourceFile:
    """A `ProjectFile` that notes which imports and which names it is asked for."""

    def __init__(self, path: str, imports: Imports) -> None:
        self.path = path
        self.imports = imports
        self.looked_up: set[Import] = set()
        self.names_read: set[str] = set()

    @property
    def outline(self) -> Outline:
        outline = self.imports.outlines.of(self.path)
        return outline._replace(definitions=_Noting(outline.definitions, self.names_read))

    def imported(self, module: str, level: int) -> "SourceFile | None":
        start = os.path.normpath(self.path + f"{os.sep}.." * level) if level else ""
        self.looked_up.add((start, module))
        path = self.imports.find(start, module)
        return self.imports.file(path) if path else None

    def files_mentioning(self, word: str) -> "list[SourceFile]":
        return [self.imports.file(path) for path in self.imports.providers(word) if path != self.path]


class _Noting:
    """A table that notes the keys that it is asked for, and so cannot be listed."""

    def __init__(self, table: Mapping[str, object], asked: set[str]) -> None:
        self._table = table
        self._asked = asked

    def get(self, key: str, default: object = None) -> object:
        self._asked.add(key)
        return self._table.get(key, default)

    def __contains__(self, key: str) -> bool:
        return self.get(key) is not None


def _files_under(root: Path) -> list[str]:
    return [str(path) for path in islice(source_files(root), _MAX_SEARCHED_FILES) if path.suffix == ".py"]


def _content(path: str) -> bytes:
    """Empty for a folder, and for a file that is too large or cannot be read."""
    with suppress(OSError):
        if os.path.isfile(path) and os.path.getsize(path) <= _MAX_OUTLINED_BYTES:  # noqa: PTH113, PTH202
            return Path(path).read_bytes()
    return b""
