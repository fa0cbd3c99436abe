"""What findings say of a removed name, from a table, from advice, and from the installed release alone."""

import pytest

from docs_index_builder import Environment, InstalledPackages, python_history
from python_docs_mcp_server._check import Checker, PackageJudge
from python_docs_mcp_server._check.removals import files
from python_docs_mcp_server._pasted_errors import read_error
from python_docs_mcp_server._pasted_errors.packages import explain_package_error

SOURCES = {
    "__init__.py": """
import warnings
from .carts import Cart, Basket, Table, Proxy
def total(items, *, with_tax=False): ...
def _round(price): ...
def audit(items):
    warnings.warn("audit() is deprecated and will be removed in store 3.0", DeprecationWarning)
def tally(items):
    warnings.warn("tally is deprecated", DeprecationWarning)
""",
    "carts.py": """
class Basket:
    def items(self): ...
    def add(self, item, *, count=1): ...
class Cart(Basket):
    def __init__(self, owner=None): ...
class Proxy:
    def __getattr__(self, name):
        return getattr(self.target, name)
class Table:
    for name in __import__("elsewhere").NAMES:
        locals()[name] = None
    def rows(self): ...
""",
    "money.py": "def convert(price): ...\ndef rebate(price): ...\n",
    "v1.py": "class PriceError(Exception): ...\nclass Ledger: ...\n",
    "lazy.py": "def __getattr__(name):\n    return __import__('elsewhere').load(name)\n",
}
TABLE = """# A comment.
store 1.0.3 1.1.2 2.0.1 2.4.0
store\t1.1.2\tsum_up=.total convert=store.money. round=._round discount legacy till=.checkout
store\t2.0.1\tvoucher PriceError=store.v1. Ledger=store.v1.
store\t2.4.0\tcoupon tally=.total
store.Basket\t2.0.1\titeritems=.items _recount
store.Basket.add()\t2.0.1\tamount=count note
store.Cart()\t2.0.1\tuser=owner
store.Proxy\t2.0.1\tflush
store.Table\t2.0.1\titer_rows=.rows row_count?
store.lazy\t2.0.1\tload_all
store.lazy\t2.4.0\tload_one
store.legacy\t1.1.2\tadd_up=store.total
"""
ADVICE = """
"store.legacy" = "Move to the functions of store."
"store.{discount,voucher}" = false
"store.Cart.add(note=)" = false
"store.money.*_price" = "Use store.money.convert() in place of {name}()."
"store.*Error" = "Raise ValueError."
"store.*(amount=)" = "count="
[unlisted]
"store.carts.Cart.size" = "Use len(cart.items())."
"""


@pytest.fixture
def installed(tmp_path, monkeypatch):
    for folder, file, text in (("TABLES", "store.tsv", TABLE), ("ADVICE", "store.toml", ADVICE)):
        (tmp_path / file).write_text(text)
        monkeypatch.setattr(files, folder, tmp_path)

    def install(version="2.4.0", name="store"):
        site = tmp_path / "environment/lib/python3.13/site-packages"
        (site / "store").mkdir(parents=True)
        for file, text in SOURCES.items():
            (site / "store" / file).write_text(text)
        (info := site / f"{name}-{version}.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
        (info / "RECORD").write_text("".join(f"store/{file},,\n" for file in SOURCES))
        return InstalledPackages(Environment(tmp_path / "environment"))

    yield install
    files.table_of.cache_clear()
    files.advice_of.cache_clear()


def said(packages, code):
    findings = Checker(python_history(), packages).check(f"import store\n{code}", ("3.13",)).findings
    return [each.advice for each in findings]


@pytest.mark.parametrize(
    ("code", "ending"),
    [
        ("store.sum_up([])", "store.sum_up does not exist in store 2.4.0. It went in 1.1. Use store.total."),
        ("from store import convert\nconvert(1)", "It went in 1.1. Use store.money.convert."),
        ("store.round(1)", "It lives on as store._round, which is private."),
        ("store.discount()", "It went in 1.1. Nothing replaces it."),
        ("store.coupon()", "It went after 2.0.1. No replacement is known."),
        ("store.till()", "It went in 1.1. No replacement is known."),
        ("store.Cart().iteritems()", "It went in 2.0. Use store.Cart.items."),
        ("store.Cart().size()", "2.4.0. Use len(cart.items())."),
        ("store.Cart().add(1, amount=2)", "It went in 2.0. Use count= instead."),
        ("store.Cart().add(1, note='')", "It went in 2.0. Drop the argument: nothing replaces it."),
        ("store.Basket().add(1, note='')", "It went in 2.0. Drop the argument: no replacement is known."),
        ("store.Cart(user=1)", "It went in 2.0. Use owner= instead."),
        ("class Mine(store.Cart):\n def __init__(self): super().__init__(user=1)", "Use owner= instead."),
        ("from store.money import net_price", "Use store.money.convert() in place of net_price()."),
        ("import store.legacy", "It went in 1.1. Move to the functions of store."),
        ("from store.legacy import add_up", "It went in 1.1. For add_up: Use store.total."),
        ("store.legacy.add_up([])", "It went in 1.1. For add_up: Use store.total."),
        ("from store.legacy import add_up, other", "Use store.total. Move to the functions of store."),
        ("store.tally([])", "store.tally is deprecated in store 2.4.0. Use store.total."),
        ("store.audit([])", "will be removed in store 3.0. No replacement is known."),
        ("from store import rebate", "2.4.0. Use store.money.rebate, if that is the same thing."),
        ("import store.total", "It is not a module: write `from store import total`."),
        ("store.__version__", 'Use importlib.metadata.version("store").'),
        ("store.total([], with_taxes=True)", "Did you mean with_tax?"),
        ("store.total([], colour=1)", "Drop the argument, unless it is one of items, with_tax."),
        ("store.total([], amount=1)", "Drop the argument, unless it is one of items, with_tax."),
        ("store.PriceError", "It went in 2.0. Raise ValueError."),
        ("store.Ledger", "It went in 2.0. Use store.v1.Ledger."),
        ("store.total()", "Call it as (items, with_tax)."),
    ],
)
def test_a_finding_says_when_a_name_went_and_what_to_write(installed, code, ending):
    with installed() as packages:
        (advice,) = said(packages, code)
    assert advice.endswith(ending)


@pytest.mark.parametrize(
    ("version", "code", "is_reported"),
    [
        ("2.4.0", "from store.lazy import load_all", True),
        ("2.0.1", "from store.lazy import load_all", True),
        ("2.4.0", "store.Table().iter_rows()", True),
        ("2.0.0", "from store.lazy import load_all", False),
        ("2.3.0", "from store.lazy import load_one", False),
        ("2.5.0", "from store.lazy import load_all", False),
        ("2.4.0", "from store.lazy import anything", False),
        ("2.4.0", "store.Table().row_count()", False),
        ("2.4.0", "store.Table.iter_rows", False),
        ("2.4.0", "store.Proxy().flush()", False),
        ("2.4.0", "store.Cart()._recount()", True),
        ("2.4.0", "def f(cart: store.Cart): cart._recount()", False),
    ],
)
def test_the_table_settles_a_doubt_only_for_what_it_has_seen(installed, version, code, is_reported):
    with installed(version) as packages:
        assert bool(said(packages, code)) == is_reported


def test_a_name_that_may_still_work_is_not_said_to_be_removed(installed):
    with installed() as packages:
        assert PackageJudge(packages).removed("store.Proxy.flush") is None


def test_a_release_from_before_a_name_went_gets_no_date(installed):
    with installed("1.0.3") as packages:
        assert said(packages, "store.voucher") == [
            "store.voucher does not exist in store 1.0.3. Nothing replaces it."
        ]


def test_another_distribution_with_the_same_module_has_no_table(installed):
    with installed(name="other-store") as packages:
        assert said(packages, "store.round(1)\nfrom store.lazy import load_all") == [
            "store.round does not exist in other-store 2.4.0. Did you mean store._round, which is private?"
        ]


@pytest.mark.parametrize(
    ("code", "name", "error"),
    [
        ("store.sum_up", "store.sum_up", "AttributeError: module 'store' has no attribute 'sum_up'"),
        (
            "from store import convert",
            "store.convert",
            "ImportError: cannot import name 'convert' from 'store'",
        ),
        ("import store.legacy", "store.legacy", "ModuleNotFoundError: No module named 'store.legacy'"),
        ("store.Cart().iteritems()", "store.Cart.iteritems", "'Cart' object has no attribute 'iteritems'"),
        ("store.Cart(user=1)", "", "TypeError: Cart.__init__() got an unexpected keyword argument 'user'"),
    ],
)
def test_code_its_error_and_its_name_get_one_answer(installed, code, name, error):
    with installed() as packages:
        (advice,) = said(packages, code)
        explained = explain_package_error(read_error(error), packages, lambda bare: [f"store.{bare}"])
        assert explained["store"].advice == advice
        assert not name or PackageJudge(packages).removed(name).advice == advice


def test_a_removal_explains_an_error_though_a_better_known_class_has_the_name(installed, tmp_path):
    site = tmp_path / "environment/lib/python3.13/site-packages"
    (info := site / "mall-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: mall\nVersion: 1.0\n")
    (info / "RECORD").write_text("mall.py,,\n")
    (site / "mall.py").write_text("class Cart:\n def iteritems(self): ...\n def wheels(self): ...\n")
    with installed() as packages:
        for name, blamed in (("iteritems", ["store"]), ("wheels", [])):
            error = read_error(f"'Cart' object has no attribute '{name}'")
            assert (
                list(explain_package_error(error, packages, lambda _: ["mall.Cart", "store.Cart"])) == blamed
            )


@pytest.mark.parametrize(
    ("message", "is_read"),
    [
        ("cannot import name 'convert' from 'store' (/project/store.py)", False),
        ("cannot import name 'convert' from 'store' (C:\\project\\store.py)", False),
        ("module 'store' has no attribute 'total' (consider renaming '/project/store.py' if it has", False),
        ("cannot import name 'convert' from 'store' (/project/.venv/lib/site-packages/store.py)", True),
        ("cannot import name 'convert' from 'store' (/checkout/store/__init__.py)", True),
        ("cannot import name 'gcd' from 'fractions' (/usr/lib/python3.13/fractions.py)", True),
    ],
)
def test_no_library_is_blamed_for_the_users_module_of_the_same_name(message, is_read):
    assert bool(read_error(f"ImportError: {message}")) == is_read


def test_a_short_name_parses_only_the_lines_that_lose_it():
    table = files.Table(TABLE + "store\tno such release\tall_notes\n")
    assert list(table.rows("a")) == []
    assert [key for key, _ in table.rows("note")] == ["store.Basket.add(note=)"]
    assert [key for key, _ in table.rows("row_count")] == ["store.Table.row_count"]
