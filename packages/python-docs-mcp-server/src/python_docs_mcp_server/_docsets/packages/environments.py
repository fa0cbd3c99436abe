"""Keeps environments open between calls, and follows them when packages are installed or removed."""

import threading
import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

from docs_index_builder import Distribution, Environment, InstalledPackages
from docs_index_core import LruCache

_MAX_OPEN = 3
"""What is installed, and the two releases of a comparison."""
_INSTALLING_NANOSECONDS = 2 * 10**9
"""For this long after a change, an installer may still be writing files that the stamp does not show."""
_INSTALLERS = ("pip", "setuptools", "wheel", "uv")
"""Environments come with these, so they say nothing about the project."""

IndexFinder = Callable[[Environment, Distribution], Path | None]
Reader = Callable[[Environment], InstalledPackages]


class OpenEnvironment:
    """An environment, with what has been read from it."""

    def __init__(self, folder: Path, python: str | None, read: Reader) -> None:
        self.environment = Environment(folder, python)
        self.python = python
        self.api = read(self.environment)
        self._stamp: tuple[int, ...] | None = self.environment.stamp()
        if 0 <= time.time_ns() - max(self._stamp) < _INSTALLING_NANOSECONDS:
            self.expire()

    @property
    def is_current(self) -> bool:
        return self.environment.stamp() == self._stamp

    def expire(self) -> None:
        self._stamp = None

    @cached_property
    def top_level(self) -> list[Distribution]:
        """The distributions that no other one needs."""
        installed = self.environment.distributions()
        required = {name for each in installed for name in each.required_keys}
        return [each for each in installed if each.key not in required and each.key not in _INSTALLERS]


class Environments:
    def __init__(self, find_index: IndexFinder, *, is_long_lived: bool) -> None:
        self._find_index = find_index
        self._max_memory = (8 if is_long_lived else 64) * 2**20
        """What an environment may keep of the source that it has read."""
        self._open = LruCache[tuple[Path, str | None], OpenEnvironment](
            _MAX_OPEN, lambda each: each.api.close()
        )
        self._lock = threading.Lock()

    def open(self, folder: Path, python: str | None) -> OpenEnvironment:
        """The environment as it is now. Raises SourceError if it has no folder of packages."""
        key, make = (folder, python), partial(OpenEnvironment, folder, python, self._reader)
        with self._lock:
            if (known := self._open.peek(key)) and not known.is_current:
                self._open.drop(key)
            opened = self._open.get(key, make)
        opened.api.refresh()
        return opened

    def _reader(self, environment: Environment) -> InstalledPackages:
        index_path = partial(self._find_index, environment)
        return InstalledPackages(environment, index_path, max_memory=self._max_memory)

    def close(self) -> None:
        with self._lock:
            self._open.clear()
