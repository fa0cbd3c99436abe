"""Tells from a function's source whether, as a decorator, it leaves a signature as it is."""

import ast

from docs_index_builder._api.summaries.records import Trait
from docs_index_core.syntax import Function, dotted, last_name, statements

_RETURN_AN_ARGUMENT = {"cast": 1, "update_wrapper": 0}


def decorator_traits(function: Function, body: list[ast.stmt], *, is_method: bool) -> int:
    """`body` is all of the function's statements."""
    results = [_unwrapped(each.value) for each in body if isinstance(each, ast.Return)]
    if not results or not all(isinstance(each, ast.Name) for each in results):
        return Trait.NONE
    positional = [each.arg for each in function.args.posonlyargs + function.args.args][is_method:]
    subject = positional[0] if positional else ""
    nested = {each.name: each for each in body if isinstance(each, Function)}
    names = set(map(dotted, results))
    if not names <= {subject, *nested} or names & _reassigned(body):
        return Trait.NONE
    inner = [each for each in body if isinstance(each, Function) and each.name in names]
    if all(_only_forwards(each, subject) for each in inner):
        return Trait.DECORATOR | (Trait.NONE if inner else Trait.RETURNS_ARGUMENT)
    traits = [decorator_traits(each, list(statements(each.body)), is_method=False) for each in inner]
    if subject in names or not all(each & Trait.DECORATOR for each in traits):
        return Trait.NONE
    is_same = all(each & Trait.RETURNS_ARGUMENT for each in traits)
    return Trait.DECORATOR_FACTORY | (Trait.RETURNS_ARGUMENT if is_same else Trait.NONE)


def _unwrapped(result: ast.expr | None) -> ast.expr | None:
    if isinstance(result, ast.Call) and (place := _RETURN_AN_ARGUMENT.get(last_name(result))) is not None:
        return result.args[place] if place < len(result.args) else None
    return result


def _reassigned(body: list[ast.stmt]) -> set[str]:
    return {dotted(target) for each in body if isinstance(each, ast.Assign) for target in each.targets}


def _only_forwards(wrapper: Function, wrapped: str) -> bool:
    """Whether `def wrapper(*args, **kwargs)` uses `kwargs` only to call `wrapped(*args, **kwargs)`."""
    arguments = wrapper.args
    if not arguments.vararg or not arguments.kwarg or arguments.kwonlyargs or arguments.defaults:
        return False
    if any(last_name(each) != "wraps" for each in wrapper.decorator_list):
        return False
    rest, keywords = arguments.vararg.arg, arguments.kwarg.arg
    leading = [each.arg for each in arguments.posonlyargs + arguments.args]
    expected = f"{wrapped}({', '.join([*leading, f'*{rest}', f'**{keywords}'])})"
    nodes = list(ast.walk(wrapper))
    calls = [
        ast.unparse(node) for node in nodes if isinstance(node, ast.Call) and dotted(node.func) == wrapped
    ]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    return (
        set(calls) == {expected}
        and sum(name.id == keywords for name in names) == len(calls)
        and not any(name.id == rest and isinstance(name.ctx, ast.Store) for name in names)
    )
