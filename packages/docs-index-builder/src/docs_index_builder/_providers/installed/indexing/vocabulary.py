"""Everyday phrases for the names of well-known packages, from `vocabulary/`. They are model-written.

A file is named for an import name. A line is a dotted name, a tab, and phrases joined by `; `.
"""

from collections.abc import Iterable
from pathlib import Path

_FOLDER = Path(__file__).parents[1] / "vocabulary"


def vocabulary(import_names: Iterable[str]) -> dict[str, list[str]]:
    wanted = set(import_names)
    phrases: dict[str, list[str]] = {}
    for file in sorted(_FOLDER.glob("*.tsv")):
        for line in file.read_text("utf-8").splitlines() if file.stem in wanted else ():
            name, _, text = line.partition("\t")
            phrases.setdefault(name, []).extend(text.split("; "))
    return phrases
