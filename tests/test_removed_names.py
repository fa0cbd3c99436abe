"""Runs the generator of the tables of removed names on two releases of a small package."""

import runpy
import sys
import venv
from pathlib import Path

import pytest

from python_docs_mcp_server._check.removals.files import Table

SCRIPT = Path(__file__).parents[1] / "scripts/removed_names"
OLD = {
    "__init__.py": '''
import warnings
from os import getcwd
from .tools import convert, total

add_up = total

def tally(items):
    """Counts.

    .. deprecated:: 1.0
       Use :func:`total` instead.
    """

def rebate(price):
    """Deprecated: for one price use total instead, and otherwise convert."""

def __getattr__(name):
    if name != "PRICE":
        raise AttributeError(name)
    warnings.warn("PRICE is deprecated. Use decimal.Decimal instead.", DeprecationWarning)

__all__ = ["PRICE"]

class Basket:
    def itemCount(self): ...
    def check(self, items, limit): ...
    def add(self, item, line_break=None, note=None): ...
    def clear(self): ...

class Cart(Basket):
    size = 0
''',
    "tools.py": "def convert(price, rate): ...\ndef total(items): ...\n",
}
NEW = {
    "__init__.py": """
from .money import total

class Basket:
    def item_count(self): ...
    def add(self, item, linebreak=None): ...

class Cart(Basket):
    def __init__(self):
        self.size = 0
    def clear(self): ...
""",
    "money.py": OLD["tools.py"] + "def check(basket, items, limit): ...\n",
}


@pytest.mark.skipif(sys.platform == "win32", reason="The maintainers' scripts run on POSIX systems.")
def test_two_releases_give_what_went_and_what_replaced_it(tmp_path, monkeypatch):
    for version, files in (("1.0.0", OLD), ("1.1.0", NEW)):
        venv.create(folder := tmp_path / f"store-{version}-3", symlinks=True)
        (package := next(folder.glob("lib/*/site-packages")) / "store").mkdir()
        for name, text in files.items():
            (package / name).write_text(text)
    monkeypatch.syspath_prepend(SCRIPT)
    script = runpy.run_path(str(SCRIPT / "__main__.py"))
    monkeypatch.setitem(script["SETTINGS"], "store", {"releases": ["3 store==1.0.0,1.1.0"]})

    prober = script["Prober"]("store", tmp_path, tmp_path / "cache")
    snapshots = prober.snapshots()
    removals = script["derive"](prober, snapshots)
    kept = (each for each in removals.values() if script["worth_a_row"](each, removals))
    rows = dict(Table("\n".join(script["lines"]("store", kept, snapshots))).rows())

    assert {key: row.replacement for key, row in rows.items()} == {
        "store.PRICE": "decimal.Decimal",
        "store.add_up": ".total",
        "store.convert": "store.money.convert",
        "store.rebate": "",
        "store.tally": ".total",
        "store.tools": "",
        "store.tools.convert": "store.money.convert",
        "store.tools.total": "store.total",
        "store.Basket.add(line_break=)": "linebreak=",
        "store.Basket.add(note=)": "",
        "store.Basket.check": "store.money.check",
        "store.Basket.clear": "",
        "store.Basket.itemCount": ".item_count",
    }
    assert [key for key, row in rows.items() if not row.is_proof] == ["store.Basket.clear"]
