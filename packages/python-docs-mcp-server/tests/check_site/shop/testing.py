from collections.abc import Iterator
from contextlib import contextmanager

from ._cart import Cart, Email, ShopTest

__all__ = ["Email", "ShopTest"]


@contextmanager
def trial() -> Iterator[Cart]:
    yield Cart()
