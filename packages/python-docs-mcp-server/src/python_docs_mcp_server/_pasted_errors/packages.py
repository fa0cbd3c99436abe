"""Explains an error about a name or a keyword that an installed package lacks, in the words of a finding."""

from collections.abc import Callable, Iterable, Iterator

from docs_index_core.api import ApiObject, Instance, Missing, Packages
from python_docs_mcp_server._check import Finding, Mismatch, PackageJudge, RefusedByPackage

from .reading import PastedError

FullNames = Callable[[str], Iterable[str]]
"""Gives the dotted names that a class's or function's bare name, such as `DataFrame`, may stand for."""

_MAX_CANDIDATES = 5


def explain_package_error(
    error: PastedError, packages: Packages, full_names: FullNames
) -> dict[str, Finding]:
    """By top-level module, a finding for each package that could raise it, the likeliest first.

    The error itself vouches for a gap that the package's source leaves in doubt.
    """
    verdicts: dict[str, Finding | None] = {}
    for subject, finding in _verdicts(error, packages, full_names):
        verdicts.setdefault(subject.name.partition(".")[0], finding)
    findings = {package: each for package, each in verdicts.items() if each}
    # A class that once had the name is the likelier one.
    removed = {
        package: each for package, each in findings.items() if PackageJudge(packages).removed(each.symbol)
    }
    # If the best-known class of that name is sound, the error is likelier from the user's own than another.
    is_sound = next(iter(verdicts.values()), None) is None
    return removed if removed or is_sound else findings


def _verdicts(
    error: PastedError, packages: Packages, full_names: FullNames
) -> Iterator[tuple[ApiObject, Finding | None]]:
    """Each object that the error may be about, with a finding unless it has the name."""
    judge = PackageJudge(packages)
    for owner_name, name, is_of_instance, _ in error.missing:
        for owner in _objects(owner_name, packages, full_names):
            holder = Instance(owner, is_exact=True) if is_of_instance else owner
            is_dotted = "." in name
            found = packages.find(f"{owner.name}.{name}") if is_dotted else packages.member(holder, name)
            if isinstance(found, Missing):
                yield (
                    owner,
                    judge.missing(found, found.owner if is_dotted else holder, [f"{owner.name}.{name}"]),
                )
            elif found:
                yield owner, None
    for fault, callee_name, keyword in error.misuses:
        for callee in _objects(callee_name, packages, full_names) if fault == "keyword" and keyword else ():
            signatures = call.signatures if (call := packages.call(callee)) else ()
            taken = {parameter.name for each in signatures for parameter in each.parameters}
            if signatures and keyword not in taken:
                mismatch = Mismatch("unknown keyword", keyword)
                yield callee, judge.refused(RefusedByPackage(callee, signatures[-1], mismatch))


def _objects(name: str, packages: Packages, full_names: FullNames) -> Iterator[ApiObject]:
    """Python's messages give modules in full, and classes and functions often without their module."""
    if not name:
        return
    first, dot, rest = name.partition(".")
    candidates = [name] if packages.package(first) else [f"{each}{dot}{rest}" for each in full_names(first)]
    for candidate in candidates[:_MAX_CANDIDATES]:
        if isinstance(found := packages.find(candidate), ApiObject):
            yield found
