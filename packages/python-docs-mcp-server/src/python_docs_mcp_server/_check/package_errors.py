"""Explains a pasted error about a name that an installed package lacks, in the words of a finding."""

import re
from collections.abc import Callable, Iterable, Iterator

from docs_index_core.api import ApiObject, Instance, Missing, Packages

from .analysis.records.arguments import Mismatch
from .analysis.records.uses import RefusedByPackage
from .findings import Finding
from .verdicts import PackageJudge

FullNames = Callable[[str], Iterable[str]]
"""Gives the dotted names that a class's or function's bare name, such as `DataFrame`, may stand for."""

_Q = "['\"`‘’]?"
_DOTTED = r"\w++(?:\.\w++){0,20}"
_MISSING_NAME = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        # module 'numpy' has no attribute 'float'
        rf"module {_Q}(?P<owner>{_DOTTED}){_Q} has no attribute {_Q}(?P<name>\w+)",
        # cannot import name 'Markup' from 'flask'
        rf"cannot import name {_Q}(?P<name>\w+){_Q} from {_Q}(?P<owner>{_DOTTED})",
        # No module named 'sklearn.cross_validation'
        rf"no module named {_Q}(?P<owner>\w+)\.(?P<name>{_DOTTED})",
        # type object 'Image' has no attribute 'open'
        rf"type object {_Q}(?P<owner>{_DOTTED}){_Q} has no attribute {_Q}(?P<name>\w+)",
        # 'DataFrame' object has no attribute 'append'
        rf"\b(?P<owner>{_DOTTED}){_Q} (?P<instance>object) has no attribute {_Q}(?P<name>\w+)",
    )
]
# NDFrame.fillna() got an unexpected keyword argument 'method'
_UNKNOWN_KEYWORD = re.compile(
    rf"\b(?P<callee>{_DOTTED})\(\) got an unexpected keyword argument {_Q}(?P<name>\w+)"
)
_MAX_CANDIDATES = 5


def explain_package_error(text: str, packages: Packages, full_names: FullNames) -> Finding | None:
    """None unless the installed version does lack the name. The error itself vouches for a gap in doubt."""
    judge = PackageJudge(packages)
    for match in filter(None, (pattern.search(text) for pattern in _MISSING_NAME)):
        for owner in _objects(match["owner"], packages, full_names):
            holder = Instance(owner, is_exact=True) if "instance" in match.groupdict() else owner
            first, _, rest = match["name"].partition(".")
            found = packages.find(f"{owner.name}.{match['name']}") if rest else packages.member(holder, first)
            if isinstance(found, Missing):
                return judge.missing(found, found.owner if rest else holder)
            # Another class of that name has it, so the error is not about this one's.
            if found:
                return None
    if match := _UNKNOWN_KEYWORD.search(text):
        for callee in _objects(match["callee"].removesuffix(".__init__"), packages, full_names):
            call = packages.call(callee)
            parameters = (
                [each for signature in call.signatures for each in signature.parameters] if call else []
            )
            if call and call.signatures and all(each.name != match["name"] for each in parameters):
                mismatch = Mismatch("unknown keyword", match["name"])
                return judge.refused(RefusedByPackage(callee, call.signatures[-1], mismatch))
    return None


def _objects(name: str, packages: Packages, full_names: FullNames) -> Iterator[ApiObject]:
    """Python's messages give modules in full, and classes and functions often without their module."""
    first, dot, rest = name.partition(".")
    candidates = [name] if packages.package(first) else [f"{each}{dot}{rest}" for each in full_names(first)]
    for candidate in candidates[:_MAX_CANDIDATES]:
        if isinstance(found := packages.find(candidate), ApiObject):
            yield found
