"""Syntax of every version, on whichever Python runs the tests. Each expectation holds on the real ones."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docs_index_core import Index
from docs_index_core._syntax.strings import may_have_new_f_strings
from python_docs_mcp_server._check import Checker, RefusedError

ALL = ("3.10", "3.11", "3.12", "3.13", "3.14", "3.15")

FIRST_VERSIONS = {
    "3.10": [
        "x[(*a,)]",
        "type = 1; type[a] = 2; lazy = 3; type(x)",
        "f\"{a['x']} {'#'} {b!r:>{w}} {{ }} \\n {c!=d} {e:#x}\"",
        'f"""{a["x"]}"""',
        "match x:\n case 1+2j if +y: pass",
        "f(*a, [b for b in c])",
        "async def f(): [(await y, [x async for x in y]) for y in z]",
        "def f(): (await x for x in y)",
        "'\\d'",
        "class A:\n def f(self) -> 'A': ...",
    ],
    "3.11": [
        "try: pass\nexcept* A: pass",
        "x[*a]",
        "def f(*a: *Ts): pass",
        "async def f(): [[x async for x in y] for y in z]",
        "async def f(): [[await x for x in y] for y in z]",
    ],
    "3.12": [
        "type X = int",
        "if a: type X[\n T\n] = list[T]; b = 1",
        "class A[T: int](B): pass\nclass C[T]: pass",
        "async def f[T, *Ts, **P] (x): pass",
        'f"{a["x"]}"',
        'x = "a" f"{d["k"]:>{w}} {e=!r}" "z"',
        'f"{f"{f"{1}"}"}"',
        "f\"{'\\n'.join(a)}\"",
        'f"""{a # why\n}"""',
        'f"{a\n}"',
        'f"{a!r }"',
        'f"{a:{b:{c}}}"',
    ],
    "3.13": ["def f[\n T: int, # why\n *Ts = *tuple[int],\n](x): pass", "type X[T = int] = T"],
    "3.14": [
        't""',
        'def f(): t"{yield}{yield a, b!r}{yield from c}"',
        'x = (t"a{b!r:{c}}"\n     Rt"{d[1:2]} {e == 1} {f(g=1)}")',
        't"' + "{a}" * 500 + '"',
        "try: pass\nexcept A, B: pass",
        "try: pass\nexcept* A,: pass",
        "class A:\n def f(self) -> A: ...",
    ],
    "3.15": [
        "lazy import json",
        "lazy from os import path",
        "[*a for a in b], {**a for a in b}, f(*a for a in b)",
        "match x:\n case {+1: [+2]}: pass",
    ],
}


@pytest.fixture(scope="module")
def errors(built_index):
    with Index.open(built_index) as index:
        checker = Checker(index.history)

        def find(code, targets=ALL, *, is_snippet=False):
            findings = checker.check(code, targets, is_snippet=is_snippet).findings
            return [(each.line, each.column, each.symbol) for each in findings if each.severity == "error"]

        yield find


@pytest.mark.parametrize(
    ("first", "code"), [(first, code) for first, codes in FIRST_VERSIONS.items() for code in codes]
)
def test_syntax_fails_before_its_first_version(errors, first, code):
    assert tuple(version for version in ALL if not errors(code, (version,))) == ALL[ALL.index(first) :]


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
