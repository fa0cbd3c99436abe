"""Chooses among a function's overloads, where the arguments leave no doubt."""

import ast
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from docs_index_core.api import Signature
from docs_index_core.syntax import UNKNOWN

from ..records.arguments import Mismatch, bind_arguments, is_unpacking
from ..records.observations import Operand

_Result = TypeVar("_Result")
_DISTINCT_CLASSES = frozenset({"str", "int", "list", "tuple", "slice", "dict", "set"})
_ONLY_LITERALS = re.compile(r"(?:\w+\.)*Literal\[([^\[\]]*)\]|(None)")


def chosen_result(
    overloads: Sequence[tuple[Signature, _Result]], call: ast.Call, describe: Callable[[ast.expr], Operand]
) -> _Result | None:
    """The result of the first overload that fits, unless a later one may fit instead and gives another."""
    if not any(result for _, result in overloads) or is_unpacking(call):
        return None
    fitting: list[tuple[Signature, dict[ast.expr, str], _Result]] = []
    for signature, result in overloads:
        bound = bind_arguments(signature, call)
        if isinstance(bound, Mismatch):
            continue
        annotations = {each.name: each.annotation for each in signature.parameters}
        matches = {name: _matches(describe(argument), annotations[name]) for name, argument in bound.items()}
        if False not in matches.values():
            in_doubt = {bound[name]: annotations[name] for name, match in matches.items() if match is None}
            if result is None and not fitting:
                return None
            fitting.append((signature, in_doubt, result))
    if not fitting:
        return None
    (first, in_doubt, result), *later = fitting
    # Overloads that look alike differ in the type of `self`.
    if any(other != result and signature.parameters == first.parameters for signature, _, other in later):
        return None
    # An argument that is annotated alike in both cannot be what decides between two overloads.
    is_settled = all(other == result or in_doubt.items() <= rival.items() for _, rival, other in later)
    return result if is_settled else None


def _matches(argument: Operand, annotation: str) -> bool | None:
    """Whether an argument is among the literals or built-in classes of an annotation. None if unknown."""
    classes = {each.strip().partition("[")[0] for each in annotation.split("|")}
    if classes <= _DISTINCT_CLASSES and argument.class_name in _DISTINCT_CLASSES:
        return argument.class_name in classes
    literal = argument.literal
    listed = _ONLY_LITERALS.fullmatch(annotation)
    if literal is UNKNOWN or not listed:
        return None
    return repr(literal) in (each.strip().replace('"', "'") for each in (listed[1] or listed[2]).split(","))
