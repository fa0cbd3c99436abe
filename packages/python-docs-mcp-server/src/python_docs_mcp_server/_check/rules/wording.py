"""The severity and message of a rule's finding."""

import ast
import builtins
from collections.abc import Sequence

from ..analysis import Event
from ..findings import Severity, span
from .code import CATCH_ALL
from .rule import Rule, includes


def concerns(rule: Rule, versions: Sequence[str]) -> bool:
    return bool(_affected(rule, versions) or _within(rule.deprecated, versions))


def verdict_on(
    rule: Rule, event: Event, versions: Sequence[str], known: Sequence[str], *, is_sure: bool
) -> tuple[Severity, str] | None:
    """`versions` are Python's, or the package's, that the code runs on. `known` are all Pythons."""
    statement = rule.statement(known[0])
    affected = _affected(rule, versions)
    if not affected:
        return _deprecation(rule, event, statement) if _within(rule.deprecated, versions) else None
    where = f"{rule.package} {affected[0]}" if rule.package else span(affected, known)
    if not rule.fails:
        changed = (
            "this upgrade may change the result" if rule.package else "the result depends on the version"
        )
        effect = changed if rule.changes else f"affects {where}"
        return "warning", f"{statement}; {effect}."
    exception = rule.errors[0].partition(":")[0]
    if exception == "AttributeError" and isinstance(event.node, ast.alias):
        exception = "ImportError"
    if _is_expected(exception, event.caught):
        return None
    if is_sure and event.caught.isdisjoint(CATCH_ALL):
        return "error", f"{statement}; fails on {where} with {_short_name(exception)}."
    return "warning", f"{statement}; may fail on {where} with {_short_name(exception)}."


def _deprecation(rule: Rule, event: Event, statement: str) -> tuple[Severity, str] | None:
    if not rule.affected:
        return "warning", f"{statement}."
    # Code that a guard keeps off the versions where it would go wrong is ready for them.
    is_ready = not rule.package and not _within(rule.affected, event.versions)
    return None if is_ready else ("warning", f"This is deprecated. {statement}.")


def _within(range_: str, versions: Sequence[str]) -> list[str]:
    return [version for version in versions if includes(range_, version)]


def _affected(rule: Rule, versions: Sequence[str]) -> list[str]:
    """Where neither result is the wrong one, only code that runs on both sides of the change is affected.

    A package has one version at a time, so for its rules `across` sees to that.
    """
    affected = _within(rule.affected, versions)
    return [] if rule.changes and not rule.package and len(affected) == len(versions) else affected


def _short_name(exception: str) -> str:
    """`re.error` says nothing without its module."""
    name = exception.rpartition(".")[2]
    return exception if name.lower() == "error" else name


def _is_expected(exception: str, caught: frozenset[str]) -> bool:
    """Whether a handler names the exception, or a base class that is narrower than Exception."""
    if class_ := getattr(builtins, exception, None):
        return any(base.__name__ in caught - CATCH_ALL for base in class_.__mro__)
    # Catching the built-in TimeoutError does not catch a library's class of that name.
    name = exception.rpartition(".")[2]
    return name in caught and not hasattr(builtins, name)
