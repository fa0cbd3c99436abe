"""scikit-learn's pipelines, whose steps are given a parameter as `step__parameter`."""

import ast

from ..code import Code, identifier
from .context import parent, uses
from .registry import Nodes, step
from .values import entries


@step
def nested_entry(code: Code, node: ast.AST, wanted: str) -> Nodes:
    """What a grid holds for a parameter, of whichever step."""
    return [held for key, held in entries(code, node) if key.rpartition("__")[2] == wanted]


@step
def step_entry(code: Code, node: ast.AST, wanted: str) -> Nodes:
    """What any grid or set_params() of the file holds for a parameter of the step that this call makes."""
    names = _step_names(code, node)
    found: list[ast.AST] = []
    for grid in code.descendants(code.tree) if names else ():
        given = {tuple(key.split("__")[-2:]): held for key, held in _settings(code, grid)}
        # A grid may put another estimator in the step's place.
        found += (given[name, wanted] for name in names if (name, wanted) in given and (name,) not in given)
    return found


def _step_names(code: Code, estimator: ast.AST) -> set[str]:
    """Those that no other step of the file has."""
    holders = [holder for use in uses(code, estimator) for holder in parent(code, use)]
    if any(isinstance(each, ast.Call) and identifier(each.func) == "make_pipeline" for each in holders):
        return {(code.describe(estimator).made_by or "").rpartition(".")[2].lower()}
    if not (names := {name for each in holders if (name := _name_of_pair(each))}):
        return names
    return names - {_name_of_pair(each) for each in code.descendants(code.tree) if each not in holders}


def _name_of_pair(node: ast.AST) -> str | None:
    match node:
        case ast.Tuple([ast.Constant(str(name)), _, *_]):
            return name
        case _:
            return None


def _settings(code: Code, node: ast.AST) -> list[tuple[str, ast.AST]]:
    if isinstance(node, ast.Call) and identifier(node.func) == "set_params":
        return [(each.arg, each.value) for each in node.keywords if each.arg]
    return entries(code, node) if isinstance(node, ast.Dict | ast.Call) else []
