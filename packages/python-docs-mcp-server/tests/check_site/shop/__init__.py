"""A small package with the habits of large ones."""

import warnings
from typing import Literal, overload

from ._cart import Cart, Receipt, Shelf, Table

__version__ = "2.1"
VERSION = __version__
__all__ = ["Cart", "Receipt", "Shelf", "Table", "checkout", "load", "open_till", "total"]


last_cart = Cart()


def checkout(cart, /, currency, *, tip=0) -> Receipt: ...


def pair() -> tuple[Cart, Receipt]: ...


def make_cart(cart_class=Cart) -> Cart: ...


def register_accessor(name): ...


def anything(**options): ...


def total(cart, rounded=None):
    if rounded is not None:
        warnings.warn("rounded is deprecated; round the result.", DeprecationWarning, stacklevel=2)


@make_keyword_only("2.0", "copies")  # noqa: F821
def receipt(cart, copies=1, lines=None):
    if lines is None:
        warnings.warn("The default value of lines will change.", FutureWarning, stacklevel=2)


def open_till():
    warnings.warn("open_till is deprecated; use checkout.", DeprecationWarning, stacklevel=2)


@overload
def load(path: str, lazily: Literal[False] = False) -> Table: ...
@overload
def load(path: str, lazily: Literal[True]) -> Cart: ...
def load(path, lazily=False): ...


@overload
def join(carts: list[Cart]) -> Cart: ...
@overload
def join(carts: list[Cart], owner: str) -> Cart: ...
def join(carts, owner=None): ...


@overload
def tally(prices: ArrayLike) -> Cart: ...  # noqa: F821
@overload
def tally(prices: ArrayLike, owner: str) -> Cart: ...  # noqa: F821
def tally(prices, owner=None): ...


def __getattr__(name):
    if name == "Basket":
        raise AttributeError("Basket was removed in 2.0. Use Cart.")
    raise AttributeError(name)
