"""Everyday phrases for the names of well-known packages. They are model-written.

A file is named for an import name. A line is a dotted name, a tab, and phrases joined by `; `, the most
general first.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_GENERAL_PHRASES = 3


def vocabulary(import_names: Iterable[str]) -> dict[str, list[str]]:
    wanted = set(import_names)
    return dict(_lines(file for file in sorted(_FOLDER.glob("*.tsv")) if file.stem in wanted))


@cache
def phrases_by_last_name() -> dict[str, list[str]]:
    """The general phrases of every package, by the last part of each name."""
    found: dict[str, list[str]] = {}
    for name, phrases in _lines(sorted(_FOLDER.glob("*.tsv"))):
        found.setdefault(name.rpartition(".")[2], []).extend(phrases[:_GENERAL_PHRASES])
    return found


def _lines(files: Iterable[Path]) -> Iterator[tuple[str, list[str]]]:
    for file in files:
        for line in file.read_text("utf-8").splitlines():
            name, _, text = line.partition("\t")
            yield name, text.split("; ")
