"""One file's syntax tree, with what `ast` lacks, such as a node's parent. Each is worked out on first use."""

import ast
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property

from docs_index_core.syntax import Definition, statements

from ..analysis import Event, Observations, Operand

CATCH_ALL = frozenset({"Exception", "BaseException"})

_SHARED_FIELDS = ("ctx", "op", "ops")
"""Their nodes are shared by the whole tree, and so have no one parent."""
_NOTHING_KNOWN = Operand(ast.Constant(None))


class Code:
    event: Event
    """The one that is being matched."""

    def __init__(self, seen: Observations, text: str) -> None:
        self.tree = seen.tree
        self.postpones_annotations = seen.postpones_annotations
        self.remembered: dict[tuple[object, ast.AST], Sequence[ast.AST]] = {}
        """What conditions have found in a whole scope, which many events ask for."""
        self._seen = seen
        self.text = text
        self._operands: dict[ast.AST, Operand] = {}
        self._parents: dict[ast.AST, ast.AST] = {}
        self._descendants: dict[ast.AST, list[ast.AST]] = {}
        self._words: dict[str, bool] = {}
        self._supplied: dict[ast.AST, ast.expr] = {}

    def describe(self, node: ast.AST) -> Operand:
        node = self._supplied.get(node, node)
        if node not in self._operands:
            self._operands[node] = self._seen.describe(node) if isinstance(node, ast.expr) else _NOTHING_KNOWN
        return self._operands[node]

    def origin(self, node: ast.AST) -> ast.AST:
        """The expression that made a variable's value. Any other node is its own origin."""
        node = self._supplied.get(node, node)
        return self._seen.origins.get(node, node)

    def string(self, node: ast.AST) -> str | None:
        """A string or bytes, with `GAP` for each unknown part."""
        node = self.origin(node)
        return self._seen.text(node) if isinstance(node, ast.expr) else None

    def supposing(self, node: ast.expr, value: ast.expr) -> "Code":
        """The same code, as if an expression had this value."""
        supposed = copy(self)
        supposed._supplied = {node: value}
        return supposed

    def calls_of(self, function: ast.AST) -> list[ast.Call]:
        return self._seen.calls.get(function, [])

    def mentions(self, word: str) -> bool:
        if word not in self._words:
            # A pattern that starts with its word is searched many times faster than one that starts with \b.
            self._words[word] = word in self.text and bool(re.search(rf"{word}\b(?<!\w{word})", self.text))
        return self._words[word]

    def descendants(self, node: ast.AST) -> list[ast.AST]:
        """The node and all below it."""
        if node not in self._descendants:
            found = self._descendants[node] = [node]
            for parent in found:
                for name in parent._fields:
                    held = getattr(parent, name, None)
                    for child in held if isinstance(held, list) else (held,):
                        if isinstance(child, ast.AST) and name not in _SHARED_FIELDS:
                            self._parents[child] = parent
                            found.append(child)
        return self._descendants[node]

    def parent(self, node: ast.AST) -> ast.AST | None:
        # Most questions stay within the event's own statement, which is quicker to walk than the file.
        for scope in (*reversed(self.event.parents), self.tree):
            if node not in self._parents and not isinstance(scope, ast.Lambda):
                self._walk_statement_at(getattr(node, "lineno", 0), scope)
        if node not in self._parents and node is not self.tree:
            self.descendants(self.tree)
        return self._parents.get(node)

    def _walk_statement_at(self, line: int, scope: ast.Module | Definition) -> None:
        place = bisect_left(scope.body, line, key=lambda statement: statement.end_lineno or 0)
        for statement in scope.body[place : place + 1]:
            self._parents[statement] = scope
            self.descendants(statement)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Innermost first."""
        while parent := self.parent(node):
            yield (node := parent)

    def definitions_around(self, node: ast.AST) -> list[ast.AST]:
        """Innermost first."""
        if node is self.event.node:
            return [each for each in reversed(self.event.parents) if each is not node]
        return [each for each in self.ancestors(node) if isinstance(each, Definition | ast.Lambda)]

    @cached_property
    def readers(self) -> dict[ast.AST, list[ast.AST]]:
        """For an expression, the variables that are read while they hold its value."""
        readers: defaultdict[ast.AST, list[ast.AST]] = defaultdict(list)
        for variable, origin in self._seen.origins.items():
            if variable is not origin:
                readers[origin].append(variable)
        return readers

    @cached_property
    def reads(self) -> dict[str, list[ast.AST]]:
        """The names and attributes that are read, by identifier."""
        reads: defaultdict[str, list[ast.AST]] = defaultdict(list)
        for node in self.descendants(self.tree):
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                reads[identifier(node)].append(node)
        return reads

    @cached_property
    def definitions(self) -> list[Definition]:
        everywhere = statements(self.tree.body, enters_definitions=True)
        return [statement for statement in everywhere if isinstance(statement, Definition)]


def identifier(node: ast.AST) -> str:
    """The last name by which a node is spelled, or which it binds. Empty if it has none."""
    match node:
        case ast.Name(name) | ast.Attribute(attr=name) | ast.arg(name) | ast.keyword(str(name)):
            return name
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.Assign([target, *_]) | ast.AnnAssign(target):
            return identifier(target)
        case _:
            return ""


def field(node: ast.AST, name: str) -> list[ast.AST]:
    """The nodes in a field, whether it holds one, many or none."""
    held = getattr(node, name, None)
    return [each for each in (held if isinstance(held, list) else [held]) if isinstance(each, ast.AST)]
