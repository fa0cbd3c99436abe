"""Strings, and the small languages in them: regular expressions, SQL and formats."""

import ast
import re
import string

from ..code import Code
from .calls import argument, keyword, positionals
from .registry import Nodes, step, test
from .values import is_a, names

_PERCENT_FIELD = re.compile(r"%(?:\(\w+\))?[-#0 +]*\d*(?:\.\d+)?[a-z]")
_REGEX_PLAIN_PART = re.compile(r"\\[^A-Za-z]|\[\^?\]?(?:\\.|[^\\\]])*+\]|\(\?#[^)]*\)|(\\.)", re.DOTALL)
_REGEX_COMMENT = re.compile(r"#.*|\s+")
_VERBOSE_FLAG = re.compile(r"\(\?[aiLmsu]*x")
_SQL_PLAIN_PART = re.compile(r"""'[^']*'|"[^"]*"|--.*|/\*(?s:.*?)\*/""")


@test
def matches(code: Code, node: ast.AST, pattern: str) -> bool:
    """It is a string in which the pattern is found. `…` stands for each unknown part."""
    text = code.string(node)
    return text is not None and bool(re.search(pattern, text))


@test
def regex(code: Code, node: ast.AST, pattern: str) -> bool:
    """The pattern is found in the call's regular expression, outside sets, escaped signs and comments."""
    for given in argument(code, node, 0, "pattern"):
        if (text := code.string(given)) is None:
            continue
        plain = _REGEX_PLAIN_PART.sub(lambda part: part[1] or ("" if part[0][0] == "(" else "c"), text)
        options = [*positionals(code, node)[1:], *keyword(code, node, "flags")]
        flags = (part for option in options for part in code.descendants(code.origin(option)))
        if _VERBOSE_FLAG.search(plain) or any(names(code, flag, "re.X", "re.VERBOSE") for flag in flags):
            plain = _REGEX_COMMENT.sub("", plain)
        return bool(re.search(pattern, plain, re.DOTALL))
    return False


@test
def sql(code: Code, node: ast.AST, pattern: str) -> bool:
    """The pattern is found in the call's SQL, outside its quotes and comments."""
    texts = (code.string(given) for given in argument(code, node, 0))
    return any(re.search(pattern, _SQL_PLAIN_PART.sub(" ", text)) for text in texts if text)


@step
def formatted(code: Code, node: ast.AST, pattern: str) -> Nodes:
    """The values that an f-string's field, format() or str.format() formats by a spec with this pattern."""
    fields: list[tuple[ast.AST, str | None]] = []
    match node:
        case ast.FormattedValue(value, -1, spec):
            fields = [(value, code.string(spec) if spec else "")]
        case ast.Call(function, [value, *specs]) if names(code, function, "format"):
            fields = [(value, code.string(specs[0]) if specs else "")]
        case ast.Call(ast.Attribute(template, "format")):
            fields = _fields(code, template, node)
        case _:
            pass
    return [value for value, spec in fields if spec is not None and re.search(pattern, spec)]


def _fields(code: Code, template: ast.AST, call: ast.Call) -> list[tuple[ast.AST, str | None]]:
    try:
        parts = list(string.Formatter().parse(code.string(template) or ""))
    except ValueError:
        return []
    fields: list[tuple[ast.AST, str | None]] = []
    for place, (_, name, spec, conversion) in enumerate(part for part in parts if part[1] is not None):
        name = name or str(place)
        given = argument(code, call, int(name)) if name.isdecimal() else keyword(code, call, name)
        if not conversion:
            fields.append((given[0] if given else call, spec))
    return fields


@step
def converted_to_str(code: Code, node: ast.AST) -> Nodes:
    """The values that str(), print(), `%s` or `!s` is applied to."""
    match node:
        case ast.FormattedValue(value, conversion) if conversion == ord("s"):
            return [value]
        case ast.BinOp(template, ast.Mod(), given) if is_a(code, template, "str"):
            kinds = [each[-1] for each in _PERCENT_FIELD.findall(code.string(template) or "")]
            values = given.elts if isinstance(given, ast.Tuple) else [given]
            return [value for value, kind in zip(values, kinds, strict=False) if kind == "s"]
        case ast.Call(function, given) if names(code, function, "str", "print"):
            return given
        case _:
            return ()
