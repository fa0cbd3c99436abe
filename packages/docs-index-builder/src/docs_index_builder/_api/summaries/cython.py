"""Rewrites Cython source as the Python definitions in it, line for line, with their docstrings.

Some compiled packages ship their `.pyx` files, and their docstrings are nowhere else but in the binary.
"""

import re
from collections.abc import Iterator

from docs_index_builder._api.summaries.skeleton import STRING

_TOKEN = re.compile(rf"{STRING}|#[^\n]*|\\\n|[()\[\]{{}}\n,]", re.DOTALL)
_DOCSTRING = re.compile(rf"[rRuU]?(?:{STRING})", re.DOTALL)
_CLASS = re.compile(r"(?:cdef +(?:public +|api +|final +)*)?class +(\w+) *(\([\w., ]*\))?")
_FUNCTION = re.compile(r"(?:async +)?(?:def|cpdef)\b[^(=]{0,200}?(\w+) *\(")
_PROPERTY = re.compile(r"property +(\w+) *:")
_ATTRIBUTES = re.compile(r"cdef +(?:readonly|public) +[\w. ]+? (\w+(?:, *\w+)*)$")
_KEPT = re.compile(r"from [\w.]+ import [\w, ]+$|\w+ = [\w.]+$")
_BUFFER_TYPE = re.compile(r"^([^=\[]*)\[[^\[\]]*\]")
_DECORATOR = re.compile(r"@(?:property|staticmethod|classmethod|\w+\.setter)$")
_INCLUDE = re.compile(rb"""^include +["']([\w.-]+\.pxi)["']""", re.MULTILINE)


def included_files(data: bytes) -> list[str]:
    return [name.decode() for name in _INCLUDE.findall(data)]


def as_python(text: str) -> str:
    lines = list(_logical_lines(text))
    written: list[str] = []
    # Everything that is indented further belongs to a body that is left out.
    skipped_from: int | None = None
    class_indents: list[int] = []
    for place, (number, indent, line) in enumerate(lines):
        if skipped_from is not None and indent > skipped_from:
            continue
        class_indents = [each for each in class_indents if each < indent]
        margin = " " * len(class_indents)
        following = lines[place + 1] if place + 1 < len(lines) else (0, 0, "")
        doc = following[2] if following[1] > indent and _DOCSTRING.fullmatch(following[2]) else "..."
        skipped_from = indent
        if (found := _CLASS.match(line)) and line.endswith(":"):
            # An empty body needs a line of its own, which would push a member on the next line down.
            has_member = following[1] > indent and (
                _FUNCTION.match(following[2]) or _ATTRIBUTES.match(following[2])
            )
            python = f"class {found[1]}{found[2] or ''}:" + ("" if has_member else f"\n{margin} {doc}")
            class_indents.append(indent)
            skipped_from = None
        elif found := _FUNCTION.match(line):
            python = f"def {found[1]}({', '.join(_parameters(line[found.end() :]))}): {doc}"
        elif found := _PROPERTY.match(line):
            python = f"@property\n{margin}def {found[1]}(self): {doc}"
        elif _DECORATOR.match(line) and _FUNCTION.match(following[2]):
            python = line
        elif found := _ATTRIBUTES.match(line):
            python = f"{found[1].replace(',', ' =')} = ..."
        elif _KEPT.match(line) or (not written and _DOCSTRING.fullmatch(line)):
            python = line
        else:
            continue
        written += [""] * (number - 1 - len(written))
        written += f"{margin}{python}".split("\n")
    return "\n".join(written)


def _logical_lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Each statement's line number, indent and text, without comments."""
    pieces: list[str] = []
    depth = position = start = 0
    number = 1
    text += "\n"
    for token in _TOKEN.finditer(text):
        mark = token[0]
        pieces += (text[position : token.start()], " " if mark[0] in "#\\\n" else mark)
        position = token.end()
        depth = max(depth + (mark in "([{") - (mark in ")]}"), 0)
        if mark == "\n" and not depth:
            line = "".join(pieces).rstrip()
            if line:
                yield number, len(line) - len(line.lstrip()), line.lstrip()
            number += text.count("\n", start, position)
            pieces, start = [], position


def _parameters(text: str) -> Iterator[str]:
    """`int size=3, Element e not None)` gives `size=3` and `e`."""
    depth = start = 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth < 0 or (token[0] == "," and not depth):
            declaration, _, default = _BUFFER_TYPE.sub(r"\1", text[start : token.start()]).partition("=")
            declaration = re.sub(r"\[.*\]|\b(?:not|or) None\b", " ", declaration).partition(":")[0].strip()
            name = declaration if re.fullmatch(r"[*/]+\w*", declaration) else re.split(r"\W", declaration)[-1]
            is_python = re.fullmatch(
                r"""-?\d+(?:\.\d*)?|[A-Za-z_][\w.]*|\(\)|"[^"\\]*"|'[^'\\]*'""", default.strip()
            )
            if name:
                yield name + (f"={default.strip() if is_python else '...'}" if default else "")
            start = token.end()
        if depth < 0:
            return
