"""Explains an error that only some Pythons raise, by checking a program that would raise it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from docs_index_core.history import History, Symbol
from python_docs_mcp_server._check import Checker, Finding

from .reading import Misuse, PastedError

TakersOf = Callable[[str], Sequence[str]]
"""Gives functions that may take a keyword, for an error that names only the keyword."""

_USES_OF_A_CLASS = {
    "subscripted class": "{}[int]",
    "subscripted": "def use(value: {}): value[0]",
    "entered": "def use(value: {}):\n with value: pass",
}
_MAX_CANDIDATES = 12


class _Trial(NamedTuple):
    failing: str
    """A program that could give the error."""
    control: str
    """A like one that could not. What is wrong with both, such as a function that is too new, is no cause."""


def explain_python_error(error: PastedError, history: History, takers_of: TakersOf) -> Finding | None:
    """None unless a release is to blame."""
    trials = [trial for misuse in error.misuses for trial in _trials(misuse, history, takers_of)]
    if not trials:
        return None
    checker = Checker(history)

    def errors(source: str) -> list[Finding]:
        findings = checker.check(source, history.versions).findings
        return [replace(each, line=0, column=0) for each in findings if each.severity == "error"]

    causes = (each for trial in trials for each in errors(trial.failing) if each not in errors(trial.control))
    return next(causes, None)


def _trials(misuse: Misuse, history: History, takers_of: TakersOf) -> Iterator[_Trial]:
    if misuse.fault == "encoding":
        yield _Trial(f"''.encode('{misuse.name}')", "")
        return
    names = [misuse.name] if misuse.name else takers_of(misuse.detail)
    meant = (symbol for name in names for symbol in history.candidates(name))
    for symbol in [each for each in meant if each.kind in ("class", "function", "method")][:_MAX_CANDIDATES]:
        imports = _import(history, symbol.name)
        if use := _USES_OF_A_CLASS.get(misuse.fault):
            yield _Trial(imports + use.format(symbol.name), imports + symbol.name)
        for wrong, right in _arguments(misuse, symbol):
            yield _Trial(imports + _call(history, symbol, wrong), imports + _call(history, symbol, right))


def _arguments(misuse: Misuse, symbol: Symbol) -> Iterator[tuple[str, str]]:
    """Arguments that may have the fault, each with like ones that do not."""
    parameters = [each.name for each in symbol.parameters]
    if misuse.fault == "keyword":
        for keyword in [misuse.detail] if misuse.detail else parameters:
            if _was_ever_a_keyword(symbol, keyword):
                yield f"*more, {keyword}=value", "*more"
    elif misuse.fault == "too many":
        stated = int(misuse.detail)
        # Python may count `self`.
        for most in [stated - 1, stated] if stated and "." in misuse.name else [stated]:
            yield "value, " * (most + 1), "value, " * most
    elif misuse.fault == "too few" and misuse.detail in parameters:
        yield "value, " * parameters.index(misuse.detail), "*more"


def _was_ever_a_keyword(symbol: Symbol, keyword: str) -> bool:
    """No release is to blame for a keyword that none has taken."""
    parameter = symbol.parameter(keyword)
    if parameter and parameter.life.removed:
        return True
    return any(symbol.accepts(keyword, version) is not False for version in symbol.life.present)


def _call(history: History, symbol: Symbol, arguments: str) -> str:
    owner, _, name = symbol.name.rpartition(".")
    is_method = symbol.kind == "method" and (class_ := history.symbol(owner)) and class_.kind == "class"
    return f"def use(self: {owner}): self.{name}({arguments})" if is_method else f"{symbol.name}({arguments})"


def _import(history: History, name: str) -> str:
    while name := name.rpartition(".")[0]:
        if (symbol := history.symbol(name)) and symbol.kind == "module":
            return f"import {name}\n"
    return ""
