"""Reading only what is asked for must give what reading everything does."""

import random
import sysconfig
from pathlib import Path

import pytest

from docs_index_builder import InstalledPackages
from docs_index_builder._api.facts.overview import _spellings
from docs_index_builder._api.resolving import make_resolver
from docs_index_builder._api.resolving.modules import Modules
from docs_index_builder._api.summaries.module import summarise
from docs_index_builder._api.summaries.skeleton import skeleton
from docs_index_builder._api.summaries.storage import summary_as_row
from docs_index_core.api import Instance

ODD_LAYOUTS = [
    'def f():\n    return """\ndef g(): pass\n"""\nx = 1',
    "def f():\n    return [\n1,\n]\nx = 1",
    "def f(\n    a,\n):\n# a comment at the margin\n\n    return a\n#: What x is.\nx = 1",
    "def f():\n    return 1 + \\\n2\nx = 1",
    "class A:\n\tdef f(self):\n\t\tself.x = 1\n\ty = 2",
    "class A:\n    def f(self):\n        (\n            self.a,\n            self.b,\n        ) = 1, 2",
    "class A:\n    def f(self):\n        for self.a in (): pass\n    def g(self):\n        self.b: int",
    "class A:\n    def f(this):\n        this.a = self.b = 1",
    "class A:\n    def f(self):\n        def inner():\n            self.late = 1",
    "class A:\n    def f(self):\n        with open() as self.a.b: pass\nA.c = 1",
    "def f():\n    global made\n    made = 1",
    "def f(name):\n    import other\n    setattr(other, name, 1)",
    "if x:\n    def method(self):\n        self.a = 1",
    "async def f[T](a: T) -> T:  # it's\n    return f'{a['b']}'",
]


def both_ways(data):
    return [summary_as_row(summarise("m", "m.py", data, is_whole=each)) for each in (False, True)]


@pytest.mark.parametrize("source", ODD_LAYOUTS)
def test_odd_layouts_are_read_as_a_whole_parse_reads_them(source):
    lazy, whole = both_ways(source.encode())
    assert lazy == whole
    assert not whole.problem


def test_the_standard_library_is_read_as_a_whole_parse_reads_it():
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    for file in random.Random(1).sample(files, 25):
        lazy, whole = both_ways(file.read_bytes())
        assert lazy == whole, file


def test_a_skeleton_keeps_every_line_where_it_was():
    assert skeleton("@d\ndef f(a):\n    '''\ndef'''\n\nx = 1\n") == "@d\ndef f():(\n\n)\n\nx = 1\n"


def test_an_error_in_a_function_spoils_only_that_function(install, environment):
    install({"shop/__init__.py": "def old(a):\n    print 'a'\ndef new(a): ...\n"})
    shop = InstalledPackages(environment())
    old, new = (shop.call(shop.find(name)).signatures[0] for name in ("shop.old", "shop.new"))
    assert [each.name for each in old.parameters] == ["args", "kwargs"]
    assert [each.name for each in new.parameters] == ["a"]


@pytest.mark.parametrize(
    "files",
    [
        {
            "a": "from shop import Cart as Base",
            "b": "from shop.a import Base\nclass B(Base):\n    def extra(self): ...",
        },
        {
            "a": "import shop\nbase = shop.Cart",
            "b": "from shop import a\nclass B(\n    a.base,  # why: so\n):\n    extra = 1",
        },
        {"a": "import shop\nclass B (shop.Cart):\n    extra = 1"},
        {"a": "import shop\ndef f(cart):\n    cart.extra, other = 1, 2"},
        {"a": "from shop import Cart as C\nfor name in names:\n    setattr(C, name, 1)"},
        {
            "a": "def fill(cls):\n    setattr(cls, name, 1)",
            "b": "import shop\nfrom shop.a import fill\nfill(\n    shop.Cart\n)",
        },
    ],
)
def test_other_modules_that_may_supply_a_member_are_found(packages, files):
    shop = packages("class Cart: ...", {f"shop/{name}.py": text for name, text in files.items()})
    assert shop.member(Instance(shop.find("shop.Cart")), "extra").completeness == "open"


def test_prose_gives_a_class_no_other_names(install, environment):
    """Each name costs a search of the package, and "a" is everywhere."""
    other = "from shop import Cart as Trolley\n'''Use a Cart as a\nlist.'''"
    install({"shop/__init__.py": "class Cart: ...", "shop/other.py": other})
    resolver = make_resolver(Modules(environment()))
    assert _spellings(resolver, resolver.find("shop.Cart")) == ["Cart", "Trolley"]
