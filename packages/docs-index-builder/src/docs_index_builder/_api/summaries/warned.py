"""Reads deprecations from the warnings in a body and from the directives in a docstring."""

import ast
import inspect
import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, MutableMapping, Sequence

from docs_index_builder._api.summaries.records import Warned
from docs_index_builder._api.summaries.source import (
    Function,
    dotted,
    last_name,
    parameters,
    statements,
    string,
)
from docs_index_builder._text import GAP

_MAX_MESSAGE = 2000
_WARNS = re.compile(r"(?!\w*(?:maybe|check|_if|suppress|ignore|filter))(?:\w*warn\w*|_*deprecate)")
_CATEGORY = re.compile(r"Deprecat|RemovedIn|MovedIn|Pandas\d")
_DIRECTIVE = re.compile(r"^( *)\.\. deprecated:: *(v?\d\S*)?(.*(?:\n+\1 +.*)*)", re.MULTILINE)
_PARAMETER = re.compile(r" *(?::param (?:[^:]* )?(\w+):|(\w+)(?: ?:| \(|$))")
_NO_SUBJECT = (
    r"$|(?:Please )?[Uu]se\b|(?:It )?[Ww]ill (?:not )?be removed|(?:Deprecated )?[Ii]n favou?r of|Replaced\b"
)
_ABOUT_THE_OBJECT = re.compile(
    rf"{_NO_SUBJECT}|This (?:function|method|class|property|module|attribute) (?:is|was|has|will)"
)
_ABOUT_THE_ARGUMENT = re.compile(
    rf"{_NO_SUBJECT}|Th(?:is|e) (?:parameter|argument|keyword|option) (?:is|was|has|will)"
)


def warned_in_body(
    body: list[ast.stmt], constants: dict[str, str], function: Function | None = None
) -> Iterator[Warned]:
    """The warnings that every run of a body draws, and those that passing one argument draws."""
    texts = ChainMap({}, constants)
    defaults = {each.arg: default for each, default in parameters(function)} if function else {}
    # scikit-learn's and seaborn's way to mark one.
    yield from (
        Warned(name, "")
        for name, default in defaults.items()
        if "deprecated" in (string(default), last_name(default))
    )
    for statement in body:
        if (advice := _advice(statement, texts)) is not None:
            yield Warned("", advice)
        elif function and isinstance(statement, ast.If):
            yield from _warned_for_argument(statement, function, defaults, texts)
        for inner in statements([statement]):
            if isinstance(inner, ast.Return):
                return
            if isinstance(inner, ast.Assign):
                # From here on, a test of the parameter says nothing about what was passed.
                for target in inner.targets:
                    defaults.pop(dotted(target), None)


def warns_of_deprecation(call: ast.Call, message: str) -> bool:
    """Whether a call warns of a deprecation."""
    name = last_name(call.func)
    if not _WARNS.fullmatch(name):
        return False
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    categories = " ".join(map(last_name, arguments))
    if "Pending" in categories or any(keyword.arg == "pending" for keyword in call.keywords):
        return False
    # A helper that is given no words may be deciding by itself whether to warn.
    is_helper = "deprecat" in name and (message.strip(f"{GAP} ") or any(map(string, arguments)))
    return bool(
        is_helper or _CATEGORY.search(categories) or re.search(r"[Dd]eprecated|will be removed", message)
    )


def warned_in_docstring(doc: str, name: str) -> Iterator[Warned]:
    """`.. deprecated:: 1.2`, at the margin for the whole object, or indented under a parameter."""
    if ".. deprecated::" not in doc:
        return
    doc = inspect.cleandoc(doc)
    for found in _DIRECTIVE.finditer(doc):
        indent, since, advice = len(found[1]), (found[2] or "").rstrip(".:,"), " ".join(found[3].split())
        argument = _parameter_above(doc[: found.start()], indent) if indent else ""
        # Many such notes are about one value or one behaviour, so the wording must show what is meant.
        is_named = re.match(
            rf"(?:The )?(?::\w+:)?[`*~'\w.]*\b{argument or name}\b[`*'()]* (?:\w+ )?(?:is|was|has|will) ",
            advice,
        )
        is_meant = is_named or (_ABOUT_THE_ARGUMENT if argument else _ABOUT_THE_OBJECT).match(advice)
        if is_meant and (argument or not indent):
            yield Warned(argument, advice, since, warns=False)


def _parameter_above(before: str, indent: int) -> str:
    for line in reversed(before[-4000:].split("\n")):
        if line.strip() and len(line) - len(line.lstrip()) < indent:
            found = _PARAMETER.match(line)
            return (found[1] or found[2]) if found else ""
    return ""


def _warned_for_argument(
    branch: ast.If,
    function: Function,
    defaults: Mapping[str, ast.expr | None],
    texts: MutableMapping[str, str],
) -> Iterator[Warned]:
    test = branch.test
    keywords = function.args.kwarg.arg if function.args.kwarg else ""
    for holds, body in ((True, branch.body), (False, branch.orelse)):
        if arguments := _passed_arguments(test, holds, defaults, keywords):
            advices = (_advice(statement, texts) for statement in body)
            if (advice := next((each for each in advices if each is not None), None)) is not None:
                yield from (Warned(argument, advice) for argument in arguments)
        elif _is_usual(test, holds, defaults, keywords):
            for inner in body:
                if isinstance(inner, ast.If):
                    yield from _warned_for_argument(inner, function, defaults, texts)


def _passed_arguments(
    test: ast.expr, holds: bool, defaults: Mapping[str, ast.expr | None], keywords: str
) -> list[str]:
    """The arguments of which each alone makes the test come out as `holds`."""
    parts = test.values if isinstance(test, ast.BoolOp) else [test]
    passed = [name for each in parts if (name := _passed_argument(each, holds, defaults, keywords))]
    if not isinstance(test, ast.BoolOp) or isinstance(test.op, ast.Or) == holds:
        return passed
    # if string is None and "text" in kwargs
    others = (
        each
        for each in parts
        if not any(dotted(node) in passed for node in ast.walk(each) if isinstance(node, ast.Name))
    )
    usual = sum(_is_usual(each, holds, defaults, keywords) for each in others)
    return passed if len(passed) == 1 and usual == len(parts) - 1 else []


def _is_usual(test: ast.expr, holds: bool, defaults: Mapping[str, ast.expr | None], keywords: str) -> bool:
    """Whether the test comes out as `holds` when the arguments that it is about are left out."""
    match test:
        case ast.BoolOp(operator, parts):
            combine = any if isinstance(operator, ast.Or) == holds else all
            return combine(_is_usual(each, holds, defaults, keywords) for each in parts)
        case ast.Compare(ast.Name(name), [ast.Is()], [ast.Constant(None)]) if (
            name in defaults and not defaults[name]
        ):
            return holds  # A private helper is handed its caller's default.
    return bool(_passed_argument(test, not holds, defaults, keywords))


def _passed_argument(
    test: ast.expr, holds: bool, defaults: Mapping[str, ast.expr | None], keywords: str
) -> str:
    """The argument that was passed if, and all but only if, the test comes out as `holds`."""
    match test:
        case ast.Compare(ast.Constant(str(name)), [ast.In()], [ast.Name(container)]) if holds:
            return name if container == keywords else ""
        case ast.Compare(ast.Name(name), [operator], [other]) if default := defaults.get(name):
            differs = isinstance(operator, ast.IsNot | ast.NotEq if holds else ast.Is | ast.Eq)
            return name if differs and ast.dump(other) == ast.dump(default) else ""
        case ast.UnaryOp(ast.Not(), operand):
            return _passed_argument(operand, not holds, defaults, keywords)
        case ast.Name(name) if isinstance(default := defaults.get(name), ast.Constant):
            return name if (not default.value if holds else default.value is True) else ""
    return ""


def _advice(statement: ast.stmt, texts: MutableMapping[str, str]) -> str | None:
    """The message, if the statement warns of a deprecation. Strings that it assigns go into `texts`."""
    match statement:
        case ast.Assign([ast.Name(name)], value):
            texts[name] = _text(value, texts)
        case ast.Expr(ast.Call() as call):
            named = {each.arg or "": _text(each.value, texts) for each in call.keywords}
            message = advice_from([_text(each, texts) for each in call.args], named)
            if warns_of_deprecation(call, message):
                # deprecate("old_name", 14, "new_name")
                names = [text for text in map(string, call.args) if re.fullmatch(r"[A-Za-z_][\w.()]*", text)]
                return message or (f"See `{names[-1]}`." if names[1:] else "")
    return None


def advice_from(positional: Sequence[str], named: Mapping[str, str]) -> str:
    """The words among the arguments of a call that deprecates something, whatever the package calls them."""
    texts = [*positional, *(text for key, text in named.items() if key not in ("name", "obj_type"))]
    replacement = next((named[key] for key in named if re.match("alternative|replace|instead|new", key)), "")
    prose = [text for text in texts if " " in text.strip(f"{GAP} ") and text != replacement]
    if replacement.strip(GAP):
        is_sentence = replacement[0].isupper() and " " in replacement
        prose.append(replacement if is_sentence else f"Use {replacement} instead.")
    return " ".join(" ".join(prose).split())


def _text(node: ast.expr, texts: Mapping[str, str]) -> str:
    match node:
        case ast.JoinedStr(parts):
            return "".join(string(part) or GAP for part in parts)
        case ast.BinOp(left, ast.Add(), right):
            return _text(left, texts) + _text(right, texts)
        case ast.BinOp(template, ast.Mod()) | ast.Call(ast.Attribute(template, "format")):
            return re.sub(r"%(?:\(\w+\))?[srd]|\{[\w!]*\}", GAP, _text(template, texts))
        case ast.Call(args=[first, *_]):  # DeprecationWarning("..."), dedent("...")
            return _text(first, texts)
        case ast.Name(name):
            return texts.get(name, GAP)[:_MAX_MESSAGE]
    return string(node) or GAP
