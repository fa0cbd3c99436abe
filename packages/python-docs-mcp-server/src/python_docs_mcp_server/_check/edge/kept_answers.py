"""Keeps what the package reader answered, so that most checks need not even import it."""

import marshal
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import docs_index_core.api as api
from docs_index_core.disk_cache import DiskCache, files_stamp

from .plain_records import as_plain, from_plain

if TYPE_CHECKING:
    from docs_index_builder import InstalledPackages

_MAX_ANSWERS = 20_000
_UNASKED: Any = object()


class KeptAnswers:
    """Answers as `InstalledPackages` does, for one environment, which `key` names.

    The answers on disk hold while no file that the reader used for any of them has changed.
    """

    def __init__(
        self, disk_cache: DiskCache, key: object, open_reader: Callable[[], "InstalledPackages | None"]
    ) -> None:
        self._disk_cache = disk_cache
        self._key = ("answers", key)
        self._open_reader = open_reader
        self._sources, self._kept = self._load({})
        self._found_current = self.stamps
        self._asked: dict[object, object] = {}
        self._has_news = False

    @property
    def is_readable(self) -> bool:
        return bool(self._sources or self._reader)

    @property
    def stamps(self) -> dict[str, int]:
        """Of the groups of files that the answers so far rest on."""
        return {name: stamp for name, (_, stamp) in self._sources.items()}

    def holds(self, stamps: Mapping[str, int]) -> bool:
        """Whether the files of earlier `stamps` are known to be as they were."""
        return stamps.items() <= self._found_current.items()

    def __getattr__(self, method: str) -> Callable[..., object]:
        if method.startswith("_"):
            raise AttributeError(method)
        vars(self)[method] = ask = partial(self._ask, method)
        return ask

    def save(self) -> None:
        """Adds to what is on disk now, which another process may have written."""
        if self._has_news:
            sources, kept = self._load(self.stamps)
            answers = list((kept | self._kept).items())[-_MAX_ANSWERS:]
            self._disk_cache.put(self._key, (sources | self._sources, dict(answers)))
            self._has_news = False

    def _ask(self, method: str, *args: object, **kwargs: object) -> object:
        question = (method, *args, *kwargs.items())
        if (answer := self._asked.get(question, _UNASKED)) is not _UNASKED:
            return answer
        key = repr(as_plain(question))
        if kept := self._kept.get(key):
            answer = from_plain(marshal.loads(kept), api)
        else:
            assert self._reader
            answer = getattr(self._reader, method)(*args, **kwargs)
            # If a file changes during this run, its older stamp stays, and so the next run starts afresh.
            self._sources = self._reader.sources() | self._sources
            self._kept[key] = marshal.dumps(as_plain(answer))
            self._has_news = True
        self._asked[question] = answer
        return answer

    @cached_property
    def _reader(self) -> "InstalledPackages | None":
        return self._open_reader()

    def _load(self, known: Mapping[str, int]) -> tuple[dict[str, tuple[list[str], int]], dict[str, bytes]]:
        sources, kept = self._disk_cache.get(self._key) or ({}, {})
        is_current = all(
            known.get(name) == stamp or files_stamp(paths) == stamp
            for name, (paths, stamp) in sources.items()
        )
        return (sources, kept) if is_current else ({}, {})
