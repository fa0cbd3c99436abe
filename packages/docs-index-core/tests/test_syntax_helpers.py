"""The helpers that the package reader and the checker share."""

import ast

import pytest

from docs_index_core import syntax
from docs_index_core.syntax import UNKNOWN, ConstantFolder


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-1", -1),
        ("('a', *['b'], x)", ["a", "b", UNKNOWN]),
        ("f'a{x}{1}{2:>5}' + y", "a…1……"),
        ("'%s is %5d%%' % ('a', 1)", "a is …%"),
        ("'{} {name} {other} {{}}'.format('a', name='b')", "a b … {}"),
        ("', '.join(['a', x])", "a, …"),
        ("{k: k + '!' for k in 'a b'.split()}", {"a": "a!", "b": "b!"}),
        ("dict({'a': 1}, **x)", {"a": 1, UNKNOWN: UNKNOWN}),
        ("{'a': 1, **x}.get('b')", UNKNOWN),
        ("['a'][-5]", UNKNOWN),
        ("open('file').read()", UNKNOWN),
        ("'aaaaaaaaaa'" + ".replace('a', 'aaaaaaaaaa')" * 20, UNKNOWN),
    ],
)
def test_what_is_spelled_out_is_folded(text: str, value: object) -> None:
    assert ConstantFolder().evaluate(expression(text)) == value


def test_a_template_can_be_filled_in_steps() -> None:
    class Templates(ConstantFolder):
        keeps_open_fields = True

    assert Templates().text(expression("'%(a)s %(b)s' % {'a': 1}")) == "1 %(b)s"


@pytest.mark.parametrize(
    ("text", "dotted", "last"), [("a.b.c", "a.b.c", "c"), ("a.b()[0]", "", "b"), ("1", "", "")]
)
def test_names(text: str, dotted: str, last: str) -> None:
    assert (syntax.dotted(expression(text)), syntax.last_name(expression(text))) == (dotted, last)


def test_statements_come_in_order_and_enter_definitions_only_when_asked() -> None:
    body = ast.parse("if a:\n def f():\n  yield\nelse:\n pass").body
    assert [each.lineno for each in syntax.statements(body)] == [1, 2, 5]
    assert [each.lineno for each in syntax.statements(body, enters_definitions=True)] == [1, 2, 3, 5]
