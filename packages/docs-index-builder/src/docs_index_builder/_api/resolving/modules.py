"""Gives each module's summaries, from its distribution's index if there is one, else from its files."""

import re
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docs_index_builder._api.summaries.records import Summary
from docs_index_builder._api.summaries.storage import summary_from_row, unpack
from docs_index_builder._distributions.distribution import Distribution
from docs_index_builder._distributions.environment import Environment
from docs_index_builder._distributions.files import BINARY_SUFFIXES, SOURCE_SUFFIXES, UnreadableError
from docs_index_builder._distributions.watch import Watch
from docs_index_core import Index, IndexFileError, LruCache

IndexPath = Callable[[Distribution], Path | None]

# How many bytes of memory a summary takes, roughly, for each byte that it was made from.
_MEMORY_PER_SOURCE_BYTE = 2
_MEMORY_PER_JSON_BYTE = 6
_MAX_OPEN_INDEXES = 8


@dataclass(frozen=True, slots=True, eq=False)
class Module:
    name: str
    distribution: Distribution
    summaries: Sequence[Summary]
    """Of its source, its stubs and its Cython source, in that order."""
    is_package: bool
    is_compiled: bool
    entries: Mapping[str, Sequence[str]]
    """The slug and the name of each of its objects' entries, if its distribution has an index."""
    shortcuts: Mapping[str, str]
    """Likewise, the path of each name that a package imports. It spares reading the modules between."""

    @property
    def is_extension(self) -> bool:
        """Whether a compiled file is what runs. A package's compiled `__init__` only repeats its source."""
        return self.is_compiled and not self.is_package

    @property
    def problem(self) -> str:
        """The first of its files that could not be read, with the reason."""
        return next((f"{each.file} {each.problem}" for each in self.summaries if each.problem), "")


class Modules:
    """What no index holds comes from `parsed`, if that is given, so that two users parse a file only once.

    `is_whole` is for a user who will ask about every function.
    """

    def __init__(
        self,
        environment: Environment,
        index_path: IndexPath | None = None,
        parsed: "Modules | None" = None,
        *,
        watch: Watch | None = None,
        is_whole: bool = False,
    ) -> None:
        self._is_whole = is_whole
        self.watch = watch.add if watch else lambda _: None
        """To be called with each distribution whose files an answer rests on."""
        self._parsed = parsed
        self.environment = environment
        self._index_path = index_path
        self._indexes = LruCache[Path, Index](_MAX_OPEN_INDEXES, Index.close)
        # A thread that is still at work can open one after `close`.
        weakref.finalize(self, self._indexes.clear)
        self._paths: dict[Distribution, Path | None] = {}
        self._loaded: dict[str, Module | None] = {}
        self._texts: dict[Distribution, dict[str, bytes]] = {}
        self._having: dict[tuple[Distribution, str], list[tuple[str, bytes]]] = {}
        self.memory = 0.0
        """An estimate of the bytes that the loaded summaries take."""

    def get(self, name: str) -> Module | None:
        if name not in self._loaded:
            self._loaded[name] = self._load(name)
            self.memory += 200
        return self._loaded[name]

    def providers(self, name: str) -> list[Distribution]:
        return [] if self.environment.is_standard(name) else self.environment.providers(name)

    def children(self, package: str) -> list[str]:
        """The last parts of the names of its submodules."""
        sharing = self.environment.sharing(package.partition(".")[0])
        return sorted({name for each in sharing for name in each.files.submodules.get(package, ())})

    def texts(self, distribution: Distribution) -> dict[str, bytes]:
        """The source of each of its modules."""
        if distribution not in self._texts:
            self.watch(distribution)
            self._texts[distribution] = {
                name: distribution.files.source(name) for name in distribution.files.modules
            }
            self.memory += sum(map(len, self._texts[distribution].values()))
        return self._texts[distribution]

    def search(
        self, distribution: Distribution, word: str, patterns: Iterable[str]
    ) -> Iterator[tuple[str, re.Match[bytes]]]:
        """Each match in its source, with the module. In the patterns, `{0}` stands for the word."""
        texts = self.texts(distribution)
        if (distribution, word) not in self._having:
            wanted = word.encode()
            self._having[distribution, word] = [each for each in texts.items() if wanted in each[1]]
        having = self._having[distribution, word]
        for pattern in patterns if having else ():
            find = re.compile(pattern.format(re.escape(word)).encode()).finditer
            yield from ((module, match) for module, text in having for match in find(text))

    def index(self, distribution: Distribution) -> Index | None:
        if distribution not in self._paths:
            self.watch(distribution)
            self._paths[distribution] = self._index_path and self._index_path(distribution)
        path = self._paths[distribution]
        try:
            return path and self._indexes.get(path, lambda: Index.open(path, is_one_of_many=True))
        except IndexFileError:
            return None

    def stored(self, distribution: Distribution, key: str) -> Any:
        """What the distribution's index holds under a key. None if there is no sound index."""
        index = self.index(distribution)
        try:
            data = index and index.attachment(key)
        except IndexFileError:
            return None
        value, size = unpack(data) if data else (None, 0)
        self.memory += size * _MEMORY_PER_JSON_BYTE
        return value

    def has_new_indexes(self) -> bool:
        """Looks again for the indexes that were missing."""
        missing = [each for each, path in self._paths.items() if path is None]
        self._paths = {each: path for each, path in self._paths.items() if path}
        found = [self.index(each) for each in missing]
        return any(found)

    def forget(self) -> None:
        self._loaded.clear()
        self._texts.clear()
        self._having.clear()
        self.memory = 0

    def close(self) -> None:
        """Indexes are opened again when they are next needed."""
        self._indexes.clear()

    def _load(self, name: str) -> Module | None:
        if not (providers := self.providers(name)):
            return None
        for each in providers:
            self.watch(each)
        distribution = providers[0]
        files = [(each, file) for each in providers for file in each.files.modules[name]]
        real = [file for _, file in files if not file.endswith(".pyi")] or [file for _, file in files]
        is_package = not real or any("/__init__." in file for file in real)
        if is_package:  # It hides a module of the same name.
            files = [each for each in files if "/__init__." in each[1]]
        is_compiled = any(file.endswith(BINARY_SUFFIXES) for _, file in files)
        entries, shortcuts = {}, {}
        if stored := self.stored(distribution, f"module:{name}"):
            rows, entries, shortcuts = stored
            summaries = list(map(summary_from_row, rows))
        elif self._parsed:
            return self._parsed.get(name)
        else:
            firsts = (
                next((each for each in files if each[1].endswith(end)), None) for end in SOURCE_SUFFIXES
            )
            summaries = [each for first in firsts if first for each in self._summarise(name, *first)]
        return Module(name, distribution, summaries, is_package, is_compiled, entries, shortcuts)

    def _summarise(self, module: str, distribution: Distribution, file: str) -> list[Summary]:
        # Imported late: most runs parse no file.
        from docs_index_builder._api.summaries.cython import included_files
        from docs_index_builder._api.summaries.module import summarise

        summaries: list[Summary] = []
        files = [file]
        for each in files:
            try:
                data = distribution.files.read(each)
            except UnreadableError as error:
                summaries.append(Summary(module, each, str(error)))
                continue
            self.memory += len(data) * _MEMORY_PER_SOURCE_BYTE
            summaries.append(summarise(module, each, data, is_whole=self._is_whole))
            if each.endswith((".pyx", ".pxi")):
                included = (f"{file.rpartition('/')[0]}/{name}" for name in included_files(data))
                files += [name for name in included if name in distribution.files.names and name not in files]
        return summaries
