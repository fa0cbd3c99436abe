"""A parsed file, and the parsing of the pieces of text that summaries keep."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

Function = ast.FunctionDef | ast.AsyncFunctionDef
_ODD_ESCAPE = re.compile(r"""\\[^\n\\'"nt]""")
_UNKNOWN = ast.Constant(...)


class Source:
    def __init__(self, text: str) -> None:
        """Raises SyntaxError or RefusedError."""
        # Imported late: with an index at hand, no file is parsed.
        from docs_index_core.syntax import parse

        parsed = parse(text, is_snippet=False)
        self.tree = parsed.tree
        self.data = parsed.text.encode()
        """Positions in the tree count bytes."""
        self.line_starts = [0, 0, *accumulate(map(len, self.data.splitlines(keepends=True)))]

    def start(self, node: ast.stmt | ast.expr) -> int:
        return self.line_starts[node.lineno] + node.col_offset

    def end(self, node: ast.stmt | ast.expr) -> int:
        return self.line_starts[node.end_lineno or node.lineno] + (node.end_col_offset or 0)

    def text(self, node: ast.stmt | ast.expr | None) -> str:
        return "" if node is None else self.data[self.start(node) : self.end(node)].decode()

    def header(self, node: Function | ast.ClassDef) -> str:
        """From `def` or `class` up to the body."""
        first = node.body[0]
        end = self.start(first)
        if decorators := getattr(first, "decorator_list", None):
            end = self.data.rfind(b"@", 0, self.start(decorators[0]))
        return self.data[self.start(node) : end].decode().rstrip()

    def comment_doc(self, statement: ast.stmt) -> str:
        """The `#:` comments with which Sphinx documents an attribute, above it or after it."""
        lines: list[str] = []
        number = statement.lineno - 1
        while number and (line := self._line(number).lstrip()).startswith(b"#:"):
            lines.append(line[3:].decode())
            number -= 1
        after = self._line(statement.end_lineno or 0)[statement.end_col_offset :].lstrip()
        return "\n".join(reversed(lines)) or (after[2:].decode().strip() if after.startswith(b"#:") else "")

    def _line(self, number: int) -> bytes:
        return self.data[self.line_starts[number] : self.line_starts[number + 1] - 1]


def parse_statement(text: str) -> ast.stmt | None:
    # An invalid escape such as "\d" would draw a warning, which the caller's filters may turn into an error.
    try:
        return (Source(text).tree if _ODD_ESCAPE.search(text) else ast.parse(text)).body[0]
    except (SyntaxError, ValueError, IndexError, RecursionError, MemoryError):
        return None


def parse_expression(text: str) -> ast.expr:
    """An ellipsis stands for what cannot be parsed."""
    return _parse_short_expression(text) if len(text) < 200 else _parse_expression(text)


def _parse_expression(text: str) -> ast.expr:
    statement = parse_statement(f"({text}\n)") if text else None
    return statement.value if isinstance(statement, ast.Expr) else _UNKNOWN


_parse_short_expression = lru_cache(1024)(_parse_expression)


@lru_cache(128)
def parse_header(header: str) -> ast.stmt | None:
    return parse_statement(f"{header}\n pass")


def dotted(node: ast.expr | None) -> str:
    """`a.b.c` for that expression, and empty for any other kind."""
    parts: list[str] = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""


def last_name(node: ast.expr | None) -> str:
    """The `c` of `a.b.c`, `a.b.c(...)` or `a.b.c[...]`."""
    while isinstance(node, ast.Call | ast.Subscript):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def string(node: ast.AST | None) -> str:
    """The value of a string literal or of a statement that is one, and else empty."""
    if isinstance(node, ast.Expr):
        node = node.value
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def blocks(statement: ast.stmt) -> list[list[ast.stmt]]:
    """The blocks of a compound statement that is no definition."""
    match statement:
        case ast.If() | ast.For() | ast.While() | ast.AsyncFor():
            return [statement.body, statement.orelse]
        case ast.Try() | ast.TryStar():
            handlers = [handler.body for handler in statement.handlers]
            return [statement.body + statement.orelse, *handlers, statement.finalbody]
        case ast.With() | ast.AsyncWith():
            return [statement.body]
        case ast.Match():
            return [case.body for case in statement.cases]
    return []


_COMPOUND = frozenset(
    {ast.If, ast.For, ast.While, ast.AsyncFor, ast.Try, ast.TryStar, ast.With, ast.AsyncWith, ast.Match}
)


def statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of one scope, in order. Far quicker than `ast.walk`, as it skips expressions."""
    waiting = body[::-1]
    while waiting:
        statement = waiting.pop()
        yield statement
        if type(statement) in _COMPOUND:
            for block in reversed(blocks(statement)):
                waiting += block[::-1]


def parameters(function: Function) -> list[tuple[ast.arg, ast.expr | None]]:
    """The named parameters, each with its default."""
    arguments = function.args
    positional = arguments.posonlyargs + arguments.args
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    return list(zip(positional + arguments.kwonlyargs, defaults + arguments.kw_defaults, strict=True))


def absolute_module(statement: ast.ImportFrom, package: str) -> str:
    if not statement.level:
        return statement.module or ""
    parts = package.split(".")
    return ".".join(filter(None, [*parts[: max(len(parts) - statement.level + 1, 0)], statement.module]))
