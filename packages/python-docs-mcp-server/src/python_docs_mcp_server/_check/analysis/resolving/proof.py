"""How sure it is that a line fails, once a package's source lacks a member or refuses a call."""

from docs_index_core.api import Instance, Missing

from ..records.uses import ONLY_DECLARED, Suppliers, Use
from ..records.values import PackageValue, is_instance


def is_settled(missing: Missing) -> bool:
    """Whether the package itself, or its release before an upgrade, shows that the name is gone."""
    return bool(missing.explanation or missing.is_removed) and missing.completeness == "complete"


def is_worth_reporting(owner: PackageValue, missing: Missing, *, is_called: bool) -> bool:
    if is_settled(missing):
        return True
    if missing.completeness == "open" or owner.is_guessed:
        return False
    if missing.completeness == "getattr":
        return is_called and is_instance(owner)
    # Middleware and extensions give data to the objects that a function is handed, as with `request.user`.
    # A private name on one is a proxy's or a subclass's own: `current_app._get_current_object()`.
    return not owner.is_declared or (is_called and not missing.name.startswith("_"))


def note_doubts(use: Use, owner: PackageValue, name: str, *, is_called: bool) -> None:
    """Notes on a use of the member `name` what could make it work after all."""
    use.suppliers = _suppliers(owner)
    use.unless = (f".{name}", f".{name}()") if use.suppliers >= Suppliers.SUBCLASSES else (f".{name}",)
    if owner.is_declared:
        use.excuse = ONLY_DECLARED
    elif owner.is_shared and not is_called:
        use.excuse = "Other code that has this object may add it."


def _suppliers(owner: PackageValue) -> Suppliers:
    if own := owner.subclass:
        if own.is_super:
            return Suppliers.PATCH
        return Suppliers.ANY_ASSIGNMENT if own.is_exact else Suppliers.ANY_CLASS
    if not isinstance(owner.target, Instance):
        return Suppliers.PATCH if owner.target.kind == "module" else Suppliers.ANY_ASSIGNMENT
    if owner.is_declared:
        return Suppliers.ANY_CLASS
    # A package's own object may be replaced by one of a subclass, as settings and plug-ins are.
    return Suppliers.ANY_ASSIGNMENT if owner.target.is_exact and not owner.is_shared else Suppliers.SUBCLASSES
