"""Findings about installed packages."""

import re
from collections.abc import Sequence
from dataclasses import replace

from docs_index_core.api import ApiObject, Instance, Missing, Packages
from docs_index_core.history import spelt_like

from ..analysis.records.uses import (
    DeprecatedInPackage,
    MissingFromPackage,
    PackageProblem,
    RefusedByPackage,
)
from ..findings import Finding
from .wording import MAX_SUGGESTIONS, complaint, did_you_mean, quoted

_SHORTEST_STEM = 4
_MAX_NEAR = 3
_NEGATIONS = ("n", "no", "not", "non", "un", "in", "de", "dis")
_OPPOSITES = (("get", "set"), ("max", "min"), ("decode", "encode"), ("to", "from"))


class PackageJudge:
    """Judges one piece of code."""

    def __init__(self, packages: Packages) -> None:
        self._packages = packages
        self._suggestions_left = MAX_SUGGESTIONS

    def use(self, problem: PackageProblem) -> Finding:
        match problem:
            case MissingFromPackage():
                finding, subject = self.missing(problem.missing, problem.owner), problem.missing.owner
            case RefusedByPackage():
                finding, subject = self.refused(problem), problem.callee
            case DeprecatedInPackage():
                finding, subject = self._deprecated(problem), problem.found
        return replace(finding, package=subject.package.name)

    def availability(self, found: ApiObject | Missing) -> tuple[str, Finding | None]:
        """Of a name on its own, in a few words, and the finding that a use of it would get."""
        if isinstance(found, ApiObject):
            problem = found.deprecation and DeprecatedInPackage(found, found.deprecation)
            where = f"in {_release(found)}"
            return (f"{where}; deprecated", self._deprecated(problem)) if problem else (where, None)
        # A method is what a class's own name is asked about, so data from `__getattr__` does not count.
        owner = Instance(found.owner, is_exact=True) if found.owner.kind == "class" else found.owner
        again = self._packages.member(owner, found.name)
        if isinstance(again, Missing) and again.completeness != "open" and not again.foreign_bases:
            return f"not in {_release(found.owner)}", self.missing(again, owner)
        return f"not found in the source of {_release(found.owner)}", None

    def missing(self, missing: Missing, owner: ApiObject | Instance) -> Finding:
        entry = self._packages.public_name(missing.owner)
        name = f"{missing.owner.name if missing.owner.kind == 'module' else entry}.{missing.name}"
        message = f"{name} does not exist in {_release(missing.owner)}."
        if missing.explanation:
            return Finding(0, 0, name, "error", message, quoted(missing.explanation), entry)
        self._suggestions_left -= 1
        names = self._packages.member_names(owner) if self._suggestions_left >= 0 else ()
        near = _near(missing.name, names)
        return Finding(
            0, 0, name, "error", message, did_you_mean(near), f"{entry}.{near[0]}" if near else entry
        )

    def refused(self, problem: RefusedByPackage) -> Finding:
        name, mismatch = self._packages.public_name(problem.callee), problem.mismatch
        what, remedy = complaint(mismatch)
        symbol = f"{name}()"
        if mismatch.kind == "unknown keyword":
            parameters = problem.signature.parameters
            keywords = [each.name for each in parameters if each.kind in ("positional", "keyword-only")]
            listed = quoted(f"Its keywords are {', '.join(keywords)}.") if keywords else None
            symbol, remedy = (
                f"{name}({mismatch.parameter}=)",
                quoted(problem.advice) or did_you_mean(_near(mismatch.parameter, keywords)) or listed,
            )
        return Finding(0, 0, symbol, "error", f"{name}() {what} in {_release(problem.callee)}.", remedy, name)

    def _deprecated(self, problem: DeprecatedInPackage) -> Finding:
        found, deprecation = problem.found, problem.deprecation
        entry = self._packages.public_name(found)
        # It may be only this name for the object that is deprecated.
        name = found.name if deprecation.when == "accessed" and found.kind != "property" else entry
        symbol = f"{entry}({problem.argument}=)" if problem.argument else name
        since = f" (since {deprecation.since})" if deprecation.since else ""
        subject = {
            "by position": f"Passing {problem.argument} to {entry}() by position",
            "omitted": f"Calling {entry}() without {problem.argument}=",
        }.get(problem.how, symbol)
        message = f"{subject} is deprecated in {_release(found)}{since}."
        return Finding(0, 0, symbol, "warning", message, quoted(deprecation.advice) or None, entry)


def _release(found: ApiObject) -> str:
    return f"{found.package.name} {found.package.version}"


def _near(name: str, names: Sequence[str]) -> list[str]:
    related = sorted((other for other in names if _is_related(name, other)), key=len)
    # One letter more or less makes another word of a short name, and one word more another thing.
    alike = [
        each
        for each in spelt_like(name, names, 0.8 if len(name) >= _SHORTEST_STEM else 1)
        if not name.endswith(f"_{each}")
    ]
    return [each for each in dict.fromkeys([*alike, *related]) if not _is_opposite(name, each)][:_MAX_NEAR]


def _is_opposite(name: str, other: str) -> bool:
    """Whether what tells two names apart changes the meaning: `NINF` and `inf`, `int8` and `int16`."""
    first, second = ([*filter(None, re.split(r"(\d+)|_", each.lower()))] for each in (name, other))
    differing = sorted(set(first) ^ set(second), key=lambda word: (len(word), word))
    match differing:
        case [word]:
            return word in ("no", "not", "non")
        case [short, long]:
            is_negated = long.endswith(short) and long.removesuffix(short) in _NEGATIONS
            return is_negated or (short + long).isdigit() or (short, long) in _OPPOSITES
        case _:
            return False


def _is_related(name: str, other: str) -> bool:
    """`strip_chars` for `strip`, `trapezoid` for `trapz`, and `items` for `iteritems`."""
    if min(len(name), len(other)) < _SHORTEST_STEM:
        return False
    is_spelt_out = other.startswith(name[:-1]) and len(other) <= len(name) + _SHORTEST_STEM
    is_main_part = name.endswith(other) and not name.endswith(f"_{other}") and len(other) * 2 > len(name)
    return other.startswith(f"{name}_") or is_spelt_out or is_main_part
