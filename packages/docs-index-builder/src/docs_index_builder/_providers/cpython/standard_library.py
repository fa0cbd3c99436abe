"""The standard library's names and our advice on them, from the files that ship here. It needs no docs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from docs_index_builder._providers.cpython.advice import Advice
from docs_index_builder._providers.cpython.table import Table
from docs_index_core import Index, Version
from docs_index_core.history import History, HistorySettings, Lifespan, Member, Parameter, Replacement, Symbol

_DATA = Path(__file__).parent
_Advised = TypeVar("_Advised", Symbol, Parameter)

SUBJECT = "the standard library"
TOP_LEVEL_MODULE = "builtins"
NAME_SYNONYMS = {
    "add": ["append"],
    "append": ["add", "put"],
    "contains": ["find", "index"],
    "create": ["make", "mk"],
    "decode": ["loads"],
    "delete": ["remove", "unlink", "rm"],
    "deserialize": ["loads"],
    "directory": ["dir"],
    "encode": ["dumps"],
    "folder": ["dir"],
    "includes": ["find", "index"],
    "indexof": ["index", "find"],
    "parse": ["loads", "load"],
    "push": ["append", "put"],
    "read": ["load"],
    "serialize": ["dumps"],
    "stringify": ["dumps"],
    "tolowercase": ["lower"],
    "touppercase": ["upper"],
    "trim": ["strip"],
    "write": ["dump"],
}
"""What other languages and everyday speech call the things that Python names otherwise."""


def python_history(index: Index | None = None) -> History:
    """The standard library's history. An index of Python's docs adds links, and changes no verdict."""
    library = StandardLibrary()
    if index and Version(index.versions[-1]) > Version(library.settings.versions[-1]):
        # Only its docs know a Python that is newer than the table.
        return index.history
    return History(library, links=index and index.history)


class StandardLibrary:
    """A `SymbolSource`."""

    def __init__(self) -> None:
        self.names = Table(_DATA / "stdlib.tsv")
        self.settings = HistorySettings(self.names.versions, (), SUBJECT, TOP_LEVEL_MODULE, NAME_SYNONYMS)
        self._long_gone = Advice("long_gone.tsv")
        # The file writes a former built-in with its module, which tells it from a former module.
        self._gone_names = {key.removeprefix(f"{TOP_LEVEL_MODULE}."): key for key in self._long_gone.lines}

    def symbol(self, name: str, domain: str = "py") -> Symbol | None:
        if domain != "py":
            return self._encodings.symbol(name) if domain == "encoding" else None
        found = self.names.symbol(name)
        if name in self._gone_names:
            return self._removed(name, found)
        return found and self._advised(found)

    def members(self, owner: str) -> list[Member]:
        names = ((each, f"{owner}.{each}" if owner else each) for each in self.names.member_names(owner))
        symbols = ((member, self.names.symbol(name)) for member, name in names)
        return [Member(member, _has_entry(s), s.life.present, s.life.absent) for member, s in symbols if s]

    def ending_in(self, member: str) -> list[tuple[str, bool]]:
        symbols = self.names.ending_in(member)
        return [(each.name, _has_entry(each)) for each in symbols if _has_entry(each) or each.kind == "class"]

    def starting_with(self, prefix: str, domains: Iterable[str]) -> list[str]:
        return []

    def with_advice(self, symbols: Iterable[Symbol]) -> Iterator[Symbol]:
        """The symbols for an index: those given, and the names and encodings that only these files have."""
        long_gone: dict[str, Symbol | None] = dict.fromkeys(self._gone_names)
        for symbol in symbols:
            if symbol.domain != "py":
                yield symbol
            elif symbol.name in long_gone:
                long_gone[symbol.name] = symbol
            else:
                yield self._advised(symbol)
        yield from (self._removed(name, symbol) for name, symbol in long_gone.items())
        yield from self._encodings

    @cached_property
    def _outdated(self) -> Advice:
        return Advice("outdated.tsv")

    @cached_property
    def _too_new(self) -> Advice:
        return Advice("too_new.tsv")

    @cached_property
    def _encodings(self) -> Table:
        return Table(_DATA / "encodings.tsv", "encoding")

    def _advised(self, symbol: Symbol) -> Symbol:
        parameters = tuple(self._with(each, f"{symbol.name}({each.name})") for each in symbol.parameters)
        if any(new is not old for new, old in zip(parameters, symbol.parameters, strict=True)):
            symbol = replace(symbol, parameters=parameters)
        return self._with(symbol, symbol.name)

    def _with(self, subject: _Advised, key: str) -> _Advised:
        life = subject.life
        if life.absent or life.deprecated or life.soft_deprecated or life.removed:
            if text := self._outdated.text(key):
                subject = replace(subject, replacement=_in_our_words(text, subject.replacement))
            if text := self._too_new.text(key):
                subject = replace(subject, fallback=text)
        return subject

    def _removed(self, name: str, known: Symbol | None) -> Symbol:
        """`known` is what the docs say of it. Those of an old version may still describe it."""
        key = self._gone_names[name]
        release = self._long_gone.lines[key][0]
        life = Lifespan(absent=frozenset(self.settings.versions), removed=release)
        if known is None:
            known = Symbol(name, "other" if "." in key else "module", life)
        elif not known.life.present:
            known = replace(known, life=replace(known.life, removed=release))
        advice = _in_our_words(self._long_gone.text(key) or "", known.replacement)
        return replace(known, replacement=advice)


def _in_our_words(text: str, quoted: Replacement | None) -> Replacement:
    """Ours is by member and holds on every version. The docs' advice leaves its place, as a link."""
    return replace(quoted or Replacement(text), text=text, is_quoted=False)


def _has_entry(symbol: Symbol) -> bool:
    return symbol.name in symbol.documented_as
