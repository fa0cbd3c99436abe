"""Holds Python's rules to what their examples did on real interpreters, as `scripts/rules` recorded."""

import importlib
import sys
from pathlib import Path

import pytest

from docs_index_builder import python_history
from python_docs_mcp_server._check import Checker
from python_docs_mcp_server._check.rules.conditions import compile_condition
from python_docs_mcp_server._check.rules.rule import PACKED, includes, load_rules
from python_docs_mcp_server._pasted_errors import read_error
from python_docs_mcp_server._pasted_errors.python import explain_python_error
from python_docs_mcp_server._pasted_errors.rules import rules_for_error

sys.path.append(str(Path(__file__).parents[3] / "scripts/rules"))
rows, record, ledger = map(importlib.import_module, ("rows", "record", "ledger"))

ROWS = {row["id"]: row for row in rows.read_rows("python")}
RECORD = record.read_record("python")
RULES = [rule for rule in load_rules() if not rule.package]


def each(rules):
    return pytest.mark.parametrize("rule", rules, ids=lambda rule: rule.id)


def program(rule, example):
    (only,) = rows.programs(ROWS[rule.id], example)
    return only


def outcomes(rule, example):
    """By version, for those on which the examples mean something."""
    usable = ROWS[rule.id].get("examples_run_on", "0+")
    recorded = RECORD[record.digest(ROWS[rule.id], program(rule, example))]
    return {version: recorded[version] for version in python_history().versions if includes(usable, version)}


@pytest.fixture(scope="module")
def checker():
    return Checker(python_history())


def test_the_packed_rows_and_the_record_are_up_to_date():
    assert len(ROWS) == len(RULES), "two rows have one id"
    assert (PACKED / "python.jsonl").read_text(encoding="utf-8") == rows.packed("python", [*ROWS.values()])
    recorded = (record.RECORD / "python.jsonl").read_text(encoding="utf-8")
    assert recorded == record.written([*ROWS.values()], RECORD, None)


def test_the_ledger_gives_only_rules_and_reasons():
    verdicts = {verdict for verdicts in ledger.read_ledger("python").values() for verdict in verdicts}
    assert verdicts - ROWS.keys() == ledger.PYTHON_REASONS.keys()


@each(RULES)
def test_a_row_says_what_its_examples_did(rule):
    assert [compile_condition(text) for text in (rule.when, rule.may) if text]
    failing, safe = outcomes(rule, "failing"), outcomes(rule, "safe")
    assert not [outcome for outcome in safe.values() if "raises" in outcome]
    assert any(includes(rule.affected or rule.deprecated, version) for version in failing)
    for version, outcome in failing.items():
        assert ("raises" in outcome) == includes(rule.fails, version)
        if includes(rule.deprecated, version) or includes(rule.warns, version):
            assert "warns" in outcome
    if rule.misbehaves or rule.changes:
        printed = {True: set(), False: set()}
        for version, outcome in failing.items():
            printed[includes(rule.affected, version)].add(outcome.get("prints"))
        assert printed[True].isdisjoint(printed[False])
        assert len({outcome.get("prints") for outcome in safe.values()}) == 1


@each(RULES)
def test_the_checker_reports_a_failing_example_where_it_went_wrong(rule, checker):
    source, failing = program(rule, "failing"), outcomes(rule, "failing")
    for version, outcome in failing.items():
        findings = checker.check(source, (version,)).findings
        is_affected = includes(rule.affected, version) and not rule.changes
        reported = [finding for finding in findings if rule.change in finding.message]
        assert len(reported) == (is_affected or includes(rule.deprecated, version)), version
        assert "raises" in outcome or all(finding.severity == "warning" for finding in findings), version
    assert any(rule.change in finding.message for finding in checker.check(source, tuple(failing)).findings)


@each(RULES)
def test_the_checker_passes_a_safe_example(rule, checker):
    findings = checker.check(program(rule, "safe"), tuple(outcomes(rule, "safe"))).findings
    # Old aliases of typing, and keywords that early micro releases lack, are the table's to report.
    messages = [finding.message for finding in findings]
    assert [each for each in messages if "since 3.9" not in each and "micro release" not in each] == []


@each([rule for rule in RULES if rule.fails and not rule.error_is_common])
def test_the_error_that_python_printed_finds_the_rule(rule):
    errors = {outcome["raises"] for outcome in outcomes(rule, "failing").values() if "raises" in outcome}
    assert [error for error in errors if rule not in rules_for_error(error)] == []


@pytest.mark.parametrize(
    ("error", "says"),
    [
        ("TypeError: Path.exists() got an unexpected keyword argument 'follow_symlinks'", "added in 3.12"),
        ("TypeError: Lock.__init__() got an unexpected keyword argument 'loop'", "removed in 3.10"),
        ("TypeError: 'strict' is an invalid keyword argument for this function", "batched(strict=)"),
        ("TypeError: eval() takes no keyword arguments", "before 3.13"),
        ("TypeError: install() takes from 1 to 2 positional arguments but 4 were given", "since 3.11"),
        ("TypeError: to_bytes() missing required argument 'length' (pos 1)", "before 3.11"),
        ("TypeError: type 'array.array' is not subscriptable", "added in 3.12"),
        ("TypeError: 'QueueListener' object does not support the context manager protocol", "added in 3.14"),
        ("TypeError: connect() got an unexpected keyword argument 'host'", None),
        ("TypeError: run() takes 1 positional argument but 2 were given", None),
        ("TypeError: 'int' object is not subscriptable", None),
        ("LookupError: unknown encoding: klingon", None),
    ],
)
def test_an_error_about_a_call_is_explained_if_a_release_is_to_blame(error, says):
    finding = explain_python_error(read_error(error), python_history(), lambda keyword: ["itertools.batched"])
    assert says in finding.message if says else finding is None
