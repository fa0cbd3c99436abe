"""Holds the arguments of a call to a signature, as Python does."""

import ast
from dataclasses import dataclass
from typing import Literal

from docs_index_core.api import Parameter, Signature


@dataclass(frozen=True, slots=True)
class Mismatch:
    kind: Literal["unknown keyword", "positional-only", "repeated", "missing", "too many"]
    parameter: str = ""
    """For "too many": the keyword-only parameter that comes next, if there is one."""


def bind_arguments(signature: Signature, call: ast.Call) -> dict[str, ast.expr] | Mismatch:
    """The argument that each named parameter surely gets, or why the call surely fails."""
    by_position = [each for each in signature.parameters if each.kind in ("positional-only", "positional")]
    by_keyword = {each.name for each in signature.parameters if each.kind in ("positional", "keyword-only")}
    kinds = {each.kind for each in signature.parameters}
    positional = _before_unpacking(call.args)
    bound = {each.name: argument for each, argument in zip(by_position, positional, strict=False)}
    for keyword in call.keywords:
        if keyword.arg in by_keyword:
            if keyword.arg in bound:
                return Mismatch("repeated", keyword.arg)
            bound[keyword.arg] = keyword.value
        elif keyword.arg and "**kwargs" not in kinds:
            is_named = any(each.name == keyword.arg for each in by_position)
            return Mismatch("positional-only" if is_named else "unknown keyword", keyword.arg)
    if len(positional) > len(by_position) and "*args" not in kinds:
        following = (each.name for each in signature.parameters if each.kind == "keyword-only")
        return Mismatch("too many", next(following, ""))
    for parameter in signature.parameters:
        if parameter.default is None and parameter.name not in bound and not _may_be_given(parameter, call):
            return Mismatch("missing", parameter.name)
    return bound


def is_unpacking(call: ast.Call) -> bool:
    return len(_before_unpacking(call.args)) < len(call.args) or any(not each.arg for each in call.keywords)


def _before_unpacking(arguments: list[ast.expr]) -> list[ast.expr]:
    starred = (place for place, each in enumerate(arguments) if isinstance(each, ast.Starred))
    return arguments[: next(starred, None)]


def _may_be_given(parameter: Parameter, call: ast.Call) -> bool:
    return parameter.kind in ("*args", "**kwargs") or is_unpacking(call)
