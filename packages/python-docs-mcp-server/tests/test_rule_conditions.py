"""A condition is checked when it is packed, since a wrong one would match nothing, or too much."""

import importlib
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[3] / "scripts/rules"))
conditions = importlib.import_module("conditions")

NAMED = conditions.read_named(
    {
        "MODES": ["r", "w"],
        "mode": 'argument(1, "mode")',
        "passes(name, *values)": "keyword(name).equals(*values)",
        "has_argument(condition)": "arguments.where(condition)",
        "misspelt": 'syntax("Cal")',
        "circular": "parent.circular",
    },
    {},
)


@pytest.mark.parametrize(
    ("text", "packed"),
    [
        ("mode.equals(*MODES)", "[argument(1, 'mode'), equals('r', 'w')]"),
        ('parent.passes("copy", True, None)', "[parent(), keyword('copy'), equals(True, None)]"),
        ('passes("mode", *MODES)', "[keyword('mode'), equals('r', 'w')]"),
        ("has_argument(has_argument(this))", "[arguments(), where([arguments(), where(this())])]"),
        ("not mode or arguments.count > 1", "(unless(argument(1, 'mode')) or (count(arguments()) > 1))"),
        ("module.descendants.first", "first([module(), remembered([descendants()])])"),
    ],
)
def test_named_conditions_are_written_out(text, packed):
    assert conditions.pack_condition(text, NAMED) == packed


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('syntax("Cal")', "syntax('Cal'): `ast` has no such class"),
        ('keyword(name="x")', "a matcher takes no keywords: pass name='x' by position"),
        ("keyword", "needs an argument"),
        ('keyword("a b")', "not an identifier"),
        ('argument("mode")', "position: int cannot be a str"),
        ('parent("Call")', "too many positional arguments"),
        ('matches("(")', "not a regular expression"),
        ('names("a.b, a.c")', "not a dotted name"),
        ('part("bdy")', "no class of `ast` has such a field"),
        ('omits_node_field("optionl")', "one of required, list, context"),
        ("where(this, this)", "takes one condition"),
        ("argument(position)", "position is not a constant"),
        ("argument(0) + 1", "is not a condition"),
        ('arguments.count == "1"', "only counts and whole numbers"),
        ("__import__('os')", "there is no matcher __import__"),
        ("this and", "not spelled as a Python expression"),
        ("misspelt", "in misspelt: syntax('Cal')"),
        ("circular", "circular is defined by itself"),
        ('passes("copy")', "passes(name, *values) is given 1 arguments"),
        ("equals(*MODE)", "there is no list MODE"),
        ("MODES", "pass it to a matcher as *MODES"),
        (" or ".join(["this"] * 26), "204 characters are more than 200"),
    ],
)
def test_a_wrong_condition_is_refused(text, says):
    with pytest.raises(conditions.ConditionError) as refusal:
        conditions.pack_condition(text, NAMED)
    assert says in str(refusal.value)


def test_a_name_cannot_hide_another():
    with pytest.raises(conditions.ConditionError, match="keyword is defined already"):
        conditions.read_named({"keyword(name)": "this"}, {})
