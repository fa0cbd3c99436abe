"""Finds rows in a shipped table of names, and parses only those that are asked for."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from docs_index_builder._providers.cpython.rows import RowReader
from docs_index_core.history import Symbol

_HEADER = re.compile(r"(?:#.*\n)*(.*)")


class Table:
    def __init__(self, file: Path, domain: str = "py") -> None:
        self._text, self._domain = file.read_text("utf-8"), domain
        header = _HEADER.match(self._text)
        assert header
        self.versions = tuple(header[1].split("\t"))
        self._start = header.end()
        self._reader = RowReader(self.versions)
        self._members = lru_cache(4096)(self._find_members)

    def symbol(self, name: str) -> Symbol | None:
        owner, _, member = name.rpartition(".")
        if name.startswith(".") or not (place := self._members(owner).get(member)):
            return None
        start = place[0]
        return self._symbol(name, self._text[start : self._text.index("\n", start)])

    def member_names(self, owner: str) -> list[str]:
        return list(self._members(owner))

    def ending_in(self, member: str) -> Iterator[Symbol]:
        """The symbols that have an owner, and this as the last part of their name."""
        for found in re.finditer(re.escape(f".{member}\t"), self._text) if member.isidentifier() else ():
            line = self._text.rindex("\n", 0, found.start()) + 1
            is_name = not self._text[line : found.start()].strip(".")
            if is_name and (symbol := self.symbol(self._name_at(line))):
                yield symbol

    def __iter__(self) -> Iterator[Symbol]:
        owners = [""]
        for line in self._text[self._start + 1 :].splitlines():
            dotted, _, row = line.partition("\t")
            member = dotted.lstrip(".")
            depth = len(dotted) - len(member)
            name = owners[depth] + member
            owners[depth + 1 :] = [f"{name}."]
            if symbol := self._symbol(name, row):
                yield symbol

    def _symbol(self, name: str, row: str) -> Symbol | None:
        """A row is empty where the docs make an owner up, as in `aifc.aifc.close`."""
        if not (row := row.lstrip("\t")):
            return None
        fields = self._reader.fields(row)
        if "\tdocumented\t" in f"{row}\t":
            fields = {**fields, "documented_as": (name, *fields["documented_as"])}
        return Symbol(name, domain=self._domain, **fields)

    def _find_members(self, owner: str) -> dict[str, tuple[int, int]]:
        """For each member, where its name ends in the text, and where its own members' lines do."""
        if not owner:
            depth, start, end = 0, self._start, len(self._text)
        else:
            above, _, name = owner.rpartition(".")
            depth, (start, end) = owner.count(".") + 1, self._members(above).get(name, (0, 0))
        if start == end:
            return {}
        lines = list(re.compile(rf"\n\.{{{depth}}}([^.\t\n]+)").finditer(self._text, start, end))
        ends = [line.start() for line in lines[1:]]
        return {line[1]: (line.end(), last) for line, last in zip(lines, [*ends, end], strict=False)}

    def _name_at(self, position: int) -> str:
        """The full name of the line that starts there."""
        name = ""
        while True:
            members = self._members(name).items()
            member, (start, _) = next(each for each in members if position <= each[1][1])
            name = f"{name}.{member}" if name else member
            if position < start:
                return name
