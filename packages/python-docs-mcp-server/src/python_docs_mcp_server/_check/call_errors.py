"""Explains a pasted error about a call that only some Pythons take, by checking a call of that shape."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from docs_index_core.history import History, Symbol

from .checker import Checker
from .findings import Finding

TakersOf = Callable[[str], Sequence[str]]
"""Gives functions that may take a keyword, for an error that names only the keyword."""

_CALLEE = r"\b(?P<name>\w++(?:\.\w++){0,5})\(\)"
_CLASS = r"'(?P<name>\w++(?:\.\w++){0,5})'"
_KEYWORD_ERRORS = (
    rf"{_CALLEE} got (?:an unexpected keyword argument|some positional-only [a-z ]+:) '(?P<keyword>\w+)",
    rf"'(?P<keyword>\w+)' is an invalid keyword argument for (?:this function|{_CALLEE})",
    rf"{_CALLEE} takes no keyword (?P<keyword>)arguments",
)
_TOO_MANY = rf"{_CALLEE} takes (?:from \d+ to |at most |exactly )?(?P<most>\d\d?) (?:positional )?arguments? "
_TOO_FEW = rf"{_CALLEE} missing (?:\d+ )?required (?:positional )?arguments?:? '(?P<parameter>\w+)'"
_PROTOCOL_ERRORS = {
    rf"type {_CLASS} is not subscriptable": "{name}[int]",
    rf"{_CLASS} object is not subscriptable": "def use(value: {name}): value[0]",
    rf"{_CLASS} object does not support the context manager": "def use(value: {name}):\n with value: pass",
}
_ENCODING_ERROR = r"unknown encoding: (?P<encoding>[\w.-]{1,40})"
_NAMES_A_RELEASE = re.compile(r"\b(in|before|from|since|until) 3\.\d", re.IGNORECASE)
_MAX_CANDIDATES = 12


def explain_call_error(text: str, history: History, takers_of: TakersOf) -> Finding | None:
    """None unless a release is to blame."""
    checker = None
    for failing, working in _programs(text, history, takers_of):
        checker = checker or Checker(history)
        for finding in _errors(checker, failing, history.versions):
            is_dated = _NAMES_A_RELEASE.search(finding.message)
            if is_dated and finding not in _errors(checker, working, history.versions):
                return finding
    return None


def _errors(checker: Checker, source: str, versions: Sequence[str]) -> list[Finding]:
    findings = checker.check(source, tuple(versions)).findings
    return [replace(each, line=0, column=0) for each in findings if each.severity == "error"]


def _programs(text: str, history: History, takers_of: TakersOf) -> Iterator[tuple[str, str]]:
    """Pairs of a program that could give the error, and a like one that could not.

    The second tells the error's own cause from others, such as the function being too new altogether.
    """
    for match in filter(None, (re.search(pattern, text) for pattern in _KEYWORD_ERRORS)):
        for symbol in _symbols(history, [match["name"]] if match["name"] else takers_of(match["keyword"])):
            keywords = [each.name for each in symbol.parameters]
            for keyword in [match["keyword"]] if match["keyword"] else keywords:
                yield _call(history, symbol, f"*more, {keyword}=value"), _call(history, symbol, "*more")
    if match := re.search(_TOO_MANY, text):
        for symbol in _symbols(history, [match["name"]]):
            # Python may count `self`.
            for most in range(max(int(match["most"]) - ("." in match["name"]), 0), int(match["most"]) + 1):
                yield _call(history, symbol, "value, " * (most + 1)), _call(history, symbol, "value, " * most)
    if match := re.search(_TOO_FEW, text):
        for symbol in _symbols(history, [match["name"]]):
            names = [each.name for each in symbol.parameters]
            if match["parameter"] in names:
                given = "value, " * names.index(match["parameter"])
                yield _call(history, symbol, given), _call(history, symbol, "*more")
    for pattern, template in _PROTOCOL_ERRORS.items():
        if match := re.search(pattern, text):
            for symbol in _symbols(history, [match["name"]]):
                imports = _import(history, symbol.name)
                yield imports + template.format(name=symbol.name), imports + symbol.name
    if match := re.search(_ENCODING_ERROR, text):
        yield f"''.encode('{match['encoding']}')", ""


def _symbols(history: History, names: Sequence[str]) -> list[Symbol]:
    meant = (symbol for name in names for symbol in history.candidates(name.removesuffix(".__init__")))
    return [symbol for symbol in meant if symbol.kind in ("class", "function", "method")][:_MAX_CANDIDATES]


def _call(history: History, symbol: Symbol, arguments: str) -> str:
    owner, _, name = symbol.name.rpartition(".")
    is_method = symbol.kind == "method" and (class_ := history.symbol(owner)) and class_.kind == "class"
    call = f"def use(self: {owner}): self.{name}({arguments})" if is_method else f"{symbol.name}({arguments})"
    return _import(history, symbol.name) + call


def _import(history: History, name: str) -> str:
    while name := name.rpartition(".")[0]:
        if (symbol := history.symbol(name)) and symbol.kind == "module":
            return f"import {name}\n"
    return ""
