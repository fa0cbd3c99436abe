import importlib
import sys
from pathlib import Path

import pytest

from python_docs_mcp_server._check.rules.rule import load_rules

sys.path.append(str(Path(__file__).parents[2] / "scripts/rules"))
notes, ledger = map(importlib.import_module, ("notes", "ledger"))


def test_the_ledger_accounts_for_every_note(corpus):
    assert {note.key for note in notes.list_notes(corpus)} == ledger.read_ledger("python").keys()


def test_each_rule_points_to_its_docs(corpus):
    places = {rule.docs for rule in load_rules() if not rule.package}
    assert [place for place in places if not corpus.read(place).anchor] == []


@pytest.mark.parametrize(
    ("error", "says", "anchor"),
    [
        (
            "TypeError: Population must be a sequence.  For dicts or sets, use sorted(d).",
            "3.11",
            "random.sample",
        ),
        ("global flags not at the start of the expression at position 7", "From 3.11", "ailmsux"),
        (
            "ValueError: mutable default <class 'shop.Prices'> for field prices is not allowed",
            "default_factory",
            "mutable-default-values",
        ),
        (
            '  File "a.py", line 3\n    n = random.randint(0, size / 2)\n'
            "TypeError: 'float' object cannot be interpreted as an integer",
            "From 3.12",
            "random.randrange",
        ),
    ],
)
def test_searching_an_error_gives_the_change_first(ask, error, says, anchor):
    found = ask("search_docs", query=error).data
    assert says in found["note"]
    assert found["hits"][0]["anchor"] == anchor


def test_an_error_with_many_causes_is_not_blamed_on_a_release(ask):
    found = ask("search_docs", query="TypeError: 'float' object cannot be interpreted as an integer").data
    assert "3.12" not in found.get("note", "")
