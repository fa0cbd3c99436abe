"""Reads deprecations from the warnings in a body and from the directives in a docstring."""

import ast
import inspect
import re
from collections.abc import Iterator, Mapping, Sequence

from docs_index_builder._api.summaries.argument_tests import ArgumentTests
from docs_index_builder._api.summaries.records import Warned
from docs_index_core.syntax import (
    GAP,
    UNKNOWN,
    Constant,
    ConstantFolder,
    Function,
    last_name,
    statements,
    string,
)

OWN_CLASS = "__class__"
"""Among a module's constants, the name of the class that is being read."""
IMPORTED_TEXT = re.compile(r"<text of ([\w.:]+)>")
"""Stands in a message for a constant of another module, which a summary cannot see."""
REMOVAL = re.compile(r"(?:is|was|been|are) (?:removed|renamed)|no longer (?:supported|accept)")

_MAX_MESSAGE = 2000
_WARNS = re.compile(r"(?!\w*(?:maybe|check|_if|suppress|ignore|filter))(?:\w*warn\w*|_*deprecate)")
_CATEGORY = re.compile(r"Deprecat|RemovedIn|MovedIn|Pandas\d")
_OWN_NAME = re.compile(r"(?:type\(self\)|self\.__class__|cls)\.__(?:qual)?name__")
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


class _Messages(ConstantFolder):
    """Folds the words of warnings. `constants` are the strings that the module has assigned."""

    def __init__(self, constants: Mapping[str, str]) -> None:
        super().__init__()
        self._constants = constants

    def fold(self, node: ast.expr) -> Constant:
        if isinstance(node, ast.Name) and node.id not in self.variables:
            return self._constants.get(node.id, GAP)[:_MAX_MESSAGE]
        if (
            isinstance(node, ast.Attribute)
            and "name__" in node.attr
            and _OWN_NAME.fullmatch(ast.unparse(node))
        ):
            return self._constants.get(OWN_CLASS, GAP)
        value = super().fold(node)
        if value is UNKNOWN and isinstance(node, ast.Call) and node.args:  # DeprecationWarning("...")
            return self.evaluate(node.args[0])
        return value


def imported_text(path: str) -> str:
    return f"<text of {path}>"


def warned_in_body(
    body: list[ast.stmt], constants: Mapping[str, str], function: Function | None = None
) -> Iterator[Warned]:
    """The warnings that every run of a body draws, and those that passing or omitting one argument draws."""
    texts = _Messages(constants)
    arguments = ArgumentTests(function)
    for name, default in arguments.defaults.items():
        if "deprecated" in (string(default), last_name(default)):  # scikit-learn's and seaborn's mark
            yield Warned(name, "")
    for statement in body:
        if (advice := _advice(statement, texts)) is not None:
            yield Warned("", advice)
        elif isinstance(statement, ast.If):
            yield from _warned_for_argument(statement, arguments, texts)
            yield from _warned_for_omission(statement, arguments, texts)
        for inner in statements([statement]):
            if isinstance(inner, ast.Return):
                return
            if isinstance(inner, ast.Assign):
                arguments.note(inner)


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
        is_helper
        or _CATEGORY.search(categories)
        or re.search(r"[Dd]eprecated|deprecations?:|will be removed|default value .* will change", message)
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


def _warned_for_argument(branch: ast.If, arguments: ArgumentTests, texts: _Messages) -> Iterator[Warned]:
    for outcome, body in ((True, branch.body), (False, branch.orelse)):
        if names := arguments.causes(branch.test, outcome):
            if (advice := _first_advice(body, texts)) is not None:
                yield from (Warned(name, advice) for name in names)
            elif REMOVAL.search(refusal := _refusal(body, texts)):
                refused = (name for name in names if name in refusal and arguments.is_extra_keyword(name))
                yield from (Warned(name, refusal, is_removed=True) for name in refused)
        elif arguments.is_usual(branch.test, outcome):
            for inner in body:
                if isinstance(inner, ast.If):
                    yield from _warned_for_argument(inner, arguments, texts)


def _warned_for_omission(branch: ast.If, arguments: ArgumentTests, texts: _Messages) -> Iterator[Warned]:
    """`if bins == "warn": warn(...)`, where that is the default."""
    names = arguments.causes(branch.test, False) if isinstance(branch.test, ast.Compare) else []
    if names and (advice := _first_advice(branch.body, texts)):
        yield Warned(names[0], advice, is_omitted=True)


def _first_advice(body: list[ast.stmt], texts: _Messages) -> str | None:
    advices = (_advice(statement, texts) for statement in body)
    return next((each for each in advices if each is not None), None)


def _refusal(body: list[ast.stmt], texts: _Messages) -> str:
    """The message of the error that a block does nothing but raise."""
    last = body[-1] if body and all(isinstance(each, ast.Assign) for each in body[:-1]) else None
    return " ".join(texts.text(last.exc).split()) if isinstance(last, ast.Raise) and last.exc else ""


def _advice(statement: ast.stmt, texts: _Messages) -> str | None:
    """The message, if the statement warns of a deprecation. Strings that it assigns go into `texts`."""
    match statement:
        case ast.Assign([ast.Name(name)], value):
            texts.variables[name] = texts.text(value)[:_MAX_MESSAGE]
        case ast.Expr(ast.Call() as call) if _WARNS.fullmatch(last_name(call.func)):
            named = {each.arg or "": texts.text(each.value) for each in call.keywords}
            message = advice_from(list(map(texts.text, call.args)), named)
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
    # Beside words of its own, an imported constant is more likely a version or a stack level.
    prose = [text for text in prose if not IMPORTED_TEXT.fullmatch(text)] or prose[:1]
    if replacement.strip(GAP):
        is_sentence = replacement[0].isupper() and " " in replacement
        prose.append(replacement if is_sentence else f"Use {replacement} instead.")
    return " ".join(" ".join(prose).split())
