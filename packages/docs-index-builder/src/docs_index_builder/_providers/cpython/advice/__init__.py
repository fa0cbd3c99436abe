"""What to write instead of a name. The files here are model-written, and tests hold them to the table.

A line is names, a tab and the advice. `os.{getcwd,chdir}` stands for both names, `open(mode)` for a
parameter, and `os.CLONE_*` for the members that no other line names. In the advice, `{name}` is the last
part of the name. A member with no line of its own has its module's or class's advice.

    outdated.tsv   deprecated names, and those removed after the table's oldest version
    too_new.tsv    what to write on the versions that a name is too new for
    long_gone.tsv  names that no version in the table has; a middle column gives the release that removed them
    backports.tsv  distributions, each with the standard modules that it provides under their own names
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

_CHOICES = re.compile(r"\{([^{}]*)\}")


class Advice:
    """One file's advice, by name."""

    def __init__(self, file: str) -> None:
        self.lines: dict[str, list[str]] = {}
        """The other columns of each name's line."""
        self._patterns: dict[str, list[str]] = defaultdict(list)
        for names, *columns in _rows(file):
            for name in (name for written in names.split() for name in _expanded(written)):
                self.lines[name] = columns
                if "*" in name:
                    self._patterns[_owner(name)].append(name)

    def text(self, name: str) -> str | None:
        columns = self.lines.get(name)
        if columns is None:
            matching = (each for each in self._patterns.get(_owner(name), ()) if fnmatchcase(name, each))
            columns = self.lines.get(next(matching, ""))
        return columns[-1].replace("{name}", name.rpartition(".")[2]) if columns else None


@cache
def python_backports() -> Mapping[str, frozenset[str]]:
    """For a distribution's normalized name, the standard modules that it provides where Python lacks them."""
    return {name: frozenset(modules.split()) for name, modules in _rows("backports.tsv")}


def _rows(file: str) -> Iterator[list[str]]:
    lines = Path(__file__).with_name(file).read_text("utf-8").splitlines()
    return (line.split("\t") for line in lines if line and not line.startswith("#"))


def _expanded(name: str) -> list[str]:
    if not (found := _CHOICES.search(name)):
        return [name]
    before, after = name[: found.start()], name[found.end() :]
    return [each for choice in found[1].split(",") for each in _expanded(before + choice + after)]


def _owner(name: str) -> str:
    """The function of a parameter, or the module or class of anything else."""
    return name.partition("(")[0] + "()" if "(" in name else name.rpartition(".")[0]
