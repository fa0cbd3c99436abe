"""An object is one entry, under the name that users import."""

import subprocess
import sys

import pytest

from docs_index_core import Index, NotFoundError

CORE = '''
    class Base:
        def total(self, *, tax: float = 0.0) -> int:
            """Adds it all up."""

    class Cart(Base):
        """Holds what you buy."""

        #: The most that it holds.
        limit = 10

        def __init__(self, owner, /, *items):
            self.owner: str = owner
            """Who pays."""

        @property
        def size(self) -> int:
            """How many."""

        @size.setter
        def size(self, value): ...

        async def pay(self): ...
        settle = pay
'''


@pytest.mark.parametrize("name", ["shop.Cart.total", "shop._core.Cart.total", "`shop.Basket.total()`"])
def test_every_name_leads_to_one_entry(packages, site, name):
    entry = packages("from ._core import Cart\nBasket = Cart", {"shop/_core.py": CORE}).read(name)
    assert (entry.name, entry.slug, entry.kind) == ("shop.Cart.total", "shop", "method")
    assert entry.text == "#### `shop.Cart.total(*, tax: float = 0.0) -> int`\n\nAdds it all up."
    assert entry.url == f"{(site / 'shop/_core.py').as_uri()}#L3"


def test_a_class_gives_its_own_text_and_an_outline(packages):
    text = packages("from ._core import Cart", {"shop/_core.py": CORE}).read("shop.Cart").text
    assert text.startswith("#### `class shop.Cart(owner, /, *items)`\n\nHolds what you buy.")
    for line in (
        "`shop.Cart.limit`: The most that it holds.",
        "`property shop.Cart.size`: How many.",
        "`shop.Cart.owner`: Who pays.",
        "`async shop.Cart.pay()`",
    ):
        assert f"- {line}" in text
    assert "total" in text


@pytest.mark.parametrize(
    "source",
    [
        "from ._pay import *",
        "from . import _pay\npay = _pay.pay",
        "try:\n    from ._gone import pay\nexcept ImportError:\n    from ._pay import pay",
        (
            "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from ._pay import pay\n"
            "def __getattr__(name): ..."
        ),
        "import lazy\n__getattr__, __all__ = lazy.attach(__name__, submod_attrs={'_pay': ['pay']})",
        """
        from importlib import import_module
        _LAZY = {'pay': '._pay'}
        __all__ = list(_LAZY)
        def __getattr__(name):
            if name in _LAZY:
                return getattr(import_module(_LAZY[name], __name__), name)
            raise AttributeError(name)
        """,
    ],
)
def test_ways_to_export(packages, source):
    entry = packages(source, {"shop/_pay.py": "__all__ = []\n__all__ += ['pay']\ndef pay(): 'Pays.'"}).read(
        "shop.pay"
    )
    assert (entry.name, entry.text) == ("shop.pay", "#### `shop.pay()`\n\nPays.")


def test_an_import_for_type_checkers_is_no_name_to_import(packages):
    source = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from .carts import Cart"
    assert (
        packages(source, {"shop/carts.py": "class Cart: ..."}).read("shop.carts.Cart").name
        == "shop.carts.Cart"
    )


@pytest.mark.parametrize(
    "source",
    [
        "def _a(): 'Pays in cash.'\n@functools.wraps(_a)\ndef pay(): ...",
        "def _a(): 'Pays in {how}.'\n@doc(_a, how='cash')\ndef pay(): ...",
        (
            "_DOCS = {}\n_DOCS['pay'] = 'Pays in %(how)s.'\n"
            "@Appender(_DOCS['pay'] % {'how': 'cash'})\ndef pay(): ..."
        ),
        "def pay(): 'Pays in {how}.'\npay.__doc__ = pay.__doc__.format(how='cash')",
        "def _a(): 'Pays in cash.'\nclass A:\n    def go(self): ...\n    go.__doc__ = _a.__doc__\npay = A.go",
        "def _a(): 'Pays in cash.'\npay = cache(_a)",
        "class _A:\n    def go(self): 'Pays in cash.'\nclass _B(_A):\n    def go(self): ...\npay = _B.go",
        "def pay(how: Annotated[str, Doc('Pays in cash.')]): ...",
    ],
)
def test_docstrings_that_are_made_on_import(packages, source):
    assert "Pays in cash." in packages(source).read("shop.pay").text


def test_overloads_show_what_differs(packages):
    source = """
        @overload
        def load(path: str, lazy: Literal[True]) -> Reader: ...
        @overload
        def load(path: str, lazy: Literal[False] = ...) -> Table: ...
        def load(path, lazy=False): 'Loads.'
    """
    text = packages(source).read("shop.load").text
    assert text.startswith("#### `shop.load(path, lazy=False)`")
    assert text.endswith(
        "- `(lazy: Literal[True], …) -> Reader`\n- `(lazy: Literal[False] = ..., …) -> Table`"
    )


def test_compiled_modules_are_read_from_stubs_and_cython_source(packages):
    files = {
        "shop/_a.so": b"",
        "shop/_a.pyi": "type Id[T] = list[T]\ndef count[\n    T: (int, str),\n](items: Id[T]) -> int: ...",
        "shop/_b.so": b"",
        "shop/_b.pyx": 'include "c.pxi"\ncdef int hidden(int x):\n    return x\n',
        "shop/c.pxi": '''
            cdef class Till(Base):
                cdef readonly int cash
                def open(self, Key key not None,  # (a comment
                         bint force=False):
                    """Opens it."""
                def count(self, ndarray[int, ndim=2] coins, notes): pass
                @staticmethod
                cdef Till make(): pass
        ''',
        "shop/_d.so": b"",
    }
    shop = packages("from ._a import count\nfrom ._b import Till\nfrom ._d import fast", files)
    assert "count(items: Id[T]) -> int`\n\nOnly a stub declares it." in shop.read("shop.count").text
    assert shop.read("shop.Till.open").text == "#### `shop.Till.open(key, force=False)`\n\nOpens it."
    assert shop.read("shop.Till.open").url.endswith("c.pxi#L4")
    assert "compiled and has no stub" in shop.read("shop.fast").text


def test_the_newest_syntax_is_read(packages):
    source = (
        "lazy import json\ntype Id = int\ndef pay[T](x: T, note=t'{1}'):\n    'Pays.'\n    [*a for a in x]"
    )
    assert "Pays." in packages(source).read("shop.pay").text


def test_a_class_from_another_distribution_names_that_one(packages, install):
    install({"bank/__init__.py": "class Card:\n    def swipe(self): 'Swipes.'"}, "bank", "7")
    entry = packages("from bank import Card as Card").read("shop.Card.swipe")
    assert (entry.name, entry.package.version) == ("bank.Card.swipe", "7")


def test_names_go_through_accessors_and_properties(packages):
    source = """
        class _Text:
            def upper(self): 'Shouts.'
        class Chat:
            def send(self): 'Sends.'
        class Client:
            str = Accessor('str', _Text)
            @property
            def chat(self) -> Chat: ...
    """
    shop = packages(source)
    assert "Shouts." in shop.read("shop.Client.str.upper").text
    assert shop.read("shop.Client.chat.send").name == "shop.Chat.send"


def test_an_accessors_members_stand_under_the_main_class(install, indexed):
    source = """
        class _Text:
            def contains(self): 'Finds.'
        class Index:
            str = Accessor('str', _Text)
        class Series:
            str = Accessor('str', _Text)
    """
    install({"pandas/__init__.py": source}, "pandas")
    assert indexed().read("pandas.Index.str.contains").name == "pandas.Series.str.contains"


def test_an_object_points_to_its_class(packages):
    text = packages("class Till:\n    'Holds cash.'\nmain = Till(  # The only one.\n)").read("shop.main").text
    assert (
        text == "#### `shop.main = Till()`\n\nIt is a `shop.Till`, whose entry lists its members. Holds cash."
    )


def test_a_bare_name_gives_the_readme_and_an_outline(packages):
    readme = (
        "Description-Content-Type: text/markdown\n\n"
        "[![CI](https://a.example/b.svg)](https://a.example)\nSells things."
    )
    text = (
        packages("def pay(): 'Pays.'", {"shop/cards.py": ""}, name="pyshop", metadata=readme)
        .read("PyShop")
        .text
    )
    assert "Sells things." in text and "`cards`" in text and "pay" in text and "svg" not in text


def test_a_miss_names_the_release_and_what_is_near(packages):
    with pytest.raises(NotFoundError, match=r"shop 1\.0 defines no 'shop\.refnd'\. Nearest: shop\.refund"):
        packages("def refund(): ...").read("shop.refnd")


def test_the_index_has_each_object_once_and_the_guides(install, indexed, tmp_path):
    guide = "Refunds\n=======\n\nLate\n----\n\nAsk the ``manager`` for a voucher.\n"
    install(
        {
            "shop/__init__.py": "from .core import Cart\nBasket = Cart",
            "shop/core.py": CORE,
            "shop/docs/refunds.rst": guide,
            "shop/tests/test_a.py": "def test(): ...",
        }
    )
    indexed()
    with Index.open(tmp_path / "shop.db") as index:
        assert index.verify() == []
        anchors = [
            entry.anchor for page in index.export().pages for entry in page.entries if entry.signatures
        ]
        members = [f"shop.Cart.{name}" for name in ("limit", "size", "pay", "owner", "total")]
        assert anchors == ["shop.Cart", *members, "shop.core.Base"]
        assert index.search("voucher").hits[0].slug == "shop/docs/refunds"


def test_a_guides_slug_leads_back_to_its_own_distribution(install, indexed, tmp_path):
    install({"shop/__init__.py": ""})
    install({"shop-stubs/__init__.pyi": ""}, "types_shop")
    install({"cloud/store.py": "", "cloud/store.md": "Stores."}, "cloud_store")
    install({"cloud/queue.py": ""}, "cloud_queue")
    environment = indexed().environment
    for distribution in environment.distributions():
        with Index.open(tmp_path / f"{distribution.key}.db") as index:
            starts = {page.slug.partition("/")[0] for page in index.export().pages if "/" in page.slug}
        assert list(map(environment.distribution, starts)) == [distribution]


def test_with_an_index_no_file_is_read(install, indexed, site):
    install({"shop/__init__.py": "from ._core import Cart", "shop/_core.py": CORE})
    shop = indexed()
    (site / "shop/_core.py").unlink()
    assert "Adds it all up." in shop.read("shop._core.Cart.total").text
    assert shop.call(shop.find("shop.Cart")).is_certain


def test_the_command_indexes_a_package_and_names_what_it_left_out(install, tmp_path):
    install({"shop/__init__.py": "def pay(): 'Pays.'", "shop/old.py": "print 'x'"})

    def run(name):
        command = ["package", name, "--env", tmp_path / "venv", "-o", tmp_path / "shop.db"]
        return subprocess.run(
            [sys.executable, "-m", "docs_index_builder", *command], text=True, capture_output=True
        )

    done, refused = run("shop"), run("bank")
    assert done.returncode == 0 and "shop/old.py does not parse" in done.stderr
    assert refused.returncode == 1 and "bank is not installed" in refused.stderr
    with Index.open(tmp_path / "shop.db") as index:
        assert "Pays." in index.read("shop.pay").content
