"""What check_code says of names, through imports, scopes, types and guards.

In check_cases/, a comment marks each line that must get a finding: `# error: SYMBOL`, with the first
word of the symbol. check_projects.toml has the cases of several files, of which `main` is checked.
"""

import marshal
import re
import shutil
import tomllib
import warnings
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docs_index_builder import Environment, InstalledPackages, python_history
from python_docs_mcp_server._check import Checker, listed_names, may_provide, outline_of
from python_docs_mcp_server._pasted_errors import read_error
from python_docs_mcp_server._pasted_errors.packages import explain_package_error

ALL = ("3.10", "3.11", "3.12", "3.13", "3.14", "3.15")

CASES = {
    f"{file.stem}: {name}": code
    for file in sorted(Path(__file__).with_name("check_cases").glob("*.toml"))
    for name, code in tomllib.loads(file.read_text(encoding="utf-8")).items()
}
PROJECTS = tomllib.loads(Path(__file__).with_name("check_projects.toml").read_text(encoding="utf-8"))
SOUND_GUARDS = [
    "sys.version_info >= (3, 12)",
    "sys.version_info[:2] > (3, 11)",
    "(3, 12) <= sys.version_info < (4,)",
    "sys.version_info.major == 3 and sys.version_info.minor >= 12",
    "sys.version_info[1] in (12, 13)",
    "not sys.version_info < (3, 12, 1)",
    "sys.hexversion >= 0x030C0000",
    "a and sys.version_info >= (3, 12)",
    "sys.version_info >= MINIMUM",
    "parse(sys.version) >= parse('3.12')",
    "compat.PY312",
    "(sys.version_info.major, sys.version_info.minor) >= (3, 12)",
    "f'{sys.version_info[1]}' >= '12'",
    "hasattr(itertools, 'batched')",
    "getattr(itertools, 'batched', None) is not None",
    "'batched' in dir(itertools)",
    "TYPE_CHECKING",
]
WEAK_GUARDS = [
    "sys.version_info >= (3, 11)",
    "sys.version_info > (3, 11)",
    "a or sys.version_info >= (3, 12)",
    "sys.platform == 'linux'",
    "hasattr(itertools, 'pairwise')",
    "not TYPE_CHECKING",
    "(sys.version_info[0], sys.version_info[1]) >= (3, 11)",
]


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """An environment in which check_site/ is installed."""
    folder = tmp_path_factory.mktemp("environment")
    site = folder / "lib/python3.13/site-packages"
    shutil.copytree(Path(__file__).with_name("check_site"), site)
    for name, files in {"shop": "shop/**/*.py", "giftshop": "giftshop.py"}.items():
        (info := site / f"{name}-2.1.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: {name}\nVersion: 2.1\n")
        (info / "RECORD").write_text(
            "".join(f"{p.relative_to(site).as_posix()},,\n" for p in site.glob(files))
        )
    with InstalledPackages(Environment(folder)) as installed:
        yield installed


@pytest.fixture(scope="module")
def checker(packages):
    return Checker(python_history(), packages, {"sh": "shop"})


@pytest.mark.parametrize("name", CASES)
def test_findings_are_on_the_marked_lines(checker, name):
    assert_marked(CASES[name], checker.check(CASES[name], ALL, is_snippet=True).findings)


def assert_marked(code, findings):
    expected = [
        (number, *mark.groups())
        for number, line in enumerate(code.split("\n"), 1)
        if (mark := re.search(r"# (error|warning): (\S+)$", line))
    ]
    found = [(each.line, each.severity, each.symbol.split()[0]) for each in findings]
    # Much that comes or goes is deprecated too, so only a case about a warning looks at warnings.
    assert [each for each in found if each[1] == "error" or "# warning" in code] == expected


@pytest.mark.parametrize(
    ("code", "failing", "min_version"),
    [
        ("import os", (), None),
        ("import tomllib", ALL[:1], "3.11"),
        ("import cgi", ALL[3:], None),
        ("import itertools\nitertools.batched(a, 2, strict=True)", ALL[:3], "3.13"),
        ("import sys\nif sys.version_info >= (3, 11): from itertools import batched", ("3.11",), "3.12"),
        ("import sys\nif sys.version_info >= (3, 11): import tomllib", (), None),
        ("frozendict()", ALL[:5], "3.15"),
        ("import json\njson.parse", ALL, None),
    ],
)
def test_each_version_gets_its_own_verdict(checker, code, failing, min_version):
    reports = {version: checker.check(code, (version,), is_snippet=False) for version in ALL}
    errors = {v for v, report in reports.items() if any(f.severity == "error" for f in report.findings)}
    assert errors == set(failing)
    assert {report.min_version for report in reports.values()} == {min_version}


@pytest.mark.parametrize("test", SOUND_GUARDS + WEAK_GUARDS)
def test_a_guard_counts_only_if_it_keeps_the_old_versions_out(checker, test):
    code = f"import sys, itertools\nif {test}:\n  itertools.batched"
    symbols = [finding.symbol for finding in checker.check(code, ALL, is_snippet=False).findings]
    assert symbols == (["itertools.batched"] if test in WEAK_GUARDS else [])


class File(NamedTuple):
    """One of a project's files, which are a text with a line `#: module` above each."""

    project: str
    module: str

    @property
    def sources(self):
        return dict(part.split("\n", 1) for part in self.project.split("#: ")[1:])

    @property
    def outline(self):
        return outline_of(self.sources[self.module])

    def imported(self, module, level):
        name = ".".join(filter(None, [*(self.module.split(".")[:-level] if level else ()), module]))
        return next(
            (File(self.project, each) for each in (f"{name}.__init__", name) if each in self.sources), None
        )

    def files_mentioning(self, word):
        return [
            File(self.project, name)
            for name, text in self.sources.items()
            if may_provide(text.encode(), word)
        ]


def check_main(checker, project):
    main = File(project, "main")
    own = {name.partition(".")[0] for name in main.sources}
    return checker.check(main.sources["main"], ALL, own_modules=own, file=main)


@pytest.mark.parametrize("name", PROJECTS)
def test_the_other_files_of_a_project_count(checker, name):
    project = PROJECTS[name]
    assert_marked(File(project, "main").sources["main"], check_main(checker, project).findings)


def test_a_report_says_what_it_depends_on(checker):
    project = "#: main\nfrom a import C\nC().push()\n#: a\nfrom b import C\n#: b\nfrom shop import Cart as C"
    for _ in "cold", "remembered":
        report = check_main(checker, project)
        assert {each.module for each in report.depends_on} == {"a", "b"}
        assert "push" in report.searched


def test_a_long_chain_of_imports_ends_in_silence(checker):
    chain = "".join(f"#: m{n}\nfrom m{n + 1} import f as g\ndef f(): return g()\n" for n in range(100))
    assert not check_main(checker, f"#: main\nfrom m0 import f\nf().a\n{chain}").findings


def test_an_outline_can_be_stored_and_outlasts_an_edit_to_a_method():
    before, after = (outline_of(f"class A(B):\n def f(self): self.a = {value}") for value in (1, 2))
    assert marshal.loads(marshal.dumps(tuple(before))) == after


def test_a_test_that_cannot_be_worked_out_is_named(checker):
    code = "import sys\nif compat.PY312: a\nif sys.version_info < (3, 11): a\nif os.name == 'nt': a"
    assert checker.check(code, ALL).passed_over == ("compat.PY312",)


def test_a_local_module_hides_the_library(checker):
    assert not checker.check("import cgi\ncgi.mine", ALL, is_snippet=False, own_modules={"cgi"}).findings


def test_unknown_imports_are_named(checker):
    code = """
import os, mine, shop, stranger.tools
from . import sibling
from other import thing
if TYPE_CHECKING: import _typeshed
"""
    report = checker.check(code, ALL, own_modules={"mine"})
    assert (report.findings, report.not_checked) == ((), ("stranger", "other"))


def test_a_stub_only_has_to_parse(checker):
    assert not checker.check(
        "from typing import Self\ndef f() -> A: ...\nclass A: ...", ALL, is_stub=True
    ).findings
    assert checker.check("def f(:", ALL, is_stub=True).findings


def test_a_notebook_may_await_but_not_return(checker):
    code = "await a\nfrom __future__ import annotations\nreturn"
    assert [each.line for each in checker.check(code, ALL, is_notebook=True).findings] == [3]


def test_a_checkpoint_stops_the_check(checker):
    calls = iter(range(3))
    with pytest.raises(StopIteration):
        checker.check("def f():\n" + "  a = 1\n" * 10, ALL, checkpoint=lambda: next(calls))


@pytest.mark.parametrize(
    ("code", "says", "omits"),
    [
        ("from pipes import quote", "pipes.quote: Use shlex.quote", "subprocess"),
        ("import imp\nimp.find_module(a)", "find_spec", "find_loader"),
        ("import pipes", "subprocess", "pipes.quote:"),
    ],
)
def test_advice_is_about_the_members_that_are_used(checker, code, says, omits):
    (finding,) = checker.check(code, ("3.14",)).findings
    assert says in finding.replacement
    assert omits not in finding.replacement


@pytest.mark.parametrize(
    ("code", "advice", "slug"),
    [
        (
            "shop.Basket",
            "shop.Basket does not exist in shop 2.1. Basket was removed in 2.0. Use Cart.",
            "shop",
        ),
        (
            "shop.Cart().iteritems()",
            "shop.Cart.iteritems does not exist in shop 2.1. Did you mean items?",
            "shop.Cart.items",
        ),
        (
            "shop.Cart(owners=1)",
            "shop.Cart() takes no keyword argument owners in shop 2.1. Did you mean owner?",
            "shop.Cart",
        ),
        ("shop.Cart().put(1)", "shop.Cart.put is deprecated in shop 2.1. Use add.", "shop.Cart.put"),
    ],
)
def test_a_finding_names_the_release_the_fix_and_the_entry(checker, packages, code, advice, slug):
    (finding,) = checker.check(f"import shop\n{code}", ALL).findings
    assert (finding.advice, finding.slug) == (advice, slug)
    assert packages.read(finding.slug)


@pytest.mark.parametrize("name", ["unmerge", "not_merge"])
def test_an_opposite_is_not_suggested(checker, name):
    (finding,) = checker.check(f"import shop\nshop.Cart().{name}()", ALL).findings
    assert finding.replacement == "No replacement is known."


def test_an_own_module_hides_a_package(checker):
    assert not checker.check("from shop import Basket", ALL, own_modules={"shop"}).findings


def test_bare_names_of_a_package(checker):
    names = listed_names("sh.Cart.add\nshop.Cart.put\nshop.Table.append\nshop.plugins.a\nstranger.a")
    report, availability = checker.check_names(names, ALL)
    assert list(availability.values()) == [
        "in shop 2.1",
        "in shop 2.1; deprecated",
        "not in shop 2.1",
        "not found in the source of shop 2.1",
        "not in the standard library",
    ]
    assert [(each.line, each.severity) for each in report.findings] == [(2, "warning"), (3, "error")]


@pytest.mark.parametrize(
    ("error", "code"),
    [
        ("AttributeError: module 'shop' has no attribute 'Basket'", "shop.Basket"),
        (
            "ImportError: cannot import name 'Carts' from 'shop' (/a/shop/__init__.py)",
            "from shop import Carts",
        ),
        ("ModuleNotFoundError: No module named 'shop.legacy.tills'", "import shop.legacy.tills"),
        ("'Table' object has no attribute 'append'", "shop.Table().append(1)"),
        ("type object 'Cart' has no attribute 'empty'", "shop.Cart.empty"),
        ("TypeError: Cart.__init__() got an unexpected keyword argument 'name'", "shop.Cart(name=1)"),
        ("checkout() got an unexpected keyword argument ‘tips’", "shop.checkout(1, 2, tips=3)"),
        ("AttributeError: 'Cart' object has no attribute 'add'", None),
        ("AttributeError: 'Mine' object has no attribute 'add'", None),
        ("AttributeError: module 'os' has no attribute 'nothing'", None),
    ],
)
def test_a_pasted_error_gets_the_explanation_of_its_code(checker, packages, error, code):
    explanation = explain_package_error(read_error(error), packages, lambda name: [f"shop.{name}"])
    expected = [each.advice for each in checker.check(f"import shop\n{code}", ALL).findings][-1:]
    assert [each.advice for each in explanation.values()] == expected
    assert bool(explanation) == bool(code)


def test_a_version_test_cannot_make_the_checker_call_anything(checker, tmp_path):
    mark = tmp_path / "mark"
    code = f"""
import sys
split = sys.version_info._asdict.__func__.__globals__['__builtins__']['open']
split({str(mark)!r}, 'w')
"""
    checker.check(code, ALL)
    assert not mark.exists()


_ATOMS = [
    "a",
    "b",
    "self",
    "shop",
    "os",
    "sys.version_info",
    "shop.__version__",
    "shop.Cart",
    "None",
    "'a'",
    "1",
]
_EXPRESSIONS = [
    *(
        "({}).add",
        "({}).path",
        "({})()",
        "({})({})",
        "({})(**{})",
        "({})(*{}, tip={})",
        "({})[{}]",
        "[{}, {}]",
    ),
    *("({}, {})", "({} < {})", "({} and {})", "(not {})", "({} if {} else {})", "[a for a in {} if {}]"),
    *("isinstance({}, {})", "hasattr({}, 'add')", "enumerate({})", "super()", "(await {})", "{{{}: {}}}"),
]
_STATEMENTS = [
    *("a = {}", "a, b = {}", "a: {} = {}", "self.b = {}", "if {}: b = {}", "for a in {}: b = {}"),
    *("with {} as b: {}", "try: a = {}\nexcept ImportError: a = {}", "class b({}):\n def add(self): {}"),
    *("def a(b: {}, **self) -> {}: return {}", "match {}:\n case b(): {}", "assert {}"),
]


def _filled(templates, parts):
    return st.builds(str.format, st.sampled_from(templates), parts, parts, parts)


_expressions = st.recursive(st.sampled_from(_ATOMS), lambda inner: _filled(_EXPRESSIONS, inner), max_leaves=9)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(_filled(_STATEMENTS, _expressions), max_size=6))
def test_any_mix_of_values_gets_findings_inside_the_code(checker, statements):
    code = "\n".join(["import os, shop, sys", *statements])
    assert all(may_provide(code.encode(), word) for word in outline_of(code).provided)
    check_main(checker, f"#: main\nfrom other import a, b\na().add, b().add, a.b\n#: other\n{code}")
    for finding in checker.check(code, ALL, is_snippet=True).findings:
        assert 1 <= finding.line <= code.count("\n") + 1


@pytest.mark.parametrize(
    "code",
    [
        "import typing; typing.List[int], typing.Hashable",
        "import ast; ast.Index",
        "import inspect; inspect.getcallargs(lambda: 0)",
        "import tempfile; tempfile.mktemp()",
        "import zipfile; zipfile.BadZipfile",
        "import fileinput; fileinput.hook_encoded('utf-8')",
        "import shutil, tempfile; shutil.rmtree(tempfile.mkdtemp(), onerror=print)",
    ],
)
def test_what_is_passed_as_style_really_draws_no_warning(checker, code):
    with warnings.catch_warnings(action="error"):
        exec(code, {})
    assert not checker.check(code, ALL).findings
