"""A list of bare dotted names, in place of code."""

import keyword
import re
from dataclasses import dataclass

from docs_index_core.syntax import unwrap

from .analysis import Libraries, Stdlib
from .analysis.records.uses import NeverExisted, Use
from .analysis.records.versions import ALL_VERSIONS
from .findings import Finding, Report, Targets, span
from .verdicts import PackageJudge, PythonJudge

_MAX_MEANINGS = 3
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


def judge_names(
    names: list[ListedName], targets: Targets, libraries: Libraries
) -> tuple[Report, dict[str, str]]:
    stdlib, packages = libraries.stdlib, libraries.packages
    judge = PythonJudge(stdlib, targets)
    package_judge = PackageJudge(packages) if packages else None
    findings: list[Finding] = []
    availability: dict[str, str] = {}
    for listed in names:
        top, dot, rest = listed.name.partition(".")
        name = f"{libraries.aliases.get(top, top)}{dot}{rest}"
        found = packages.find(name) if packages and not stdlib.lookup(top) else None
        if found and package_judge:
            availability[listed.name], finding = package_judge.availability(found, name)
        else:
            availability[listed.name], finding = _in_stdlib(listed.name, stdlib, judge)
        if finding:
            findings.append(finding.at(listed.line, listed.column))
    return Report(tuple(findings), judge.min_version), availability


def _in_stdlib(name: str, stdlib: Stdlib, judge: PythonJudge) -> tuple[str, Finding | None]:
    history = stdlib.history
    meanings = [symbol.name for symbol in history.meanings(name) if symbol.domain == "py"]
    if found := stdlib.lookup(meanings[0]) if len(meanings) == 1 else None:
        symbol = found.symbol
        present = [version for version in history.versions if symbol.exists(version)]
        where = f"in {span(present, history.versions)}" if present else "in no known version"
        if symbol.name != name:
            where = f"{symbol.name}, {where}"
        if status := history.status(symbol.name):
            where = f"{where}; {status}"
        return where, judge.use(Use((0, 0), symbol.name, found, ALL_VERSIONS), found)
    if history.never_existed(name):
        return "in no version", judge.use(Use((0, 0), name, NeverExisted(), ALL_VERSIONS), NeverExisted())
    if meanings:
        listed = [*meanings[:_MAX_MEANINGS], "…"] if len(meanings) > _MAX_MEANINGS else meanings
        return f"ambiguous: {', '.join(listed)}", None
    is_standard = "." in name and stdlib.lookup(name.partition(".")[0])
    return "unknown" if is_standard else "not in the standard library", None
