"""A list of bare dotted names, in place of code."""

import keyword
import re
from dataclasses import dataclass, replace

from docs_index_core.history import History
from docs_index_core.syntax import unwrap

from .analysis import Stdlib
from .analysis.records.uses import NeverExisted, Use
from .analysis.records.versions import ALL_VERSIONS
from .findings import Finding, Report, Targets, span
from .verdicts import PythonJudge

_NAME = r"[^\W\d]\w*+(?:\.[^\W\d]\w*+)*+"
_ITEM = re.compile(rf"(?:[-*] +)?(`?)({_NAME})(?:\(\))?\1")


@dataclass(frozen=True, slots=True)
class ListedName:
    name: str
    line: int
    column: int


def listed_names(text: str) -> list[ListedName]:
    """The names, if `text` has nothing else: one a line, between commas, or dotted and between spaces."""
    names: list[ListedName] = []
    for number, line in enumerate(unwrap(text).split("\n"), 1):
        line = line.partition("#")[0]
        items = list(_ITEM.finditer(line))
        if _ITEM.sub("", line).strip(" \t\r,") or any(keyword.iskeyword(item[2]) for item in items):
            return []
        is_spaced = len(items) > line.count(",") + 1
        if is_spaced and not all("." in item[2] for item in items):
            return []
        names += (ListedName(item[2], number, item.start(2) + 1) for item in items)
    return names


def check_names(history: History, names: list[ListedName], targets: Targets) -> tuple[Report, dict[str, str]]:
    """The findings, and each name's availability."""
    stdlib = Stdlib(history)
    judge = PythonJudge(stdlib, targets)
    findings: list[Finding] = []
    availability: dict[str, str] = {}
    for listed in names:
        name = listed.name
        meanings = [symbol.name for symbol in history.meanings(name) if symbol.domain == "py"]
        found = stdlib.lookup(meanings[0]) if len(meanings) == 1 else None
        if found:
            present = [version for version in history.versions if found.symbol.exists(version)]
            where = span(present, history.versions) if present else "no known version"
            meaning = f"{found.symbol.name}, " * (found.symbol.name != name)
            status = history.status(found.symbol.name)
            availability[name] = f"{meaning}in {where}" + (f"; {status}" if status else "")
            name = found.symbol.name
        elif history.never_existed(name):
            availability[name] = "in no version"
        else:
            availability[name] = _unknown(name, meanings, is_library=bool(stdlib.lookup(name.split(".")[0])))
            continue
        problem = found or NeverExisted()
        if finding := judge.use(Use((0, 0), name, problem, ALL_VERSIONS), problem):
            findings.append(replace(finding, line=listed.line, column=listed.column))
    return Report(tuple(findings), judge.min_version), availability


def _unknown(name: str, meanings: list[str], *, is_library: bool) -> str:
    if meanings:
        return f"ambiguous: {', '.join(meanings[:3])}{', …' * (len(meanings) > 3)}"
    return "unknown" if is_library and "." in name else "not in the standard library"
