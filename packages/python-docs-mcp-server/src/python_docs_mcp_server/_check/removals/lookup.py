"""Finds a name in the tables and the advice, under whichever of its names they have it."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple, TypeVar

from docs_index_core import Version, package_key
from docs_index_core.api import Advice, ApiObject, Packages

from .files import Row, Table, advice_of, table_of

_FILED_UNDER = {"_pytest": "pytest", "mpl_toolkits": "matplotlib", "bson": "pymongo", "gridfs": "pymongo"}
_COPY_OF_OLD_RELEASE = re.compile(r"\.v\d+\.")

Value = TypeVar("Value")


class Removal(NamedTuple):
    """Each part is empty if unknown."""

    release: str = ""
    """The one in which it went."""
    when: str = ""
    """A sentence, which may know less than the very release."""
    fix: str = ""
    entry: str = ""
    """The package's own name that `fix` gives."""
    is_derived: bool = False
    """Whether `fix` is only a name from the table."""

    def fix_beside(self, packages_own: str) -> str:
        """A package that names its replacement may add a caveat, which a derived name lacks."""
        prefers_own = not self.fix or (self.is_derived and Advice.tells(packages_own))
        return packages_own if prefers_own else self.fix


class Removals:
    def __init__(self, packages: Packages) -> None:
        self._packages = packages

    def of_member(self, owner: ApiObject, name: str) -> Removal:
        """`name` may go on into a removed module."""
        return self._find(owner, f".{name}")

    def of_keyword(self, callee: ApiObject, keyword: str) -> Removal:
        class_name, _, method = callee.name.rpartition(".")
        if callee.kind == "method" and isinstance(cls := self._packages.find(class_name), ApiObject):
            return self._find(cls, f".{method}({keyword}=)".removeprefix(".__init__"), callee)
        return self._find(callee, f"({keyword}=)", callee)

    def row(self, owner: ApiObject, ending: str) -> tuple[ApiObject, Table, Row] | None:
        """With the owner, or the nearest of its bases, that has lost the name."""
        for holder in self._holders(owner):
            table = table_of(_module(holder))
            if table and (row := self._match(table.rows(_word(ending)), holder, ending)):
                return holder, table, row
        return None

    def _find(self, owner: ApiObject, ending: str, callee: ApiObject | None = None) -> Removal:
        release = when = derived = ""
        if found := self.row(owner, ending):
            holder, _, row = found
            derived = row.replacement
            release, when = _date(row, holder.package.version)
        exact, broad = self._advice(owner, ending)
        # A class of `pydantic.v1` does not work in today's models.
        is_last_resort = _is_private(derived) or _COPY_OF_OLD_RELEASE.search(derived)
        choices = [*exact, *broad, derived] if is_last_resort else [*exact, derived, *broad]
        for choice in choices:
            if worded := self._worded(choice, owner, ending, callee):
                return Removal(release, when, *worded, is_derived=choice is derived)
        return Removal(release, when)

    def _holders(self, owner: ApiObject) -> Iterator[ApiObject]:
        bases = self._packages.lineage(owner)[1:] if owner.kind == "class" else ()
        for holder in (owner, *bases):
            # Two distributions may provide a module of the same name, as `jwt` and `pyjwt` do.
            table = table_of(_module(holder))
            if not table or table.distribution == package_key(holder.package.name):
                yield holder

    def _advice(self, owner: ApiObject, ending: str) -> tuple[list[str | bool], list[str | bool]]:
        """That under its own key, and that under a wildcard, longest first."""
        exact: list[str | bool] = []
        broad: list[str | bool] = []
        for holder in self._holders(owner):
            if not (advice := advice_of(_module(holder))):
                continue
            if (own := self._match(advice.items(), holder, ending)) is not None:
                exact.append(own)
            names = {holder.name + ending, self._packages.public_name(holder) + ending}
            patterns = (key for key in advice if "*" in key and key.endswith(")") == ending.endswith(")"))
            fitting = (key for key in patterns if any(fnmatchcase(name, key) for name in names))
            broad += (advice[key] for key in sorted(fitting, key=len, reverse=True))
        return exact, broad

    def _match(self, entries: Iterable[tuple[str, Value]], holder: ApiObject, ending: str) -> Value | None:
        for key, value in entries:
            if key.endswith(ending) and self._is_named(holder, key.removesuffix(ending)):
                return value
        return None

    def _is_named(self, holder: ApiObject, name: str) -> bool:
        own_names = holder.name, holder.path.replace(":", ".")
        if name in own_names or holder.kind == "module" or _word(name) not in map(_word, own_names):
            return name in own_names
        return isinstance(found := self._packages.find(name), ApiObject) and found.path == holder.path

    def _may_take(self, callee: ApiObject, keyword: str) -> bool:
        if not (call := self._packages.call(callee)):
            return True
        parameters = (each for signature in call.signatures for each in signature.parameters)
        return any(each.name == keyword or each.kind == "**kwargs" for each in parameters) or any(
            each.name == keyword for each in call.deprecated_arguments
        )

    def _worded(
        self, advice: str | bool, owner: ApiObject, ending: str, callee: ApiObject | None
    ) -> tuple[str, str] | None:
        """A fix and its entry. None if it is a name or keyword that the installed release does not have."""
        if isinstance(advice, bool):
            return "Drop the argument: nothing replaces it." if callee else "Nothing replaces it.", ""
        advice = advice.replace("{name}", _word(ending))
        if advice.endswith("="):
            return (f"Use {advice} instead.", "") if callee and self._may_take(callee, advice[:-1]) else None
        if " " in advice:
            named = re.search(rf"\b{_module(owner)}(\.\w+)+", advice)
            return advice, named[0] if named and isinstance(self._packages.find(named[0]), ApiObject) else ""
        if advice.startswith("."):
            advice = f"{self._packages.public_name(owner)}{ending.rpartition('.')[0]}{advice}"
        found = self._packages.find(advice) if advice else None
        if not advice or (found and not isinstance(found, ApiObject) and found.completeness == "complete"):
            return None
        verb = "Import from" if isinstance(found, ApiObject) and found.kind == "module" else "Use"
        fix = f"It lives on as {advice}, which is private." if _is_private(advice) else f"{verb} {advice}."
        return fix, advice if isinstance(found, ApiObject) else ""


def _date(row: Row, installed: str) -> tuple[str, str]:
    """The table has one release of each minor version, and for some packages fewer."""
    (major, minor), went = (_numbers(each) for each in (row.last_with, row.first_without))
    if Version(installed) <= Version(row.last_with):
        return "", ""  # It is only deprecated so far, or the installed release is too old for it.
    release = ".".join(map(str, went))
    if went in ([major, minor + 1], [major + 1, 0]) and _numbers(installed) >= went:
        return release, f"It went in {release}."
    return "", f"It went after {row.last_with}."


def _numbers(version: str) -> list[int]:
    return list(Version(version).numbers[:2])


def _module(holder: ApiObject) -> str:
    top = re.split(r"[.:]", holder.path)[0]
    return _FILED_UNDER.get(top, top)


def _word(name: str) -> str:
    """The last part of a dotted name, or the keyword of `f(keyword=)`."""
    return re.split(r"[.(]", name.removesuffix("=)"))[-1]


def _is_private(name: str) -> bool:
    return bool(re.search(r"\._(?!_)", name))
