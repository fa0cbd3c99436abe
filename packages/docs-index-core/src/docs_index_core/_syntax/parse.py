"""Parsing, and the positions of what it finds."""

import ast
import re
import sys
import threading
import warnings
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from docs_index_core._syntax.features import Feature
from docs_index_core._syntax.limits import TOO_DEEP, RefusedError
from docs_index_core._syntax.respell import respell
from docs_index_core._syntax.snippets import block_headers, unwrap
from docs_index_core._syntax.strings import may_have_new_f_strings

# The warning filters belong to the whole process.
_PARSING = threading.Lock()


@dataclass(frozen=True)
class Parsed:
    tree: ast.Module
    text: str
    """What the tree was parsed from."""
    features: tuple[tuple[Feature, int, int], ...] = ()
    """Each piece of syntax that was respelled, with its line and column."""
    added_lines: int = 0

    def position(self, line: int, byte_offset: int) -> tuple[int, int]:
        """The user's line and column, both from 1, for a position in the tree."""
        if self.text.isascii():
            return line - self.added_lines, byte_offset + 1
        if line not in self._character_ends:
            self._character_ends[line] = list(accumulate(len(c.encode()) for c in self._lines[line - 1]))
        return line - self.added_lines, bisect_right(self._character_ends[line], byte_offset) + 1

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _character_ends(self) -> dict[int, list[int]]:
        return {}


def parse(source: str, *, is_snippet: bool) -> Parsed:
    """Raises SyntaxError, with the user's position, if no known Python accepts `source`."""
    text = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if is_snippet:
        text = unwrap(text)
    headers = block_headers(text) if is_snippet else ""
    added_lines = headers.count("\n")
    try:
        return _parse(headers + text + "\n", added_lines)
    except SyntaxError as error:
        if error.msg.startswith("too many"):
            raise RefusedError(f"the code nests too deeply for Python: {error.msg}") from None
        last_line = text.rstrip("\n").count("\n") + 1
        error.lineno = min(max((error.lineno or 1) - added_lines, 1), last_line)
        error.msg = re.sub(
            r"(?<=line )\d+", lambda line: str(min(int(line[0]) - added_lines, last_line)), error.msg
        )
        raise
    except (RecursionError, MemoryError):  # The parser reports its own stack's overflow as MemoryError.
        raise RefusedError(TOO_DEEP) from None


def _parse(text: str, added_lines: int) -> Parsed:
    if unreadable := re.search("[\0\ud800-\udfff]", text):
        raise _error_at(text, unreadable.start(), f"invalid character U+{ord(unreadable[0]):04X}")
    if not _may_pass_unnoticed(text):
        try:
            return Parsed(_parse_as_311(text), text, added_lines=added_lines)
        except SyntaxError:
            pass
    source = respell(text)
    respelled = source.text()
    tree = _parse_as_311(respelled)
    for offset, extract in source.extracts:
        try:
            _parse_as_311(re.sub(r"#.*|\\?\n", " ", extract) if "\n" in extract else extract)
        except SyntaxError:
            raise _error_at(text, offset, "invalid type parameter") from None
    line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
    features: list[tuple[Feature, int, int]] = []
    for feature, offset in source.features:
        line = bisect_right(line_starts, offset)
        features.append((feature, line - added_lines, offset - line_starts[line - 1] + 1))
    return Parsed(tree, respelled, tuple(features), added_lines)


def _may_pass_unnoticed(text: str) -> bool:
    """Whether this interpreter might accept newer syntax in `text` although asked for 3.11's grammar."""
    return sys.version_info >= (3, 15) or (sys.version_info >= (3, 12) and may_have_new_f_strings(text))


def _parse_as_311(text: str) -> ast.Module:
    with _PARSING, warnings.catch_warnings(action="ignore"):
        # With a real file's name, errors would take their columns from that file.
        return ast.parse(text, "", feature_version=(3, 11))


def _error_at(text: str, offset: int, message: str) -> SyntaxError:
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return SyntaxError(message, ("", line, column, None))
