"""A bounded cache, for where `functools.lru_cache` will not do."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class LruCache(Generic[K, V]):
    """Keeps the `size` values that were used last, and hands each that it drops to `close`.

    Threads that share one must hold a lock.
    """

    def __init__(self, size: int, close: Callable[[V], object] = lambda _: None) -> None:
        self._size = size
        self._close = close
        self._values: OrderedDict[K, V] = OrderedDict()

    def get(self, key: K, make: Callable[[], V]) -> V:
        value = self._values.pop(key) if key in self._values else make()
        self._values[key] = value
        if len(self._values) > self._size:
            self.drop(next(iter(self._values)))
        return value

    def peek(self, key: K) -> V | None:
        return self._values.get(key)

    def drop(self, key: K) -> None:
        if key in self._values:
            self._close(self._values.pop(key))

    def clear(self) -> None:
        for key in list(self._values):
            self.drop(key)
