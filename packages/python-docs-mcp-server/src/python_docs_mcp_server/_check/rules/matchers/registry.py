"""A matcher takes the file's code, a node, and the constants that the condition gives it."""

import ast
from collections.abc import Callable, Sequence
from typing import TypeVar

Nodes = Sequence[ast.AST]

_Step = TypeVar("_Step", bound=Callable[..., Nodes])
_Test = TypeVar("_Test", bound=Callable[..., object])

STEPS: dict[str, Callable[..., Nodes]] = {}
TESTS: dict[str, Callable[..., object]] = {}


def step(function: _Step) -> _Step:
    """Leads from a node to related ones."""
    STEPS[function.__name__.rstrip("_")] = function
    return function


def test(function: _Test) -> _Test:
    """Keeps the nodes of which it is true."""
    TESTS[function.__name__] = function
    return function
