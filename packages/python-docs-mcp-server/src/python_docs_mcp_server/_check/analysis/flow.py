"""Where the walk is, and how it records what it sees there."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from docs_index_core.api import Packages
from docs_index_core.syntax import Feature, Parsed, RetiredFeature

from .records.events import ANY_SUBJECT, Action, Event, Parent, Watchlist
from .records.observations import Observations
from .records.stdlib import Stdlib
from .records.uses import Failure, SyntaxUse, Use, position_of
from .records.values import UNKNOWN_BINDING, Binding, Value
from .records.versions import ALL_VERSIONS, ASSUMPTIONS, NO_VERSIONS, VersionSet
from .scopes import Scope, attribute_assignments, volatile_names

_PYTHON2_TEST = re.compile(r"\bPY[23]K?\b|version_info(\[0\]|\.major)")
_NOTHING = frozenset[str]()
IMPORT_FAILURES = ("ModuleNotFoundError", "ImportError")


@dataclass(frozen=True, slots=True)
class Libraries:
    """What the walk may ask about. One serves many files."""

    stdlib: Stdlib
    packages: Packages | None
    aliases: Mapping[str, str]
    watchlist: Watchlist


@dataclass(frozen=True, slots=True)
class Options:
    """What is known of one piece of code. See `Checker.check`."""

    is_snippet: bool
    is_notebook: bool
    own_modules: Container[str]
    checkpoint: Callable[[], None]


@dataclass(slots=True)
class TryBlock:
    """A `try` body, or a `with` block that expects exceptions."""

    expected: frozenset[str]
    catches_all: bool
    failing: VersionSet = NO_VERSIONS
    """Where an expected failure is certain."""
    expected_uses: list[Use] = field(default_factory=list[Use])
    probes_stdlib: bool = False
    imports_package: bool = False
    imports_unknown: bool = False
    fails_in_package: bool = False

    def expects(self, failure: Failure) -> bool:
        if failure == "ModuleNotFoundError" and "ImportError" in self.expected:
            return True
        # Around an import, a catch-all is a probe. Around other code, it is error handling.
        return failure in self.expected or (self.catches_all and failure in IMPORT_FAILURES)


class Flow:
    def __init__(self, parsed: Parsed, libraries: Libraries, options: Options) -> None:
        self.parsed = parsed
        self.stdlib = libraries.stdlib
        self.watchlist = libraries.watchlist
        self.aliases = libraries.aliases
        self.options = options
        self.seen = Observations(parsed.tree)
        self.scope = Scope("module")
        self.parents: tuple[Parent, ...] = ()
        self.reachable: VersionSet = ALL_VERSIONS
        self.try_blocks: list[TryBlock] = []
        self.mentions: defaultdict[str, VersionSet] = defaultdict(int)
        """Where each name or attribute is read."""
        self.depth = 0
        self.unused: ast.expr | None = None
        """The last expression whose value we do not follow, such as a statement or an argument."""
        self.is_for_type_checkers = False
        """Whether this is under `if TYPE_CHECKING`."""
        self.bound_for_type_checkers: set[str] = set()
        self.volatile = volatile_names(parsed.text)

    def bind(self, name: str, value: Value, origin: ast.expr | None = None) -> None:
        (self.bound_for_type_checkers if self.is_for_type_checkers else self.seen.provided).add(name)
        is_known = (value or origin) and name not in self.volatile
        self.scope.bind(name, Binding(value, origin) if is_known else UNKNOWN_BINDING)

    @cached_property
    def attribute_assignments(self) -> Counter[str]:
        return attribute_assignments(self.parsed.text)

    @cached_property
    def supports_python2(self) -> bool:
        return _PYTHON2_TEST.search(self.parsed.text) is not None

    def block_expecting(self, failure: Failure) -> TryBlock | None:
        for block in reversed(self.try_blocks):
            if block.expects(failure):
                return block
        return None

    def record(self, use: Use, failure: Failure, fails_on: VersionSet) -> None:
        """Keeps a use, unless the code expects its failure. Then nothing follows it where it fails."""
        if block := self.block_expecting(failure):
            failing = use.reachable & fails_on & ~ASSUMPTIONS
            block.failing |= failing
            block.expected_uses.append(use)
            self.reachable &= ~failing
        elif use.reachable:
            if any(block.catches_all for block in self.try_blocks):
                use.excuse = "A catch-all handler hides this."
            self.seen.uses.append(use)

    def notify(self, action: Action, node: ast.AST, *values: Value) -> None:
        """Records an event for each watched subject among `values`."""
        subjects = [ANY_SUBJECT] if action in self.watchlist.unconditional else []
        for value in values:
            if value:
                subjects += self.watchlist.subjects(action, value)
        if subjects:
            self._add_events(action, node, subjects)

    def notify_member(
        self,
        action: Action,
        node: ast.AST,
        owner: Value,
        name: str,
        *,
        member: Value = None,
        assigned: ast.expr | None = None,
    ) -> None:
        subjects = self.watchlist.subjects_of_member(action, owner, name)
        if member:
            subjects += self.watchlist.subjects(action, member)
        if subjects:
            self._add_events(action, node, subjects, assigned)

    def notify_name(self, action: Action, node: ast.AST, name: str) -> None:
        if self.watchlist.has(action, name):
            self._add_events(action, node, [name])

    def _add_events(
        self, action: Action, node: ast.AST, subjects: list[str], assigned: ast.expr | None = None
    ) -> None:
        if self.reachable:
            caught = _NOTHING
            for block in self.try_blocks:
                caught |= block.expected
            for subject in dict.fromkeys(subjects):
                event = Event(action, subject, node, self.reachable, caught, self.parents, assigned)
                self.seen.events.append(event)

    def note_syntax(
        self, feature: Feature | RetiredFeature, node: ast.AST, reachable: VersionSet = ALL_VERSIONS
    ) -> None:
        """As a rule guards do not count: a file is parsed whole before any of it runs."""
        self.seen.syntax.append(SyntaxUse(position_of(node), feature, reachable))

    def reject(self, node: ast.AST, message: str) -> None:
        self.seen.syntax_errors.append((message, position_of(node)))

    def require_function(self, node: ast.AST, keyword: str, *, is_async: bool = False) -> None:
        kind, options = self.scope.kind, self.options
        if kind == "module" and (options.is_snippet or (is_async and options.is_notebook)):
            return
        if kind != "async function" and (is_async or kind != "function"):
            self.reject(node, f"'{keyword}' outside {'async function' if is_async else 'function'}")
