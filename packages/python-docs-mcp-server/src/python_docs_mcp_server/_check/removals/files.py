"""Reads a package's two files, each named for its top-level module: `advice/` and `tables/`.

`scripts/removed_names` writes the tables. After a comment, one gives its distribution and releases. Each
other line is an owner, the first release without some of its names, and those names. The owner `f()` has lost
keywords. `old=new` gives a replacement: `.new` is the same owner's, and `a.b.` is the old name in the module
`a.b`. `old?` may still work on some values or releases, so its row is no proof that a use fails.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple

TABLES, ADVICE = Path(__file__).with_name("tables"), Path(__file__).with_name("advice")
_OLD_NAME = re.compile(r"(?<!\S)\w+")


class Row(NamedTuple):
    last_with: str
    first_without: str
    replacement: str
    """As advice has it in its short form, or empty."""
    is_proof: bool


class Table:
    def __init__(self, text: str) -> None:
        _, header, *self._lines = text.splitlines()
        self.distribution, *self.releases = header.split()

    @cached_property
    def _lines_by_word(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for line in self._lines:
            for word in set(_OLD_NAME.findall(line.rpartition("\t")[2])):
                found[word].append(line)
        return found

    def rows(self, word: str = "") -> Iterator[tuple[str, Row]]:
        """By key, as advice has them. A finding needs few, so only the lines that lose `word` are parsed."""
        lines = self._lines_by_word.get(word, ()) if word else self._lines
        for owner, release, entries in (line.split("\t") for line in lines):
            last_with = self.releases[self.releases.index(release) - 1]
            for marked, _, new in (entry.partition("=") for entry in entries.split() if word in entry):
                name = marked.removesuffix("?")
                if owner.endswith("()"):
                    key, new = f"{owner[:-1]}{name}=)", new and f"{new}="
                else:
                    key, new = f"{owner}.{name}", new + name if new.endswith(".") else new
                yield key, Row(last_with, release, new, name == marked)


@cache
def table_of(module: str) -> Table | None:
    path = TABLES / f"{module}.tsv"
    return Table(path.read_text("utf-8")) if path.exists() else None


@cache
def advice_of(module: str) -> dict[str, str | bool]:
    import tomllib  # Imported late: most checks find nothing.

    path = ADVICE / f"{module}.toml"
    written = tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
    written |= written.pop("unlisted", {})
    return {key: advice for keys, advice in written.items() for key in expanded(keys)}


def expanded(keys: str) -> Iterator[str]:
    """`a.{b,c} d` is three keys."""
    for key in keys.split():
        yield from map("".join, product(*(part.split(",") for part in re.split(r"[{}]", key))))
