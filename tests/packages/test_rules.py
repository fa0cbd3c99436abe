"""Holds each package's rules to the checker's verdict on their examples, and its ledger to its source."""

import importlib
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from docs_index_builder import ApiUpgrade, python_history
from docs_index_core.api import Package
from python_docs_mcp_server._check import Checker
from python_docs_mcp_server._check.rules import Rules
from python_docs_mcp_server._check.rules.rule import includes, load_rules

sys.path.append(str(Path(__file__).parents[2] / "scripts/rules"))
rows, ledger, warned = map(importlib.import_module, ("rows", "ledger", "warned"))

PACKAGES = [name for name in rows.topics() if name != rows.PYTHON]
ROWS = {(name, row["id"]): row for name in PACKAGES for row in rows.read_rows(name)}

each_rule = pytest.mark.parametrize(
    "rule", [rule for rule in load_rules() if rule.package], ids=lambda rule: f"{rule.package}:{rule.id}"
)


@pytest.fixture(scope="module")
def current(current_packages):
    return Checker(python_history(), current_packages)


@pytest.fixture(scope="module")
def old(old_packages):
    return Checker(python_history(), old_packages)


@pytest.fixture(scope="module")
def preview(current_packages):
    """Of an upgrade that crosses every change."""
    checker = Checker(python_history(), current_packages)
    earliest = SimpleNamespace(package=lambda module: Package(module, "0.0.0"))
    checker._rules = Rules(python_history(), current_packages, earliest)
    return checker


def findings(checker, rule, example):
    """For each of the example's programs."""
    programs = rows.programs(ROWS[rule.package, rule.id], example)
    return {program: checker.check(program, ("3.13",)).findings for program in programs}


def reported(checker, rule):
    """For each failing program, whether the rule reports it."""
    return [
        any(rule.change in each.message for each in found)
        for found in findings(checker, rule, "failing").values()
    ]


@each_rule
def test_a_failing_example_is_reported(rule, current, preview):
    assert all(reported(preview, rule)), reported(preview, rule)
    assert reported(current, rule)[0] == bool(rule.when or rule.may)


@each_rule
def test_a_rule_applies_only_from_its_release(rule, old, old_packages):
    package = old_packages.package(rule.package)
    if not package or not any(includes(each, package.version) for each in (rule.affected, rule.deprecated)):
        assert not any(reported(old, rule))


@each_rule
def test_right_code_draws_nothing(rule, preview):
    found = findings(preview, rule, "safe") | findings(preview, rule, "lookalikes")
    assert {program: [finding.message for finding in each] for program, each in found.items() if each} == {}


@pytest.mark.parametrize("name", [name for name in PACKAGES if ledger.read_ledger(name)])
def test_a_ledger_accounts_for_each_place_that_warns(name, real_packages):
    accounted = {key for key in ledger.read_ledger(name) if key.startswith("source ")}
    assert {place.key for place in warned.list_places(real_packages / "current", name)} == accounted


def test_a_silent_change_is_reported_only_by_an_upgrade_that_crosses_it(old_packages, current_packages):
    def warnings(before):
        checker = Checker(python_history(), upgrade=ApiUpgrade(before, current_packages))
        report = checker.check("import pandas as pd\npd.get_dummies(keys)", ("3.13",))
        return [finding.replacement for finding in report.findings]

    assert warnings(old_packages) == ["Pass `dtype=int`."]
    assert warnings(current_packages) == []


@pytest.mark.parametrize(
    ("code", "severities"),
    [
        ('pd.DataFrame().fillna(method="ffill")', ["error"]),
        ("pd.concat([], copy=False)", ["warning"]),
        ('def fill(table):\n    table.fillna(method="ffill")', ["warning"]),
        ('import dask\ndef fill(table):\n    table.fillna(method="ffill")', []),
        ("import polars\npolars.DataFrame().pivot('a', index='b')", []),
        ('from unittest.mock import Mock\nMock().table.fillna(method="ffill")', []),
        ('def fill(table):\n    if hasattr(table, "applymap"):\n        table.applymap(str)', []),
    ],
)
def test_a_mistake_gets_one_finding_and_an_error_needs_proof(code, severities, current):
    report = current.check(f"import pandas as pd\n{code}", ("3.13",))
    assert [finding.severity for finding in report.findings] == severities
