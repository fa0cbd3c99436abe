"""Holds the packages' rules to what their examples did on real releases. It needs none of the packages."""

import importlib
import sys
from pathlib import Path

import pytest

from docs_index_core import Version
from python_docs_mcp_server._check.rules.conditions import compile_condition
from python_docs_mcp_server._check.rules.rule import PACKED, includes, load_rules
from python_docs_mcp_server._pasted_errors.rules import rules_for_error

sys.path.append(str(Path(__file__).parents[3] / "scripts/rules"))
rows, record, releases, ledger = map(importlib.import_module, ("rows", "record", "releases", "ledger"))

PACKAGES = {name: releases.read_package(name) for name in rows.topics() if name != rows.PYTHON}
ROWS = {name: {row["id"]: row for row in rows.read_rows(name)} for name in PACKAGES}
RECORDS = {name: record.read_record(name) for name in PACKAGES}
LEDGERS = {name: ledger.read_ledger(name) for name in PACKAGES}
RULES = [rule for rule in load_rules() if rule.package]

MAX_ADVICE = 270
"""Of a rule's statement and fix. A finding adds the version and the exception."""


def outcomes(rule, example):
    """For each program, its outcome by release."""
    row = ROWS[rule.package][rule.id]
    versions = record.versions_to_run(row, example, PACKAGES[rule.package])
    recorded = (RECORDS[rule.package][record.digest(row, each)] for each in rows.programs(row, example))
    return [{version: each[version] for version in versions} for each in recorded]


@pytest.mark.parametrize("name", PACKAGES)
def test_the_packed_rows_and_the_record_are_up_to_date(name):
    written = [*ROWS[name].values()]
    assert (PACKED / f"{name}.jsonl").read_text(encoding="utf-8") == rows.packed(name, written)
    recorded = (record.RECORD / f"{name}.jsonl").read_text(encoding="utf-8")
    assert recorded == record.written(written, RECORDS[name], PACKAGES[name])


@pytest.mark.parametrize("name", [name for name in PACKAGES if LEDGERS[name]])
def test_a_ledger_gives_only_rules_and_reasons(name):
    verdicts = {verdict for verdicts in LEDGERS[name].values() for verdict in verdicts}
    assert verdicts - ledger.PACKAGE_REASONS.keys() - ROWS[name].keys() == set()
    assert all(LEDGERS[name].values())


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: f"{rule.package}:{rule.id}")
def test_a_row_says_what_its_examples_did(rule):
    assert [compile_condition(text) for text in (rule.when, rule.may, rule.across) if text]
    assert len(f"{rule.statement('')}. {rule.fix}") <= MAX_ADVICE
    for failing in outcomes(rule, "failing"):
        assert any(includes(rule.affected or rule.deprecated, version) for version in failing)
        for version, outcome in failing.items():
            assert ("raises" in outcome) == includes(rule.fails, version), (version, outcome)
            if includes(rule.deprecated, version) or includes(rule.warns, version):
                assert "warns" in outcome, (version, outcome)
            if "raises" in outcome and not rule.error_is_common:
                assert rule in rules_for_error(outcome["raises"]), outcome
        if rule.misbehaves or rule.changes:
            printed = {True: set(), False: set()}
            for version, outcome in failing.items():
                printed[includes(rule.affected, version)].add(outcome.get("prints"))
            assert printed[True].isdisjoint(printed[False])
    for right in (*outcomes(rule, "safe"), *outcomes(rule, "lookalikes")):
        assert [outcome for outcome in right.values() if "raises" in outcome or "warns" in outcome] == []


@pytest.mark.parametrize(
    "rule", [rule for rule in RULES if LEDGERS[rule.package]], ids=lambda rule: f"{rule.package}:{rule.id}"
)
def test_a_row_of_a_package_with_a_ledger_is_confirmed(rule):
    """Its examples ran untroubled on a release before the change, unless that is older than the ledger."""
    assert outcomes(rule, "lookalikes")
    start = (rule.deprecated or rule.affected).partition("-")[0].removesuffix("+")
    if Version(start).includes(PACKAGES[rule.package].since):
        for failing in outcomes(rule, "failing"):
            version, outcome = next(iter(failing.items()))
            assert not Version(version).includes(start), "list an earlier release"
            assert not (rule.deprecated and "warns" in outcome), f"{version} warns already"
