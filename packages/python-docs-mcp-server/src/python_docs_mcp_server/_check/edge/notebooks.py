"""A Jupyter notebook's cells as Python, and findings by cell."""

import json
import re
import textwrap
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

from docs_index_core.syntax import parse
from python_docs_mcp_server._check import RefusedError, Report

MAX_NOTEBOOK_BYTES = 50_000_000
MAX_JSON_VALUES = 3_000_000

# Cell magics that run the rest of their cell as Python, in the notebook's own kernel.
_PYTHON_CELL = re.compile(r"%%(?:time|timeit|capture|prun|debug)\b")
_MAGIC = re.compile(
    r"""
    (?P<indent> [ \t]*+ )
    (?: (?P<assignment> [\w.,()\[\]*\ ]++ (?: ['"] \w+ ['"] \] \ * )? = ) \s* [%!]   # files = !ls
      | [%!?]                       # %matplotlib inline, !pip list, ?print
      | [\w.*\[\]]+ \?\?? \s* $     # print?
    )
    """,
    re.VERBOSE,
)
# IPython takes these with no % in a cell of one line.
_BARE_MAGIC = re.compile(
    r"\s*(?:pip|conda|mamba|uv|cd|ls|cat|mkdir|rm|cp|mv|run|env|load_ext|matplotlib) +[^\s=(].*+\s*"
)
# What decides where a statement ends: comments, strings, brackets and line ends.
_PIECE = re.compile(
    r"""
    \#[^\n]* | \\\n | [(\[{)\]}\n]
    | '''(?:[^\\']++|\\.|')*?(?:'''|\Z) | \"\"\"(?:[^\\"]++|\\.|")*?(?:\"\"\"|\Z)
    | '(?:[^\\'\n]++|\\.)*'? | "(?:[^\\"\n]++|\\.)*"?
    """,
    re.VERBOSE | re.DOTALL,
)
_MAGIC_END = re.compile(r"(?<!\\)\n")


class Notebook:
    def __init__(self, data: bytes) -> None:
        """Raises RefusedError if `data` is no notebook."""
        document = _load(data)
        metadata = _field(document, "metadata")
        language = _field(metadata, "kernelspec", "language") or _field(metadata, "language_info", "name")
        is_python = not language or "python" in str(language).lower()
        self.other_language = None if is_python else str(language)[:40]
        self.cells = {
            number: _text(_field(cell, "source"))
            for number, cell in enumerate(document["cells"], 1)
            if _field(cell, "cell_type") not in ("markdown", "raw")
            and _field(cell, "metadata", "vscode", "languageId") in (None, "python")
        }

    def check(self, check: Callable[[str], Report]) -> Report:
        """Cells share names, but bad syntax spoils only one."""
        cells = {number: as_python(text) for number, text in self.cells.items()}
        sound = {number: text for number, text in cells.items() if _parses(text)}
        found = [
            replace(finding, cell=number)
            for number, text in cells.items()
            if number not in sound
            for finding in check(text).findings
        ]
        report = check("".join(sound.values()))
        numbers = list(sound)
        lines_before = list(accumulate((text.count("\n") for text in sound.values()), initial=0))[:-1]
        for finding in report.findings:
            place = bisect_right(lines_before, finding.line - 1) - 1
            found.append(replace(finding, line=finding.line - lines_before[place], cell=numbers[place]))
        return replace(report, findings=tuple(sorted(found, key=lambda each: each.cell or 0)))


def _load(data: bytes) -> dict[str, Any]:
    if sum(map(data.count, b",[{")) > MAX_JSON_VALUES:
        raise RefusedError(f"it holds more than {MAX_JSON_VALUES:,} values; clear its outputs")
    try:
        # Editors make a new notebook as an empty file.
        document = json.loads(data) if data.strip() else {"cells": []}
    except (ValueError, RecursionError) as error:
        raise RefusedError(f"it is not valid JSON: {error}") from None
    if not isinstance(_field(document, "cells"), list):
        raise RefusedError("it is not a notebook of format 4; open and save it in Jupyter")
    return document


def _field(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(source: object) -> str:
    lines = source if isinstance(source, list) else [source]
    return re.sub(r"\r\n?", "\n", "".join(line for line in lines if isinstance(line, str))) + "\n"


def as_python(cell: str) -> str:
    """The cell without IPython's own syntax, with each line where it was."""
    start = cell.lstrip()
    if start.startswith("%%") and not _PYTHON_CELL.match(start):
        return ""
    if _BARE_MAGIC.fullmatch(cell) and not _parses(cell):
        return ""
    # IPython accepts a cell that is indented as a whole.
    return "".join(_statements(textwrap.dedent(cell)))


def _statements(cell: str) -> Iterator[str]:
    start = 0
    while start < len(cell):
        if magic := _MAGIC.match(cell, start, cell.index("\n", start)):
            end = line_end.end() if (line_end := _MAGIC_END.search(cell, start)) else len(cell)
            python = f"{magic['assignment']} get_ipython()" if magic["assignment"] else "pass"
            yield magic["indent"] + python + "\n" * cell.count("\n", start, end)
        else:
            end = _statement_end(cell, start)
            yield cell[start:end]
        start = end


def _statement_end(cell: str, start: int) -> int:
    """A line inside brackets or a string may begin with % or ! and be no magic."""
    depth = 0
    for piece in _PIECE.finditer(cell, start):
        depth += (piece[0] in ("(", "[", "{")) - (piece[0] in (")", "]", "}"))
        if piece[0] == "\n" and depth <= 0:
            return piece.end()
    return len(cell)


def _parses(text: str) -> bool:
    try:
        parse(text, is_snippet=False)
    except SyntaxError:
        return False
    return True
