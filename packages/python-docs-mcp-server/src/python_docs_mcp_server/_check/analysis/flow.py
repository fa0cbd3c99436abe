"""Where the pass is, and what it has seen."""

import ast
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from docs_index_core.syntax import Feature

from .scopes import Scope, attribute_assignments, volatile_names
from .stdlib import ALL_VERSIONS, KNOWN_PLATFORM, NO_VERSIONS, Availability, Stdlib, VersionSet
from .values import Value

Failure = Literal["ModuleNotFoundError", "ImportError", "AttributeError", "NameError", "TypeError"]
IMPORT_FAILURES = ("ModuleNotFoundError", "ImportError")
Located = ast.expr | ast.stmt | ast.alias | ast.arg | ast.keyword | ast.ExceptHandler
Position = tuple[int, int]
"""A line and a byte offset, as `ast` gives them."""


@dataclass(frozen=True, slots=True)
class Use:
    """A use of a name, or of one keyword of a call, that may give trouble."""

    position: Position
    name: str
    fact: Availability | None
    """`None` if the name never existed."""
    failure: Failure
    reach: VersionSet
    keyword: str | None = None
    warned: VersionSet = NO_VERSIONS
    """Where its owner is deprecated too, and has drawn the warning."""
    unless: str = ""
    """It is no trouble if the code provides this itself."""
    excuse: str = ""
    """Why a failure here is worth only a warning."""


@dataclass(slots=True)
class Observations:
    uses: list[Use] = field(default_factory=list[Use])
    features: list[tuple[Feature, Position, VersionSet]] = field(default_factory=list)
    syntax_errors: list[tuple[str, Position]] = field(default_factory=list)
    """Those that Python's compiler finds, and its parser does not."""
    provided: set[str] = field(default_factory=set[str])
    """What the code binds anywhere: `name`, `.attribute` and `module.attribute`."""


@dataclass(slots=True)
class TryBlock:
    """A `try` body, or a `with` block that expects exceptions."""

    expected: frozenset[str]
    catches_all: bool
    is_try: bool = False
    failing: VersionSet = NO_VERSIONS
    """Where an expected failure is certain."""
    probes_library: bool = False
    imports_other: bool = False

    def expects(self, failure: Failure) -> bool:
        if failure == "ModuleNotFoundError" and "ImportError" in self.expected:
            return True
        # Around an import, a catch-all is a probe. Around other code, it is error handling.
        return failure in self.expected or (self.catches_all and failure in IMPORT_FAILURES)


class Flow:
    def __init__(self, library: Stdlib, text: str, *, is_snippet: bool) -> None:
        self.library = library
        self.is_snippet = is_snippet
        self.seen = Observations()
        self.scope = Scope("module")
        self.reach: VersionSet = ALL_VERSIONS
        self.attempts: list[TryBlock] = []
        self.mentions: defaultdict[str, VersionSet] = defaultdict(int)
        """Where each name or attribute is read."""
        self.depth = 0
        self._text = text
        self._volatile = volatile_names(text)

    def bind(self, name: str, value: Value) -> None:
        self.seen.provided.add(name)
        self.scope.bind(name, None if name in self._volatile else value)

    def is_assigned_once(self, attribute: str) -> bool:
        return self._attribute_assignments[attribute] == 1

    @cached_property
    def _attribute_assignments(self) -> Counter[str]:
        return attribute_assignments(self._text)

    def attempt_for(self, failure: Failure) -> TryBlock | None:
        return next((attempt for attempt in reversed(self.attempts) if attempt.expects(failure)), None)

    def record(self, use: Use) -> None:
        if attempt := self.attempt_for(use.failure):
            failing = use.reach & ~KNOWN_PLATFORM & (use.fact.absent if use.fact else ALL_VERSIONS)
            attempt.failing |= failing
            self.reach &= ~failing
        elif use.reach:
            self.seen.uses.append(use)

    @property
    def excuse(self) -> str:
        return "A catch-all handler hides this." if any(each.catches_all for each in self.attempts) else ""

    def note_syntax(self, feature: Feature, node: Located) -> None:
        """Guards do not count: a file is parsed whole before any of it runs."""
        self.seen.features.append((feature, position_of(node), ALL_VERSIONS))

    def reject(self, node: Located, message: str) -> None:
        self.seen.syntax_errors.append((message, position_of(node)))

    def require_function(self, node: Located, keyword: str, *, is_async: bool = False) -> None:
        kind = self.scope.kind
        if kind == "module" and self.is_snippet:
            return
        if kind != "async function" and (is_async or kind != "function"):
            self.reject(node, f"'{keyword}' outside {'async ' * is_async}function")


def position_of(node: Located) -> Position:
    if isinstance(node, ast.Attribute) and node.end_lineno != node.lineno:
        # In a chain of calls over several lines, the line that matters is the attribute's own.
        return node.end_lineno or node.lineno, max((node.end_col_offset or 0) - len(node.attr.encode()), 0)
    return node.lineno, node.col_offset
