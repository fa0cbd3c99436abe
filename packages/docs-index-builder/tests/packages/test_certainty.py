"""An error needs proof: what else may supply a name or take a call, and what is proof enough."""

import subprocess
import sys

import pytest

from docs_index_core.api import ApiObject, Instance, Missing

HOOK = """
    import sys, types
    from importlib.machinery import ModuleSpec
    class Finder:
        def find_spec(self, name, path, target=None):
            return ModuleSpec(name, self) if name == 'shop.made' else None
        def create_module(self, spec): ...
        def exec_module(self, module): ...
    sys.meta_path.append(Finder())
"""
FILL = """
    import sys
    def fill(name):
        _set(name)
    def _set(name):
        setattr(sys.modules[name], 'ma' + 'de', 1)
"""


def is_sure(found):
    return isinstance(found, Missing) and found.completeness == "complete"


def runs(site, code):
    return subprocess.run([sys.executable, "-BSc", code], cwd=site, check=False).returncode == 0


@pytest.mark.parametrize(
    ("source", "helper"),
    [
        (HOOK, ""),
        ("from . import _helper", HOOK),
        ("from . import _helper", "import sys\nvars(sys.modules['shop']).update(dict(made=1))\n"),
        ("from ._helper import fill\nfill(__name__)", FILL),
        ("from ._helper import f\nf()", "def f():\n    import shop\n    setattr(shop, 'ma' + 'de', 1)"),
        ("import enum\n@enum.global_enum\nclass A(enum.Enum):\n    made = 1", ""),
        ("if made := 1:\n    pass", ""),
        ("def f(a=(made := 1)): ...", ""),
        pytest.param("g = globals()\n" + "# far\n" * 30_000 + "g.update(made=1)", "", id="far"),
    ],
)
def test_a_name_that_importing_gives_is_not_surely_absent(packages, site, source, helper):
    shop = packages(source, {"shop/_helper.py": helper})
    assert runs(site, "from shop import made")
    found = shop.find("shop.made")
    assert isinstance(found, ApiObject) or (found.completeness == "open" and found.doubt)


def test_a_module_that_a_helpers_hook_serves_is_not_surely_absent(packages):
    assert not is_sure(packages("from . import _helper", {"shop/_helper.py": HOOK}).module("shop.made"))


def test_a_generic_type_alias_is_a_name(packages):
    shop = packages("class Cart: ...\ntype Carts[T] = Cart\ndef get() -> Carts[int]: ...")
    assert shop.result(shop.find("shop.get")).of.path == "shop:Cart"


def test_source_beside_an_extension_module_is_no_proof(packages):
    shop = packages("", {"shop/fast.py": "", "shop/fast.cpython-313-x86_64-linux-gnu.so": b""})
    assert not is_sure(shop.find("shop.fast.made"))


def test_what_an_extension_package_adds_is_not_surely_absent(packages, install):
    source = """
        import shop as s
        from shop import Cart
        s.to_module = 1
        Cart.to_class = print
        def init(cart):
            cart.to_instance = 1
        class Own:
            def __init__(self):
                self.own = 1
    """
    install({"plugin.py": source}, name="plugin", metadata="Requires-Dist: Shop>=1")
    install({"stranger.py": "def f(cart):\n    cart.other = 1"}, name="stranger")
    shop = packages("class Cart: ...")
    cart = Instance(shop.find("shop.Cart"), is_exact=True)
    assert shop.find("shop.to_module").doubt == "plugin sets it"
    names = ("to_class", "to_instance", "own", "other")
    assert [shop.member(cart, name).completeness for name in names] == ["open", "getattr", *["complete"] * 2]
    assert is_sure(shop.member(cart, "to_class", is_thorough=False))


def test_a_function_that_takes_self_may_become_a_method(packages):
    shop = packages("class Cart: ...", {"shop/extra.py": "@add_to('Cart')\ndef merge(self): ..."})
    assert not is_sure(shop.find("shop.Cart.merge"))


def test_private_names_are_judged_where_source_shows_them_all(packages):
    files = {"shop/_inner.py": "from os import *", "shop/_fast.pyi": "", "shop/_fast.so": b""}
    shop = packages("class Cart: ...\nclass Bag(dict): ...", files)
    sure = ["_gone", "__version__", "__all__", "_inner._gone", "Cart._gone"]
    unsure = ["__path__", "_inner.gone", "_fast._gone", "Cart.__len__", "Cart._Cart__x", "Bag._gone"]
    assert [name for name in sure + unsure if is_sure(shop.find(f"shop.{name}"))] == sure


@pytest.mark.parametrize(("declared", "is_complete"), [(2, False), (12, True)])
def test_a_stub_that_lists_what_a_module_makes_completes_it(packages, declared, is_complete):
    stub = "".join(f"colour{number}: int\n" for number in range(declared))
    shop = packages("def paint(): ...\nglobals().update(_colours())", {"shop/__init__.pyi": stub})
    assert is_sure(shop.find("shop.gone")) == is_complete
    # The stub has those of every platform.
    assert shop.member_names(shop.find("shop")) == ["paint"]


@pytest.mark.parametrize(
    ("body", "is_complete"),
    [
        ("setattr(cls, name, wrap(1))", False),
        ("old = getattr(cls, name); setattr(cls, name, wrap(old))", True),
        ("old = getattr(cls, name); name = name + '_'; setattr(cls, name, old)", False),
    ],
)
def test_replacing_an_attribute_makes_no_name(packages, body, is_complete):
    shop = packages(f"class Cart:\n    @classmethod\n    def _wrap(cls, name):\n        {body}")
    assert is_sure(shop.find("shop.Cart.gone")) == is_complete


@pytest.mark.parametrize(
    "source",
    [
        "class A(Interface):\n    def f(data): ...",
        "if NT:\n    class A:\n        def f(self): ...\nelse:\n    class A:\n        def f(self, a): ...",
        "from typing import Protocol\nclass A(Protocol):\n    def f(self): ...",
        "class A:\n    def f(self): ...\nclass B(A):\n    def f(self, a): ...",
        "class A:\n    def f(self): ...\ndef patch(a):\n    a.f = print",
    ],
)
def test_a_call_that_something_else_may_take_does_not_surely_fail(packages, source):
    shop = packages(source)
    value = Instance(shop.find("shop.A"))
    call = shop.call(shop.member(value, "f"), value, is_thorough=True)
    assert not call.is_certain or any(each.parameters for each in call.signatures)


@pytest.mark.parametrize(
    "source",
    [
        "def g(): ...\nf = g\ndef g(a): ...",
        "try:\n    from ._fast import *\nexcept ImportError:\n    from ._slow import *",
    ],
)
def test_a_name_with_another_possible_meaning_has_no_certain_signature(packages, source):
    shop = packages(source, {"shop/_slow.py": "def f(a): ...", "shop/_fast.so": b""})
    assert not shop.call(shop.find("shop.f")).is_certain


def test_a_use_of_a_union_is_wrong_only_if_it_is_for_every_class(packages):
    source = """
        class Cart:
            def add(self, item) -> Cart: ...
        class Bag:
            def add(self, thing) -> Bag: ...
            def zip(self) -> Cart: ...
        def get() -> Cart | Bag | None: ...
        def odd() -> Cart | int: ...
    """
    shop = packages(source)
    value = shop.result(shop.find("shop.get"))
    add = shop.member(value, "add")
    assert [each.parameters[0].name for each in shop.call(add, value).signatures] == ["item", "thing"]
    assert shop.result(add, value) == value
    assert shop.result(shop.member(value, "zip"), value) == Instance(shop.find("shop.Cart"))
    assert is_sure(shop.member(value, "gone"))
    assert shop.result(shop.find("shop.odd")) is None


def test_what_a_context_manager_function_yields(packages):
    source = """
        class Till: ...
        @contextmanager
        def opened() -> Iterator[Till]: yield
        def each() -> Iterator[Till]: yield
    """
    shop = packages(source)
    assert shop.result(shop.find("shop.opened"), entered=True).of.path == "shop:Till"
    assert shop.result(shop.find("shop.opened")) is shop.result(shop.find("shop.each"), entered=True) is None


def test_a_stubs_all_lists_the_names_where_the_sources_is_computed(packages):
    files = {
        "shop/cards.py": "def pay(): ...\n__all__ = compute()",
        "shop/cards.pyi": "__all__ = ['pay', 'made']\nmade: int",
    }
    assert packages("from .cards import *", files).find("shop.made").kind == "attribute"


def test_only_an_object_that_a_module_makes_of_that_class_is_exact(packages):
    shop = packages("class Cart: ...\nown: Cart = Cart()\ncurrent: Cart = Proxy(own)")
    assert [shop.value(shop.find(f"shop.{name}")).is_exact for name in ("own", "current")] == [True, False]
