"""Where the walk is, and how it records what it sees there."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Generator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from typing import Protocol

from docs_index_core.api import Packages
from docs_index_core.syntax import Feature, Parsed, RetiredFeature

from .records.events import ANY_SUBJECT, Action, Event, Guard, Parent, Watchlist
from .records.observations import Observations
from .records.project import ProjectFile
from .records.stdlib import Stdlib
from .records.uses import Failure, PackageProblem, SyntaxUse, Use, position_of
from .records.values import UNKNOWN_VARIABLE, Value, Variable
from .records.versions import ALL_VERSIONS, ASSUMPTIONS, NO_VERSIONS, VersionSet, is_as_installed
from .scopes import Branch, Scope, attribute_assignments, sets_any_attribute, volatile_names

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


class ProjectNames(Protocol):
    room: int
    """How many more imports or helpers may be followed, one inside the other."""

    def value(self, file: ProjectFile, name: str, asking: "Options") -> Value:
        """What a top-level name of another file holds."""
        ...


@dataclass(frozen=True, slots=True)
class Options:
    """What is known of one piece of code. See `Checker.check`."""

    is_snippet: bool
    is_notebook: bool
    own_modules: Container[str]
    checkpoint: Callable[[], None]
    project_names: ProjectNames
    file: ProjectFile | None
    records_all: bool = False
    """Whether to keep the calls and members that give no trouble today, for a preview of an upgrade."""
    is_outline: bool = False
    """Whether it is a part of another file's outline, which is walked only for the value of a name."""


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
    """Whether it surely fails with the packages that are installed."""

    def expects(self, failure: Failure) -> bool:
        if failure == "ModuleNotFoundError" and "ImportError" in self.expected:
            return True
        # Around an import, a catch-all is a probe. Around other code, it is error handling.
        return failure in self.expected or (self.catches_all and failure in IMPORT_FAILURES)


class Flow:
    """The walk's place: its scope, the versions that reach it, and the `try` blocks around it.

    Only the methods here change these. A guard narrows `reachable` for one part of the code (`only_on`),
    for the rest of its block (`narrow`), or for a branch (`enter`, `leave` and `rejoin`).
    """

    def __init__(self, parsed: Parsed, libraries: Libraries, options: Options) -> None:
        self.parsed = parsed
        self.stdlib = libraries.stdlib
        self.watchlist = libraries.watchlist
        self.aliases = libraries.aliases
        self.options = options
        self.seen = Observations(parsed.tree, libraries.stdlib)
        self.scope = Scope("module")
        self.parents: tuple[Parent, ...] = ()
        self.reachable: VersionSet = ALL_VERSIONS
        self.try_blocks: tuple[TryBlock, ...] = ()
        self.mentions: defaultdict[str, VersionSet] = defaultdict(int)
        """Where each name or attribute is read."""
        self.depth = 0
        self.unused: ast.expr | None = None
        """The last expression whose value we do not follow, such as a statement or an argument."""
        self.is_for_type_checkers = False
        """Whether this is under `if TYPE_CHECKING`."""
        self.bound_for_type_checkers: set[str] = set()
        self.probed_members: set[str] = set()
        """The names that `hasattr` has asked about on a value of unknown class."""
        self.handed_on: set[str] = set()
        """The variables that have been an argument of some call."""
        self.tried_calls: set[ast.Call] = set()
        """The calls of the code's own functions that stand where a failure is expected."""
        self.returned_origins: dict[ast.AST, ast.expr] = {}
        """For a function that gives a package's object: the expression that made it."""
        self.volatile = volatile_names(parsed.text)

    def narrow(self, versions: VersionSet) -> None:
        """What follows in this branch runs only on `versions`, as after an `assert`."""
        self.reachable &= versions

    def only_on(self, versions: VersionSet) -> AbstractContextManager[None]:
        return self.at(self.reachable & versions, self.try_blocks)

    @contextmanager
    def at(self, reachable: VersionSet, try_blocks: tuple[TryBlock, ...]) -> Generator[None]:
        """Goes to code with these guards, and comes back."""
        outer = self.reachable, self.try_blocks
        self.reachable, self.try_blocks = reachable, try_blocks
        yield
        self.reachable, self.try_blocks = outer

    @contextmanager
    def inside(self, scope: Scope, parents: tuple[Parent, ...]) -> Generator[None]:
        outer = self.scope, self.parents
        self.scope, self.parents = scope, parents
        yield
        self.scope, self.parents = outer

    @contextmanager
    def expecting(self, block: TryBlock) -> Generator[None]:
        self.try_blocks += (block,)
        yield
        self.try_blocks = self.try_blocks[:-1]

    def enter(self, versions: VersionSet) -> None:
        """Starts a branch that `versions` take."""
        self.reachable = versions
        self.scope.layers.append({})

    def leave(self, start: VersionSet, has_left: bool) -> Branch:
        """Ends it. `has_left`: its last statement is never passed, as a `return` is not."""
        variables = self.scope.layers.pop()
        return Branch(start, NO_VERSIONS, None) if has_left else Branch(start, self.reachable, variables)

    def rejoin(self, before: VersionSet, branches: list[Branch], *, by_probe: bool = False) -> bool:
        """Continues after whichever of `branches` was taken. True if none gets that far."""
        open_ends = [branch for branch in branches if branch.variables is not None]
        self.scope.merge(open_ends, by_probe=by_probe)
        is_narrowed = len(open_ends) < len(branches) or any(each.start != each.end for each in branches)
        ends = (branch.end for branch in open_ends)
        self.reachable = reduce(or_, ends) if is_narrowed and open_ends else before
        return not open_ends

    def note_guard(self, node: ast.AST) -> None:
        self.seen.guards[node] = self.guard

    @property
    def guard(self) -> Guard:
        return Guard(self.reachable, self._caught())

    def _caught(self) -> frozenset[str]:
        return _NOTHING.union(*(block.expected for block in self.try_blocks)) if self.try_blocks else _NOTHING

    def bind(self, name: str, value: Value, origin: ast.expr | None = None) -> None:
        (self.bound_for_type_checkers if self.is_for_type_checkers else self.seen.provided).add(name)
        is_known = (value or origin) and name not in self.volatile
        self.scope.bind(name, Variable(value, origin) if is_known else UNKNOWN_VARIABLE)

    @cached_property
    def attribute_assignments(self) -> Counter[str]:
        return attribute_assignments(self.parsed.text)

    @cached_property
    def sets_any_attribute(self) -> bool:
        return sets_any_attribute(self.parsed.text)

    @cached_property
    def supports_python2(self) -> bool:
        return _PYTHON2_TEST.search(self.parsed.text) is not None

    def block_expecting(self, failure: Failure) -> TryBlock | None:
        for block in reversed(self.try_blocks):
            if block.expects(failure):
                return block
        return None

    def use(self, node: ast.AST, name: str, problem: PackageProblem) -> Use:
        return Use(position_of(node), name, problem, self.reachable)

    def record_in_package(self, use: Use, failure: Failure) -> None:
        """A package has one release, so a use fails on every Python or on none."""
        if not is_as_installed(self.reachable):
            return
        is_warning = failure == "Warning"
        if not is_warning and (block := self.block_expecting(failure)):
            block.fails_in_package = True
        self.record(use, failure, NO_VERSIONS if is_warning else ALL_VERSIONS)

    def record(self, use: Use, failure: Failure, fails_on: VersionSet) -> None:
        """Keeps a use, unless the code expects its failure. Then nothing follows it where it fails."""
        if block := self.block_expecting(failure):
            failing = use.reachable & fails_on & ~ASSUMPTIONS
            block.failing |= failing
            block.expected_uses.append(use)
            self.narrow(~failing)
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

    def notify_name(self, action: Action, node: ast.AST, name: str, assigned: ast.expr | None = None) -> None:
        if self.watchlist.has(action, name):
            self._add_events(action, node, [name], assigned)

    def _add_events(
        self, action: Action, node: ast.AST, subjects: list[str], assigned: ast.expr | None = None
    ) -> None:
        if self.reachable:
            for subject in dict.fromkeys(subjects):
                caught = self._caught()
                if subject.rpartition(".")[2] in self.probed_members:
                    caught |= {"AttributeError"}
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
