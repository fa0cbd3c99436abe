"""Lets the tables settle what a package's source leaves in doubt."""

from dataclasses import replace
from typing import Any, cast

from docs_index_core import Version
from docs_index_core.api import ApiObject, Instance, Missing, Packages

from .lookup import Removals


def with_proof(packages: Packages) -> Packages:
    return cast(Packages, _WithProof(packages))


class _WithProof:
    """Packages in which a name is surely missing if their source lacks it, and so did the real releases."""

    def __init__(self, packages: Packages) -> None:
        self._packages = packages
        self._removals = Removals(packages)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._packages, name)

    def module(self, name: str) -> ApiObject | Missing | None:
        found = self._packages.module(name)
        return self._settled(found, found.owner) if isinstance(found, Missing) else found

    def member(
        self, owner: ApiObject | Instance, name: str, *, is_thorough: bool = True
    ) -> ApiObject | Missing | None:
        found = self._packages.member(owner, name, is_thorough=False)
        if not isinstance(found, Missing):
            return found
        # The table spares reading the rest of the package.
        settled = self._settled(found, owner)
        return self._packages.member(owner, name) if is_thorough and settled is found else settled

    def _settled(self, missing: Missing, owner: ApiObject | Instance) -> Missing:
        if missing.is_removed or not (found := self._removals.row(missing.owner, f".{missing.name}")):
            return missing
        holder, table, row = found
        installed, newest = Version(holder.package.version), Version(table.releases[-1])
        is_covered = Version(row.first_without) <= installed <= newest
        if not is_covered or not row.is_proof or self._may_have(missing, owner, holder):
            return missing
        # That the class lacks the name leaves open whether a value is of that class.
        is_exact = not isinstance(owner, Instance) or owner.is_exact
        return replace(missing, completeness="complete", is_removed=is_exact)

    def _may_have(self, missing: Missing, owner: ApiObject | Instance, holder: ApiObject) -> bool:
        """The table knows neither data, nor metaclasses, nor what other packages derive from a class."""
        if missing.completeness == "getattr":
            return "_" not in missing.name  # A column may well be called `first`.
        if missing.completeness == "complete" or missing.owner.kind == "module":
            return False
        if not isinstance(owner, Instance) or owner.alternatives or holder.package != missing.owner.package:
            return True
        return not isinstance(self._packages.member(owner, "__getattr__", is_thorough=False), Missing)
