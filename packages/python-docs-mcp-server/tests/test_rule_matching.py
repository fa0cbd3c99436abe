"""A rule matches its kind of program in the usual spellings, and not only its own example."""

import pytest

from docs_index_builder import python_history
from python_docs_mcp_server._check import Checker
from python_docs_mcp_server._check.rules.rule import includes

IMPORTS = "import asyncio, datetime, enum, random, re, sqlite3, sys, http.cookies\n"
COLOR = "class Color(str, enum.Enum):\n    RED = 'red'\n"
COOKIES = "def add(name):\n    jar = http.cookies.SimpleCookie()\n"

MODES = "MODES = {'text': 'rU', 'binary': 'rb'}\n"
READER = """class Reader:
    def __init__(self, mode):
        self.mode = mode
    def read(self):
        return open(path, self.mode)
"""


@pytest.fixture(scope="module")
def check():
    checker = Checker(python_history())
    return lambda code, *targets: checker.check(IMPORTS + code, targets)


def severities(report):
    return [finding.severity for finding in report.findings]


@pytest.mark.parametrize(
    "code",
    [
        "from random import sample as pick\npick({1, 2}, 1)",
        "random.sample(k=1, population={1, 2})",
        "random.Random(1).sample(frozenset([1]), 1)",
        "SEEN = set()\ndef pick():\n    return random.sample(SEEN, 1)",
        "def pick(seen: set[int]):\n    return random.sample(seen, 1)",
        "MODE = 'r' + 'U'\nopen(path, mode=MODE)",
        "OPTIONS = {'mode': 'rU'}\nopen(path, **OPTIONS)",
        "re.compile(rf'\\b(?i){word}')",
        "re.compile('|'.join(['yes', '(?i)no']))",
        "async def work():\n    jobs = []\n    jobs.append(work())\n    await asyncio.wait(jobs)",
        "sqlite3.connect(path).cursor().executemany('insert into t values (:a)', [(1,)])",
        "asyncio.get_event_loop()",
    ],
)
def test_code_that_surely_fails_is_an_error(check, code):
    assert severities(check(code, "3.14")) == ["error"]


@pytest.mark.parametrize(
    "code",
    [
        "def pick(pool):\n    return random.sample(pool, 1)\npick({1, 2})",
        "def read(path, mode='rU'):\n    return open(path, mode)\nread('a')",
        "[re.compile(each) for each in ('a', '^(?i)b')]",
        "def read(path, mode='rU'):\n    return open(path, mode)",
        "def read(path, mode=None):\n    return open(path, mode or 'rU')",
        "def read(mode):\n    return open(path, mode)\ndef load(mode):\n    read(mode)\nload('rU')",
        MODES + "def read(kind):\n    mode = MODES[kind]\n    return open(path, mode)",
        MODES + "open(path, MODES.get('text'))",
        READER + "Reader('rU')",
        "random.randrange(size / 2)",
        "def main():\n    asyncio.get_event_loop().run_forever()",
        "try:\n    random.sample({1}, 1)\nexcept Exception:\n    pass",
        "random.sample({1}, 1)  # type: ignore",
        "from importlib import metadata\n"
        "def test(mocker):\n    found = metadata.entry_points(group='a')\n    found[0]",
        COLOR + "for color in Color:\n    print(f'/{color}')",
        COLOR + "def link(color):\n    return '/{}'.format(color)\nlink(Color.RED)",
    ],
)
def test_code_that_may_go_wrong_is_a_warning(check, code):
    assert severities(check(code, "3.14")) == ["warning"]


@pytest.mark.parametrize(
    "code",
    [
        "random.sample(pool, 1)",
        MODES + "open(path, MODES['binary'])",
        READER + "Reader('r')",
        "def read(mode='rU'):\n    if mode != 'rU':\n        open(path, mode)",
        "def sample(pool, size): ...\nsample({1}, 1)",
        "def pick(pool):\n    pool = sorted(pool)\n    return random.sample(pool, 1)\npick({1})",
        "if sys.version_info < (3, 11):\n    random.sample({1}, 1)",
        "try:\n    asyncio.get_event_loop()\nexcept RuntimeError:\n    pass",
        "async def main():\n    asyncio.get_event_loop()",
        r"re.compile(r'(?i)(?s)a\(?i\)[(?i)]\++[*+]+\\z')",
        "re.compile('''\n  (?i) a  # or (?s) b\n''', re.VERBOSE)",
        "sqlite3.connect(path).execute(\"select ':a', ?\", (1,))",
        "datetime.datetime.strptime(text, f'%m/%d {year}')",
        "from unittest import mock\nmock.Mock().mock_calls[0].called_with(1)",
        "from unittest import mock\n@mock.patch('random.sample')\ndef test(fake):\n    random.sample({1}, 1)",
        "def test(monkeypatch):\n    monkeypatch.setattr(random, 'sample', max)\n    random.sample({1}, 1)",
        "Base = make()\nclass Color(Base, str, enum.Enum):\n    RED = 'red'\nf'{Color.RED}'",
        COLOR + "f'{Color.RED.value} {Color.RED!r}'",
        COOKIES + "    if sys.version_info < (3, 14):\n        return\n    jar[name]['partitioned'] = True",
    ],
)
def test_code_that_runs_draws_nothing(check, code):
    assert severities(check(code, "3.10", "3.11", "3.12", "3.13", "3.14", "3.15")) == []


def test_a_finding_gives_the_release_the_error_and_the_fix(check):
    (finding,) = check("random.sample({1}, 1)", "3.10", "3.11", "3.12").findings
    assert finding.advice == (
        "From 3.11, random.sample() takes a sequence, not a set or a dict's keys; "
        "fails on 3.11-3.12 with TypeError. Pass `sorted(x)` or `list(x)`."
    )


def test_a_finding_about_a_later_use_stands_there(check):
    (finding,) = check(COOKIES + "    jar[name]['partitioned'] = True", "3.13").findings
    assert finding.line == 4


def test_new_behaviour_raises_the_oldest_version_that_code_needs(check):
    assert check(r"re.compile(r'end\z')", "3.12").min_version == "3.14"


def test_a_result_that_is_wrong_on_neither_side_matters_only_across_the_change(check):
    code = "print(sum([0.1, 0.2]))"
    assert [severities(check(code, *each)) for each in (["3.11"], ["3.12"], ["3.11", "3.12"])] == [
        [],
        [],
        ["warning"],
    ]


@pytest.mark.parametrize(
    ("versions", "inside", "outside"),
    [
        ("3.12", "3.12.4", "3.13"),
        ("3.10-3.12", "3.12", "3.9"),
        ("2.0+", "10.1", "1.26.4"),
        ("2.2-2.3", "2.3.3", "3.0"),
    ],
)
def test_ranges(versions, inside, outside):
    assert includes(versions, inside)
    assert not includes(versions, outside)


def test_a_member_counts_only_in_a_file_with_the_rule_s_words():
    code = "import datetime\nconnection.execute(statement, {'day': datetime.date.today()})"
    assert Checker(python_history()).check(code, ("3.13",)).findings == ()


def test_a_deprecation_that_the_table_knows_too_is_reported_once(check):
    assert severities(check("import pathlib\npathlib.PurePosixPath('/a').as_uri()", "3.14")) == ["warning"]


def test_only_what_a_constructor_gives_to_self_is_its_attribute(check):
    assert check(READER + "Reader('rU')", "3.13").findings
    assert not check(READER.replace("self.mode =", "other.mode =") + "Reader('rU')", "3.13").findings
