"""Holds the arguments of a call to a signature, as Python does."""

import ast
from dataclasses import dataclass
from typing import Literal

from docs_index_core.api import ApiParameter, Signature
from docs_index_core.syntax import Function


@dataclass(frozen=True, slots=True)
class Mismatch:
    kind: Literal["unknown keyword", "positional-only", "repeated", "missing", "too many"]
    parameter: str = ""
    """For "too many": the keyword-only parameter that comes next, if there is one."""


def bind_arguments(signature: Signature, call: ast.Call) -> dict[str, ast.expr] | Mismatch:
    """The argument that each named parameter surely gets, or why the call surely fails."""
    by_position = [
        each.name for each in signature.parameters if each.kind in ("positional-only", "positional")
    ]
    kinds = {each.name: each.kind for each in signature.parameters}
    positional = _before_unpacking(call.args)
    bound = dict(zip(by_position, positional, strict=False))
    for keyword in call.keywords:
        if keyword.arg and kinds.get(keyword.arg) in ("positional", "keyword-only"):
            if keyword.arg in bound:
                return Mismatch("repeated", keyword.arg)
            bound[keyword.arg] = keyword.value
        elif keyword.arg and "**kwargs" not in kinds.values():
            return Mismatch(
                "positional-only" if keyword.arg in by_position else "unknown keyword", keyword.arg
            )
    if len(positional) > len(by_position) and "*args" not in kinds.values():
        following = (each.name for each in signature.parameters if each.kind == "keyword-only")
        return Mismatch("too many", next(following, ""))
    for parameter in signature.parameters:
        if parameter.default is None and parameter.name not in bound and not _may_be_given(parameter, call):
            return Mismatch("missing", parameter.name)
    return bound


def given_to(function: Function, call: ast.Call) -> dict[str, ast.expr]:
    """The arguments in a call of one of the code's own functions, by parameter."""
    by_position = (*function.args.posonlyargs, *function.args.args)
    names = [each.arg for each in by_position if each.arg not in ("self", "cls")]
    given = dict(zip(names, _before_unpacking(call.args), strict=False))
    return given | {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}


def is_unpacking(call: ast.Call) -> bool:
    return len(_before_unpacking(call.args)) < len(call.args) or any(not each.arg for each in call.keywords)


def _before_unpacking(arguments: list[ast.expr]) -> list[ast.expr]:
    kinds = list(map(type, arguments))
    return arguments[: kinds.index(ast.Starred)] if ast.Starred in kinds else arguments


def _may_be_given(parameter: ApiParameter, call: ast.Call) -> bool:
    return parameter.kind in ("*args", "**kwargs") or is_unpacking(call)
