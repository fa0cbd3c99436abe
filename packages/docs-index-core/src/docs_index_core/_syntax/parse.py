"""Parsing, and the positions of what it finds."""

import ast
import re
import sys
import threading
import warnings
from bisect import bisect_right
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from docs_index_core._syntax.features import INVALID_ESCAPE, Feature, RetiredFeature
from docs_index_core._syntax.limits import TOO_DEEP, RefusedError
from docs_index_core._syntax.snippets import block_headers, unwrap

_Noted = list[tuple[Feature | RetiredFeature, int]]
"""Pieces of syntax, each with its offset."""

# The warning filters belong to the whole process.
_PARSING = threading.Lock()
_BYTES_PER_CHARACTER = 1000
"""The most memory that parsing takes."""
_STRING_CLASSES = ("str", "string.templatelib.Template")
_F_PREFIXES = ("f", "F", "fr", "fR", "Fr", "FR")
# Code, and the comment or string after it as 3.11 reads that. A newer f-string has an odd or unclosed field.
_CODE_AND_STRING = re.compile(
    r"""
    ([^\#'"]*+)
    (?: \#[^\n]*+ | \Z
      | '{3}((?:[^\\']++|\\.|'(?!''))*+)(?:'{3})? | '((?:[^\\'\n]++|\\.)*+)'?
      | "{3}((?:[^\\"]++|\\.|"(?!""))*+)(?:"{3})? | "((?:[^\\"\n]++|\\.)*+)"?
    )
    """,
    re.VERBOSE | re.DOTALL,
)
_PLAIN_FIELDS = re.compile(
    r"""
    (?: [^{]++ | \{\{
      | \{ (?:[^{}\\\#\n!]|![rsa](?=[:}])|!=)*+ \}
      | \{ [\w.]++ : (?:[^{}\\\n]|\{[\w.]++\})*+ \}   # {x:#0{width}x}
    )*+
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Parsed:
    tree: ast.Module
    text: str
    """What the tree was parsed from."""
    features: tuple[tuple[Feature | RetiredFeature, int, int], ...] = ()
    """Each piece of syntax that was respelled or drew a warning, with its line and column."""
    added_lines: int = 0
    type_parameters: frozenset[str] = frozenset()
    """The names of those that were blanked."""

    def compiler_error(self, *, allows_top_level_await: bool) -> SyntaxError | None:
        """The first error that only compiling finds, with the user's position. Nothing is run."""
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if allows_top_level_await else 0
        try:
            with _PARSING, warnings.catch_warnings(action="ignore"):
                compile(self.text, "", "exec", flags, dont_inherit=True, optimize=0)
        except SyntaxError as error:
            line = min(max(error.lineno or 1, self.added_lines + 1), len(self._lines))
            error.lineno, error.offset = self.position(line, max(error.offset or 1, 1) - 1)
            return error
        return None

    def position(self, line: int, byte_offset: int) -> tuple[int, int]:
        """The user's line and column, both from 1, for a position in the tree."""
        if self.text.isascii():
            return line - self.added_lines, byte_offset + 1
        if line not in self._character_ends:
            self._character_ends[line] = list(accumulate(len(c.encode()) for c in self._lines[line - 1]))
        return line - self.added_lines, bisect_right(self._character_ends[line], byte_offset) + 1

    def has_feature(self, feature: Feature, node: ast.stmt | ast.ExceptHandler) -> bool:
        """Whether the node was respelled from that syntax."""
        return (
            bool(self.features)
            and (feature, *self.position(node.lineno, node.col_offset)) in self._feature_set
        )

    def character_at(self, node: ast.expr) -> str:
        line, column = self.position(node.lineno, node.col_offset)
        return self._lines[line + self.added_lines - 1][column - 1 : column]

    @cached_property
    def _feature_set(self) -> frozenset[tuple[Feature | RetiredFeature, int, int]]:
        return frozenset(self.features)

    @cached_property
    def _lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _character_ends(self) -> dict[int, list[int]]:
        return {}


def parse(source: str, *, is_snippet: bool) -> Parsed:
    """Raises SyntaxError, with the user's position and line, if no known Python accepts `source`."""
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
        error.text = text.split("\n")[error.lineno - 1]
        error.msg = re.sub(
            r"(?<=line )\d+", lambda line: str(min(int(line[0]) - added_lines, last_line)), error.msg
        )
        raise
    except RecursionError:
        raise RefusedError(TOO_DEEP) from None
    except MemoryError as error:
        # The parser reports its own stack's overflow so too, and says which it is only from 3.12 on.
        if "stack overflow" in str(error) or (sys.version_info < (3, 12) and _has_memory_for(text)):
            raise RefusedError(TOO_DEEP) from None
        raise


class RespelledString(NamedTuple):
    class_name: str
    fields: list[ast.expr]


def respelled_string(node: ast.expr) -> RespelledString | None:
    """The string that a chain of calls stands for, if `respell_strings` wrote it."""
    fields: list[ast.expr] = []
    while isinstance(node, ast.Call):
        fields += node.args
        node = node.func
    match node:
        case ast.Constant(value=int(number)) if number < len(_STRING_CLASSES):
            return RespelledString(_STRING_CLASSES[number], fields)
        case _:
            return None


def _has_memory_for(text: str) -> bool:
    try:
        bytes(min(len(text) * _BYTES_PER_CHARACTER, 2**30))  # Zeroed pages cost nothing until they are used.
    except MemoryError:
        return False
    return True


def _parse(text: str, added_lines: int) -> Parsed:
    if ("\0" in text or not text.isascii()) and (unreadable := re.search("[\0\ud800-\udfff]", text)):
        raise _error_at(text, unreadable.start(), f"invalid character U+{ord(unreadable[0]):04X}")
    if not _may_pass_unnoticed(text):
        with suppress(SyntaxError):
            tree, found = _parse_as_311(text)
            return Parsed(tree, text, _located(found, text, added_lines), added_lines)
    # Imported late, with the tokenizer: most code needs no respelling.
    from docs_index_core._syntax.respell import respell

    source = respell(text)
    respelled = source.text()
    tree, found = _parse_as_311(respelled)
    for offset, message in source.errors:
        raise _error_at(text, offset, message)
    for offset, extract in source.extracts:
        try:
            _parse_as_311(re.sub(r"#.*|\\?\n", " ", extract) if "\n" in extract else extract)
        except SyntaxError:
            raise _error_at(text, offset, "invalid type parameter") from None
    features = _located([*source.features, *found], text, added_lines)
    return Parsed(tree, respelled, features, added_lines, frozenset(source.type_parameters))


def _located(
    found: _Noted, text: str, added_lines: int
) -> tuple[tuple[Feature | RetiredFeature, int, int], ...]:
    line_starts = _line_starts(text) if found else []
    return tuple(
        (feature, line - added_lines, offset - line_starts[line - 1] + 1)
        for feature, offset in found
        for line in [bisect_right(line_starts, offset)]
    )


def _line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer("\n", text))]


def _may_pass_unnoticed(text: str) -> bool:
    """Whether this interpreter might accept newer syntax in `text` although asked for 3.11's grammar."""
    if "\\N{" in text:
        from docs_index_core._syntax.characters import has_new_character_names

        if has_new_character_names(text):
            return True
    return sys.version_info >= (3, 15) or (sys.version_info >= (3, 12) and may_have_new_f_strings(text))


def may_have_new_f_strings(source: str) -> bool:
    """A quick test that errs towards yes. From 3.12 on, `ast` accepts them whatever grammar is asked for."""
    return any(
        code.endswith(_F_PREFIXES) and not _PLAIN_FIELDS.fullmatch("".join(texts))
        for code, *texts in _CODE_AND_STRING.findall(source)
    )


def _parse_as_311(text: str) -> tuple[ast.Module, _Noted]:
    """The tree, and the first invalid escape sequence."""
    with _PARSING, warnings.catch_warnings(record=True, action="always") as caught:
        # With a real file's name, errors would take their columns from that file.
        tree = ast.parse(text, "", feature_version=(3, 11))
    for warning in caught:
        message = str(warning.message)
        if "escape sequence" in message and (sequence := re.search(r"\\.", message, re.DOTALL)):
            line_start = _line_starts(text)[warning.lineno - 1]
            return tree, [(INVALID_ESCAPE, max(text.find(sequence[0], line_start), line_start))]
    return tree, []


def _error_at(text: str, offset: int, message: str) -> SyntaxError:
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return SyntaxError(message, ("", line, column, None))
