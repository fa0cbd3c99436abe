"""Syntax of every version, on whichever Python runs the tests."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docs_index_builder import python_history
from docs_index_core._syntax.parse import may_have_new_f_strings
from python_docs_mcp_server._check import Checker, RefusedError

ALL = ("3.10", "3.11", "3.12", "3.13", "3.14", "3.15")

COMPILED = [
    (line[len(ALL) + 1 :].replace("⏎", "\n"), line[: len(ALL)])
    for line in Path(__file__).with_name("syntax_cases.txt").read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
]


@pytest.fixture(scope="module")
def checker():
    return Checker(python_history())


@pytest.fixture(scope="module")
def errors(checker):
    def find(code, targets=ALL, *, is_snippet=False):
        findings = checker.check(code, targets, is_snippet=is_snippet).findings
        return [(each.line, each.column, each.symbol) for each in findings if each.severity == "error"]

    return find


@pytest.mark.parametrize(("code", "accepted"), COMPILED)
def test_each_target_gets_the_verdict_of_its_compiler(errors, code, accepted):
    assert "".join("-" if errors(code, (version,)) else "+" for version in ALL) == accepted


def test_a_template_may_have_many_fields(errors):
    assert errors('t"' + "{a}" * 500 + '"', ("3.14",)) == []


@pytest.mark.parametrize(
    ("code", "is_forward"),
    [
        ("class A:\n def f(self) -> A: ...", True),
        ("def f(a: list[Alias]): ...\nAlias = int", True),
        ("def f():\n class A:\n  b: A", True),
        ("class A:\n def f(self) -> 'A': ...", False),
        ("def f():\n a: A\nclass A: ...", False),
        ("class A:\n date: date = None", False),
        ("def f(a: int): ...\nint = str", False),
    ],
)
def test_annotations_are_evaluated_before_3_14(errors, code, is_forward):
    assert bool(errors(code, ("3.13",))) == is_forward
    assert not errors(code, ("3.14",))


def test_a_type_parameter_is_no_forward_reference(errors):
    assert not errors("def f[T](a: T): ...\nT = 1", ("3.12",))


@pytest.mark.parametrize(
    ("code", "fix"),
    [
        ("try: pass\nexcept ValueError, e: print(e)", "except ValueError as e"),
        ("try: pass\nexcept (KeyError, ValueError), error: pass", "except (KeyError, ValueError) as error"),
        ("e = 1\ntry: pass\nexcept ValueError, e: print(e)", "except ValueError as e"),
        ("print 'a', b", "print(...)"),
        ("import sys\nprint >>sys.stderr, 'a'", "file=file"),
        ("if a: exec code in names", "exec(code, namespace)"),
        ("raise ValueError, 'why'", "raise Error(message)"),
        ("def f(a, (b, c)): pass", "unpack it"),
        ("a <> b", "!="),
        ("a = `b`", "repr(x)"),
        ("mode = 0755", "0o777"),
        ("big = 10L", "Leave out the L"),
        ("ur'a'", 'r"..."'),
    ],
)
@pytest.mark.parametrize("version", ["3.13", "3.14"])
def test_python_2_gets_its_real_fix(checker, code, fix, version):
    (finding,) = checker.check(code, (version,)).findings
    assert finding.severity == "error"
    assert "Python 2" in finding.advice
    assert fix in finding.replacement


@pytest.mark.parametrize(
    "code",
    [
        "from socket import error\ntry: pass\nexcept ValueError, error: pass",
        "from mine import failure\ntry: pass\nexcept ValueError, failure: pass",
        "import sys\nif sys.version_info < (3,): print >>sys.stderr, 'a'",
    ],
)
def test_what_only_looks_like_python_2_passes(errors, code):
    assert errors(code, ("3.14",)) == []


def test_an_invalid_escape_draws_a_warning_from_3_12(checker):
    code = "a = 1\nb = '''\n \\d'''"
    assert not checker.check(code, ("3.11",)).findings
    (finding,) = checker.check(code, ("3.12",)).findings
    assert (finding.line, finding.column, finding.severity) == (3, 2, "warning")


@pytest.mark.parametrize("code", ["nonlocal a\na = 1", "  a = [(b := c) for c in await d]\n  return a"])
def test_a_snippet_is_not_blamed_for_its_missing_surroundings(errors, code):
    assert errors(code, is_snippet=True) == []


@pytest.mark.parametrize(
    "code",
    [
        "é = t'ü{json.parse!r:>{w}}'",
        'é = f"ü{a["b"]:{json.parse}}"',
        "type É[T] = json.parse",
        "def é[T](a=json.parse): pass",
        "lazy import os; é = {**a for a in json.parse}",
        "é = '😀'; json.parse",
    ],
)
def test_names_keep_their_position_in_newer_syntax(errors, code):
    assert errors(f"import json\n{code}", ("3.15",)) == [(2, code.index("json.parse") + 1, "json.parse")]


def test_a_template_is_no_string(errors):
    assert errors("t'a'.strings\nt'a'.upper", ("3.14",)) == [(2, 1, "string.templatelib.Template.upper")]


def test_no_guard_covers_syntax(errors):
    code = "import sys\nif sys.version_info >= (3, 12):\n  type X = int"
    assert errors(code) == [(3, 3, "type statement")]


@pytest.mark.parametrize(
    ("code", "line", "column"),
    [
        ("x = (1,\n", 1, 5),
        ("def f():\nreturn", 2, 1),
        ("é = 'é' + $", 1, 11),
        ("type X = int\nlazy import a\ny = 1 1 1 +", 3, 7),
        ("try: pass\nexcept A, B as e: pass", 2, 8),
        ("def f[T: ](): pass", 1, 7),
        ("x = 1\ny = '\0'", 2, 6),
        ("x = '\ud800'", 1, 6),
        ("  x = 1", 1, 2),
        ("return 1", 1, 1),
        ("def f(): await x", 1, 10),
        ("def f(): [x async for x in y]", 1, 10),
        ("for a in b:\n class A: break", 2, 11),
        ("def f(a, a): pass", 1, 10),
        ("f(a=1, a=2)", 1, 8),
        ("def f(): from a import *", 1, 24),
        ("def f(): lazy import a", 1, 10),
    ],
)
def test_a_syntax_error_has_its_position(errors, code, line, column):
    assert errors(code, ("3.15",)) == [(line, column, "SyntaxError")]


@pytest.mark.parametrize(
    "code", ['t"a" "b"', 't"{a!z}"', 't"a}"', 't"{}"', 'b"a" f"{a["x"]}"', "[**a for a in b]"]
)
def test_malformed_newer_syntax_is_a_syntax_error(errors, code):
    assert [symbol for *_, symbol in errors(code, ("3.15",))] == ["SyntaxError"]


@pytest.mark.parametrize(
    ("code", "line", "column"),
    [
        ("    import tomllib\n    return await f()", 1, 12),
        ("# why\n\timport tomllib\n\tx = '''\na'''", 2, 9),
        ("        x = 1\n    import tomllib\ny = 2", 2, 12),
        ("```python\nimport tomllib\n```", 2, 8),
        ("Run:\n```sh\npip install a b\n```\nThen:\n  ~~~py\n  import tomllib\n  ~~~\nDone.", 7, 10),
        ("```\r\nx = 1\r\nimport tomllib", 3, 8),
        (">>> if a:\n...     import tomllib\nsome output", 2, 16),
        ('"""Use:\n```\nnot code\n```\n"""\nimport tomllib', 6, 8),
        ("\ufeffx = 1\rimport tomllib", 2, 8),
    ],
)
def test_a_snippet_is_read_as_pasted(errors, code, line, column):
    assert errors(code, is_snippet=True) == [(line, column, "tomllib")]


@pytest.mark.parametrize(
    "code",
    [
        "(" * 300 + ")" * 300,
        "-" * 300 + "1",
        "a" + ".b" * 100_000,
        "1+" * 100_000 + "1",
        "lambda:" * 10_000 + "1",
        'f"{' * 300 + "1" + '}"' * 300,
        "".join(" " * depth + "if a:\n" for depth in range(150)),
    ],
    ids=["brackets", "signs", "attributes", "sum", "lambdas", "f-strings", "blocks"],
)
def test_deep_code_is_refused(errors, code):
    with pytest.raises(RefusedError, match="nests"):
        errors(code)


@pytest.mark.parametrize(
    "code", ["x = " + "1 + " * 900 + "1", "if a: pass\n" + "elif a: pass\n" * 900], ids=len
)
def test_long_chains_are_not_deep(errors, code):
    assert errors(code) == []


_PIECES = [
    *"()[]{}:;,=*!$?#\\\"'\n\t é",
    *('f"', 't"', '"""', "```\n", ">>> ", "\n  ", "x", "1", "os.x", "import os\n", "sys.version_info"),
    *(f"{word} " for word in ("type", "lazy", "def", "class", "for", "in", "if", "except", "case", "from")),
]


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=14).map("".join), st.booleans())
def test_any_text_gets_findings_inside_it(errors, code, is_snippet):
    for line, column, _ in errors(code, is_snippet=is_snippet):
        assert 1 <= line <= code.count("\n") + 1
        assert column >= 1


@pytest.mark.parametrize(
    ("source", "is_suspect"),
    [
        ('f"{a!r} and {b!s:>4} or {{c}}"', False),
        ('f"{a!r} and {b["key"]}"', True),
        ('f"{a!r }"', True),
    ],
)
def test_ordinary_f_strings_skip_the_slow_tokenizer(source, is_suspect):
    assert may_have_new_f_strings(source) == is_suspect
