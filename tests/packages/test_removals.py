"""Holds the tables of removed names, and the advice beside them, to today's packages."""

import re
import sys
import tomllib
from fnmatch import fnmatchcase

import pytest

from docs_index_builder import python_history
from docs_index_core.api import ApiObject, Missing
from python_docs_mcp_server._check import Checker, Removals
from python_docs_mcp_server._check.removals.files import ADVICE, TABLES, advice_of, expanded, table_of

WITH_TABLE = sorted(path.stem for path in TABLES.glob("*.tsv"))
WITH_ADVICE = sorted(path.stem for path in ADVICE.glob("*.toml"))
DOTTED = re.compile(r"(?<![\w.)\]/'\"-])[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+")
MAX_ADVICE = 200


def written(module):
    listed = tomllib.loads((ADVICE / f"{module}.toml").read_text("utf-8"))
    return listed, listed.pop("unlisted", {})


def split(key):
    """The dotted name, and the keyword if there is one."""
    name, _, keyword = key.removesuffix("=)").partition("(")
    return name, keyword


def is_absent(packages, name):
    if name.partition(".")[0] in sys.stdlib_module_names:
        return python_history().never_existed(name)
    found = packages.find(name, is_thorough=False)
    if not isinstance(found, Missing) or found.completeness != "complete" or found.foreign_bases:
        return False
    return packages.find(name).completeness == "complete"


def is_wrong(packages, key, replacement):
    name, keyword = split(key)
    replacement = replacement.replace("{name}", keyword or name.rpartition(".")[2])
    if "*" in name and (replacement[0] == "." or "*" in replacement or replacement.endswith("=")):
        return False
    if replacement.endswith("="):
        callee = packages.find(name, is_thorough=False)
        call = packages.call(callee) if isinstance(callee, ApiObject) else None
        taken = [each for signature in call.signatures for each in signature.parameters] if call else []
        return bool(taken) and not any(
            each.name == replacement[:-1] or each.kind == "**kwargs" for each in taken
        )
    if replacement[0] == ".":
        owner = name.rpartition(".")[0]
        return not is_absent(packages, owner) and is_absent(packages, owner + replacement)
    return is_absent(packages, replacement)


def is_in_table(packages, module, key):
    rows = dict(table_of(module).rows()) if table_of(module) else {}
    name, keyword = split(key)
    parts = name.split(".")
    if key in rows or any(".".join(parts[:end]) in rows for end in range(2, len(parts) + 1)):
        return True
    if "*" in key:
        return any(fnmatchcase(each, key) for each in rows)
    subject = packages.find(name if keyword else name.rpartition(".")[0], is_thorough=False)
    if not isinstance(subject, ApiObject):
        return False
    removals = Removals(packages)
    return bool(
        (removals.of_keyword(subject, keyword) if keyword else removals.of_member(subject, parts[-1])).when
    )


@pytest.mark.parametrize("module", WITH_ADVICE)
def test_advice_is_a_name_or_short_sentences_and_no_key_has_two(module):
    listed, unlisted = written(module)
    keys = [key for each in (*listed, *unlisted) for key in expanded(each)]
    assert sorted(key for key in set(keys) if keys.count(key) > 1) == []
    assert [key for key in keys if not re.fullmatch(r"[\w*.\[\]]+(\([\w*]+=\))?", key)] == []
    form = re.compile(rf"[\w.{{}}]+[\w}}]=?|(?=.* ).{{,{MAX_ADVICE - 1}}}\.")
    assert [
        each for each in advice_of(module).values() if each is not False and not form.fullmatch(each)
    ] == []


@pytest.mark.parametrize("module", WITH_ADVICE)
def test_a_key_that_is_not_in_the_table_stands_under_unlisted(module, current_packages):
    listed, _ = written(module)
    # One of a line's keys will do, since braces give more pairs of function and keyword than there were.
    assert [
        keys
        for keys in listed
        if not any(is_in_table(current_packages, module, key) for key in expanded(keys))
    ] == []


@pytest.mark.parametrize("module", WITH_ADVICE)
def test_what_advice_names_exists(module, current_packages):
    wrong = set()
    for key, advice in advice_of(module).items():
        if advice and " " in advice:
            names = DOTTED.findall(re.sub(r"\S*\{name\}", "", advice))
            wrong |= {
                name for name in names if not key.startswith(name) and is_absent(current_packages, name)
            }
        elif advice and is_wrong(current_packages, key, advice):
            wrong.add(f"{key} = {advice}")
    assert sorted(wrong) == []


@pytest.mark.parametrize("module", WITH_TABLE)
def test_what_a_table_names_as_a_replacement_exists(module, current_packages):
    rows = table_of(module).rows()
    assert current_packages.package(module)
    assert [
        key for key, row in rows if row.replacement and is_wrong(current_packages, key, row.replacement)
    ] == []


@pytest.mark.parametrize(
    ("code", "fix"),
    [
        ("from jinja2 import Markup\nMarkup('')", "markupsafe.Markup"),
        ("from scipy.integrate import simps\nsimps([1])", "simpson"),
        ("from numpy import trapz\ntrapz([1])", "trapezoid"),
    ],
)
def test_a_failing_import_is_reported_once_with_its_fix(code, fix, current_packages):
    (finding,) = Checker(python_history(), current_packages).check(code, ("3.13",)).findings
    assert (finding.line, finding.severity) == (1, "error")
    assert fix in finding.replacement
    assert "AttributeError" not in finding.message
