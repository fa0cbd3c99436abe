"""Holds each package's rules to the checker's verdict on their examples, with the real package."""

import importlib
import sys
from pathlib import Path

import pytest

from docs_index_builder import python_history
from python_docs_mcp_server._check import Checker
from python_docs_mcp_server._check.rules.rule import load_rules

sys.path.append(str(Path(__file__).parents[2] / "scripts/rules"))
rows = importlib.import_module("rows")

ROWS = {row["id"]: row for topic in rows.read_rows().values() for row in topic}

each_rule = pytest.mark.parametrize(
    "rule", [rule for rule in load_rules() if rule.package], ids=lambda rule: rule.id
)


@pytest.fixture(scope="module")
def checker(current_packages):
    return Checker(python_history(), current_packages)


@each_rule
def test_the_checker_tells_the_failing_example_from_the_safe_one(rule, checker):
    failing, safe = (
        checker.check(rows.program(ROWS[rule.id], each), ("3.13",)) for each in ("failing", "safe")
    )
    assert sum(rule.change in finding.message for finding in failing.findings) == 1
    assert safe.findings == ()
