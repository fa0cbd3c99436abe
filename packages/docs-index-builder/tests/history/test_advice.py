"""Holds the advice to the table, and so to the interpreters that it came from."""

import re

import pytest
import typing_extensions

from docs_index_builder import python_backports, python_history
from docs_index_builder._providers.cpython.advice import Advice
from docs_index_builder._providers.cpython.standard_library import StandardLibrary
from docs_index_core import Version

HISTORY = python_history()
DOTTED = re.compile(r"(?<![\w./])([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+)(?:\(([^()]*)\))?(?: \((3\.\d+)\+\))?")
# Variables in the advice that are spelled as standard names are.
VARIABLES = ("spec.", "context.", "process.", "path.", "name.", "value.", "self.")


def subject_of(key):
    name, _, parameter = key.removeprefix("builtins.").removesuffix(")").partition("(")
    symbol = HISTORY.symbol(name)
    return symbol and (symbol.parameter(parameter) if parameter else symbol)


def faults(text, versions):
    """What the advice names that one of `versions` lacks."""
    for name, arguments, since in DOTTED.findall(text):
        top, _, rest = name.partition(".")
        if top == "typing_extensions" and not hasattr(typing_extensions, rest):
            yield name
        if HISTORY.symbol(top) and not name.startswith(VARIABLES):
            symbol = HISTORY.symbol(name)
            for version in (each for each in versions if not since or Version(each).includes(since)):
                if symbol is None or symbol.exists(version) is False:
                    yield f"{name} on {version}"
                elif any(symbol.accepts(word, version) is False for word in re.findall(r"(\w+)=", arguments)):
                    yield f"{name}({arguments}) on {version}"


def named(file):
    advice = Advice(file)
    return {key: advice.text(key) for key in advice.lines if "*" not in key}


@pytest.mark.parametrize("file", ["outdated.tsv", "long_gone.tsv"])
def test_a_replacement_exists_on_every_version(file):
    found = {key: list(faults(text, HISTORY.versions)) for key, text in named(file).items()}
    assert {key: missing for key, missing in found.items() if missing} == {}


def test_a_fallback_exists_on_the_versions_that_need_it():
    found = {
        key: list(faults(text, subject_of(key).life.absent)) for key, text in named("too_new.tsv").items()
    }
    assert {key: missing for key, missing in found.items() if missing} == {}


@pytest.mark.parametrize("file", ["outdated.tsv", "too_new.tsv", "long_gone.tsv"])
def test_each_line_reaches_its_names(file):
    def given(subject):
        return subject.fallback if file == "too_new.tsv" else subject.replacement and subject.replacement.text

    subjects = {key: (subject_of(key), text) for key, text in named(file).items()}
    assert [key for key, (subject, text) in subjects.items() if not subject or given(subject) != text] == []


def test_no_version_has_a_name_that_is_long_gone():
    assert [key for key in named("long_gone.tsv") if subject_of(key).life.present] == []


def test_every_documented_name_that_is_deprecated_or_removed_has_advice():
    rows = (row for row in StandardLibrary().names if row.name in row.documented_as)
    outdated = (
        row.name for row in rows if row.life.removed or (row.life.deprecated and not row.life.undeprecated)
    )
    assert [
        name for name in outdated if not HISTORY.symbol(name).replacement and not name.startswith("test.")
    ] == []


def test_every_documented_name_that_is_new_has_a_fallback():
    rows = (row for row in StandardLibrary().names if row.name in row.documented_as)
    new = (row.name for row in rows if row.life.present and HISTORY.versions[0] in row.life.absent)
    assert [name for name in new if not HISTORY.symbol(name).fallback and not name.startswith("test.")] == []


@pytest.mark.parametrize(
    ("name", "version", "words"),
    [
        ("pipes.quote", "3.13", "shlex.quote"),
        ("imp.find_module", "3.14", "importlib.util.find_spec"),
        ("telnetlib.Telnet.read_until", "3.13", "standard-telnetlib"),
        ("asyncio.events.get_event_loop_policy", "3.14", "asyncio.run"),
        ("urllib2.urlopen", "3.10", "urllib.request.urlopen"),
        ("xrange", "3.14", "range()"),
        ("tomllib.loads", "3.10", "tomli"),
        ("pathlib.PosixPath.walk", "3.11", "os.walk"),
        ("asyncio.taskgroups.TaskGroup", "3.10", "asyncio.gather"),
        ("os.CLONE_VM", "3.11", "constant"),
    ],
)
def test_advice_reaches_members_and_other_names(name, version, words):
    assert words in HISTORY.symbol(name).advice(version).text


def test_a_backport_provides_only_modules_that_some_version_lacks():
    modules = set().union(*python_backports().values())
    assert {"imghdr", "cgi", "audioop", "distutils"} <= modules
    assert [name for name in modules if not HISTORY.symbol(name).life.absent] == []
