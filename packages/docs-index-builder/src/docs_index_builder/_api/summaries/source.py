"""A parsed file, and the parsing of the pieces of text that summaries keep."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from docs_index_core.syntax import Definition, absolute_module, dotted, parse

_ODD_ESCAPE = re.compile(r"""\\[^\n\\'"nt]""")
_SENTENCES = re.compile(r"(?!Copyright|Licensed|This file)[A-Z][a-z]*,? [^\n]*\b[a-z]+ [a-z]")
_UNKNOWN = ast.Constant(...)


class Lines:
    """A text as bytes, which is what positions in a tree count."""

    def __init__(self, text: str) -> None:
        self.data = text.encode()
        self.line_starts = [0, 0, *accumulate(map(len, self.data.splitlines(keepends=True)))]

    def span(self, node: ast.stmt) -> tuple[int, int]:
        """Of the whole lines that it is on."""
        return self.line_starts[node.lineno], self.line_starts[(node.end_lineno or node.lineno) + 1]

    def lines_of(self, node: ast.stmt) -> str:
        return self.data[slice(*self.span(node))].decode()


class SourceFile(Lines):
    def __init__(self, text: str) -> None:
        """Raises SyntaxError or RefusedError."""
        parsed = parse(text, is_snippet=False)
        super().__init__(parsed.text)
        self.tree = parsed.tree

    def start(self, node: ast.stmt | ast.expr) -> int:
        return self.line_starts[node.lineno] + node.col_offset

    def end(self, node: ast.stmt | ast.expr) -> int:
        return self.line_starts[node.end_lineno or node.lineno] + (node.end_col_offset or 0)

    def text(self, node: ast.stmt | ast.expr | None) -> str:
        return "" if node is None else self.data[self.start(node) : self.end(node)].decode()

    def header(self, node: Definition) -> str:
        """From `def` or `class` up to the body."""
        first = node.body[0]
        end = self.start(first)
        if decorators := getattr(first, "decorator_list", None):
            end = self.data.rfind(b"@", 0, self.start(decorators[0]))
        return self.data[self.start(node) : end].decode().rstrip()

    def comment_doc(self, statement: ast.stmt, takes_plain: bool = False) -> str:
        """The `#:` comments with which Sphinx documents an attribute, above it or after it.

        With `takes_plain`, a sentence in ordinary comments above it will do, as Django's settings have.
        """
        marked = self._comments_above(statement, b"#:")
        after = self._line(statement.end_lineno or 0)[statement.end_col_offset :].lstrip()
        text = marked or (after[2:].decode().strip() if after.startswith(b"#:") else "")
        plain = self._comments_above(statement, b"#") if takes_plain and not text else ""
        return text or (plain if _SENTENCES.match(plain) else "")

    def _comments_above(self, statement: ast.stmt, mark: bytes) -> str:
        lines: list[str] = []
        number = statement.lineno - 1
        while number and (line := self._line(number).lstrip()).startswith(mark):
            lines.append(line[len(mark) + 1 :].decode(errors="ignore"))
            number -= 1
        return "\n".join(reversed(lines))

    def _line(self, number: int) -> bytes:
        return self.data[self.line_starts[number] : self.line_starts[number + 1] - 1]


def parse_statement(text: str) -> ast.stmt | None:
    # An invalid escape such as "\d" would draw a warning, which the caller's filters may turn into an error.
    try:
        return (SourceFile(text).tree if _ODD_ESCAPE.search(text) else ast.parse(text)).body[0]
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


def callee_of(node: ast.expr | None) -> str:
    """The `a.b` of `a.b(...)`, and empty for any other kind of expression."""
    return dotted(node.func) if isinstance(node, ast.Call) else ""


def imports(statement: ast.Import | ast.ImportFrom, package: str) -> Iterator[tuple[str, str]]:
    """Each name that it binds, with `module:` or `module:name`."""
    for alias in statement.names:
        name = alias.asname or alias.name.partition(".")[0]
        if isinstance(statement, ast.Import):
            yield name, f"{alias.name if alias.asname else name}:"
        else:
            yield name, f"{absolute_module(statement, package)}:{alias.name}"
