"""Remembers answers, and ends the loops that circular imports, aliases and base classes would make."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar, cast

from docs_index_builder._api.resolving.nodes import Node, Unread

MAX_STEPS = 60
"""How many aliases, imports and bases one name may lead through."""
_MAX_RETRIES = 10_000
"""Without a limit, modules that all import each other would take exponential time."""

Question = tuple[object, ...]
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])


class Memo:
    def __init__(self) -> None:
        self._answers: dict[Question, Any] = {}
        self._under_way: set[Question] = set()
        self._loops_cut = 0
        self._retries = 0
        self.memory = 0
        """An estimate of the bytes that the answers take."""

    def answer(self, question: Question, compute: Callable[[], T], in_loop: T) -> T:
        """Computes it once. A question that leads back to itself, or too deep, gets `in_loop` there."""
        if question in self._answers:
            return self._answers[question]
        if question in self._under_way or len(self._under_way) > MAX_STEPS:
            self._loops_cut += 1
            return in_loop
        self._under_way.add(question)
        cut_before = self._loops_cut
        try:
            answer = compute()
        finally:
            self._under_way.discard(question)
        # If `a` imports from `b` and `b` from `a`, then `b` seems to lack the name while `a` is being
        # asked. That is no answer to keep: `b` may have it once `a` is known.
        is_failure = answer is None or isinstance(answer, Unread)
        is_inside_loop = self._under_way and self._loops_cut > cut_before
        if is_failure and is_inside_loop and self._retries < _MAX_RETRIES:
            self._retries += 1
        else:
            self._answers[question] = answer
            self.memory += 400 + (len(answer) if isinstance(answer, str) else 0)
        return answer


def remembered(*, in_loop: object) -> Callable[[F], F]:
    """For a function of a resolver, a node and perhaps a name. The resolver's memo keeps its results."""

    def decorate(function: F) -> F:
        @wraps(function)
        def ask(resolver: Any, node: Node, *names: str) -> object:
            question = (function, node.path, node.binding.line, *names)
            return resolver.memo.answer(question, partial(function, resolver, node, *names), in_loop)

        return cast(F, ask)

    return decorate
