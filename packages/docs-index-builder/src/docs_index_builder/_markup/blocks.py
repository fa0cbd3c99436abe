"""Turns a docstring into Markdown, losing no words.

reST, NumPy style, Google style and Markdown are read together, since packages mix them even in one docstring.
"""

import re
import sys
from collections.abc import Callable

from docs_index_builder._markup import sections
from docs_index_builder._markup.inline import html_lines, inline
from docs_index_builder._markup.knowledge import KNOWN, inverted
from docs_index_builder._text import clean, fenced, marked

_MAX_DEPTH = 12
DIRECTIVE = re.compile(r"\.\. +(?:\|[^|]+\| +)?([\w:-]+?) ?::(?: +(.*)|$)")
_ADMONITION = re.compile(r"""(?:!!!|\?\?\?\+?) +([\w-]+) *"?([^"]*)"?""")
_FIELD = re.compile(
    r"(?::|@(?=param|type|return|rtype|raise|[ic]var))(?![\w:]{1,40}:`)"
    r"([A-Za-z][^:`]{0,200}(?::\w+:`[^`]*`[^:`]*)?):(?: +|$)"
)
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)]|#\.|\(\d{1,2}\)) +(?=\S)")
_TABLE = re.compile(r"\+[-=]{2,}[-=+]*\+$|=+(?: +=+)+$")
_FENCE = re.compile(r"```+|~~~+(?=\w)")
_VERBATIM = re.compile(r"\||#{1,6} |> ")
# The docstrings of compiled functions start with their signatures.
_FOR_INSPECT = re.compile(r"\A[\w.]+\((?:.+\n){1,40}?--\n+")
_CALL_SIGNATURE = re.compile(r"[\w.]+\((?:.*[,(]\n){0,40}.*\)(?: -> .*)?(?=\n\n|\Z)")
_UNFILLED = re.compile(r"^ *%\([\w:.]+\)s *$", re.MULTILINE)
"""A line that the package replaces on import with text that could not be found."""
_OPTION = re.compile(r":[\w-]+:(?: |$)")
_LOOKS_LIKE_CODE = re.compile(
    r"[\w.\[\]]+ = \S|(?:import|def|class) \w|from [\w.]+ import|[$@]\w? ?\w|[\w.]+\(.*[(),]$"
)
_DIRECTIVES = inverted("directives")


def docstring_markdown(doc: str) -> str:
    return "\n\n".join(docstring_blocks(doc))


def docstring_blocks(doc: str) -> list[str]:
    if "\n" not in doc and (not doc or doc[0].isalpha()):
        return [inline(clean(doc).strip())] if doc else []
    doc = _UNFILLED.sub("", doc) if "%(" in doc else doc
    first, *rest = clean(doc.expandtabs()).split("\n")
    lines = [first.strip(), *dedented([line.rstrip() for line in rest])]
    text = _FOR_INSPECT.sub("", "\n".join(lines).lstrip("\n"), 1)
    if called := _CALL_SIGNATURE.match(text):
        signature, rest = " ".join(called[0].split()), text[called.end() :].split("\n")
        return [fenced([signature]), *Reader(rest).blocks()]
    lines = text.split("\n")
    # The margin of the text is lost where the first line is a heading over all the rest.
    if sections.is_google_heading(lines[0]) and len(lines) > 1 and lines[1][:1] not in ("", " "):
        lines[1:] = [f"  {line}".rstrip() for line in lines[1:]]
    return Reader(lines).blocks()


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def dedented(lines: list[str], at_most: int = sys.maxsize) -> list[str]:
    margin = min(at_most, min((_indent(line) for line in lines if line), default=0))
    return [line[margin:] for line in lines] if margin else lines


class Reader:
    """Reads lines whose margin is at zero."""

    _UNDERLINE = re.compile(r"""([-=~^"*+#'])\1{2,}$""")

    def __init__(self, lines: list[str], depth: int = 0) -> None:
        self._lines = [line.rstrip() for line in lines]
        self._depth = depth
        self._place = 0
        self._blocks: list[str] = []
        self._is_code_next = False
        self._item_style: sections.ItemStyle | None = None

    def blocks(self) -> list[str]:
        if self._depth > _MAX_DEPTH:
            return [fenced(self._lines)]
        while self._place < len(self._lines):
            if line := self._lines[self._place]:
                is_code, self._is_code_next = self._is_code_next, False
                self._indented(is_code) if line[0] == " " else self._reader_for(line)()
            else:
                self._place += 1
        return self._blocks

    def _reader_for(self, line: str) -> Callable[[], None]:
        following = self._line(1)
        if _TABLE.match(line):
            return self._table
        is_underlined = self._UNDERLINE.match(following) and not line.startswith((">>>", "```"))
        if is_underlined or self._UNDERLINE.match(line):
            return self._heading
        if not line[0].isalpha() and (special := self._special_reader(line)):
            return special
        if (
            line.endswith(":")
            and sections.is_google_heading(line)
            and (following or self._line(2))[:1] == " "
        ):
            return self._google_section
        is_item = self._item_style and sections.is_numpy_item(line, self._item_style)
        return self._numpy_item if is_item else self._paragraph

    def _special_reader(self, line: str) -> Callable[[], None] | None:
        if line.startswith(">>>"):
            return self._doctest
        if line == ".." or line.startswith(".. ") or _ADMONITION.match(line):
            return self._directive
        readers = (
            (_FENCE, self._fence),
            (_FIELD, self._fields),
            (_BULLET, self._list),
            (_VERBATIM, self._verbatim),
        )
        return next((reader for pattern, reader in readers if pattern.match(line)), None)

    def _line(self, ahead: int = 0) -> str:
        place = self._place + ahead
        return self._lines[place] if place < len(self._lines) else ""

    def _take(self, holds: Callable[[str], object], *, at_least: int = 0) -> list[str]:
        start, end = self._place, self._place + at_least
        while end < len(self._lines) and holds(self._lines[end]):
            end += 1
        self._place = end
        return self._lines[start:end]

    def _take_indented(self, margin: int = sys.maxsize) -> list[str]:
        return dedented(self._take(lambda line: not line or line[0] == " "), margin)

    def _take_item(self, margin: int = sys.maxsize) -> tuple[str, list[str]]:
        """A line, and what is indented under it."""
        line = self._line()
        self._place += 1
        return line, self._take_indented(margin)

    def _nested(self, lines: list[str]) -> list[str]:
        return Reader(lines, self._depth + 1).blocks()

    def _inline(self, text: str) -> str:
        return inline(text)

    def _indented(self, is_code: bool) -> None:
        lines = self._take_indented()
        if lines[0].startswith((">>>", "```", ".. ")) or not (is_code or _LOOKS_LIKE_CODE.match(lines[0])):
            self._blocks += self._nested(lines)
        else:
            self._blocks.append(fenced(lines))

    def _paragraph(self) -> None:
        lines = self._take(lambda line: line and line[0] != " " and not self._interrupts(line), at_least=1)
        if len(lines) > 1 and all(_LOOKS_LIKE_CODE.match(each) or "  # " in each for each in lines):
            self._blocks.append(fenced(lines))
            return
        text = " ".join(lines)
        if text.endswith("::"):
            self._is_code_next = True
            text = text[:-2].rstrip() if text[-3:-2] in ("", " ") else text[:-1]
        elif (
            self._line()[:1] == " " and not text.endswith(":") and not self._interrupts(self._line().lstrip())
        ):
            body = self._take_indented()
            if len(lines) == 1 and len(text) < 60:  # A term and its definition.
                self._blocks.append(sections.list_item(self._inline(text), self._nested(body)))
            else:  # A sentence that runs on with a hanging indent.
                self._blocks += self._nested([text, *body])
            return
        if text:
            self._blocks.append(self._inline(text))

    def _interrupts(self, line: str) -> bool:
        if line[0].isalpha():
            return line.endswith(":") and sections.is_google_heading(line)
        return line.startswith((">>>", ".. ", "```", "- ", "* ", "1. ")) or bool(_FIELD.match(line))

    def _heading(self) -> None:
        has_overline = bool(self._UNDERLINE.match(self._line()))
        self._place += has_overline
        if not self._line() or not self._UNDERLINE.match(self._line(1)):
            return  # A rule across the page.
        title, style = self._inline(self._line().strip()), self._line(1)[0] * (1 + has_overline)
        self._place += 2
        self._add_heading(title, style)

    def _add_heading(self, title: str, style: str) -> None:
        """A docstring stands under its object's heading, so its own are only labels."""
        self._item_style = sections.item_style(title)
        self._blocks.append(sections.label(title))

    def _numpy_item(self) -> None:
        head, body = self._take_item()
        while head.endswith((",", "\\")) and body and body[0]:  # A long type runs on.
            head = f"{head.removesuffix(chr(92))} {body[0].strip()}"
            body = dedented(body[1:])
        self._blocks.append(sections.numpy_item(head, self._item_style, body, self._nested))

    def _google_section(self) -> None:
        heading, body = self._take_item()
        self._blocks.append(sections.label(heading))
        inner = Reader(body, self._depth + 1)
        while sections.item_style(heading) == "names" and inner._place < len(body):
            if not inner._line():
                inner._place += 1
            elif item := sections.google_item(inner._line()):
                name, kind, first = item
                self._blocks.append(
                    sections.named_item(name, kind, self._nested([first, *inner._take_item()[1]]))
                )
            else:
                lines = inner._take(lambda line: not sections.google_item(line), at_least=1)
                self._blocks += self._nested(lines)
        is_code = heading.startswith(("Example", "Usage")) and _LOOKS_LIKE_CODE.match(
            next(filter(None, body), "")
        )
        self._blocks += [fenced(body)] if is_code else self._nested(body[inner._place :])

    def _fields(self) -> None:
        fields: list[tuple[str, list[str]]] = []
        while found := _FIELD.match(self._line()):
            line, body = self._take_item()
            if not body:  # Its text may run on without an indent.
                body = self._take(lambda line: line and not self._interrupts(line))
                self._take(lambda line: not line)
            fields.append((found[1], self._nested([line[found.end() :], *body])))
        self._blocks += sections.field_blocks(fields)

    def _list(self) -> None:
        items: list[str] = []
        while found := _BULLET.match(self._line()):
            # What a literal block or a directive holds must stay indented under it.
            line, body = self._take_item(found.end() if "::" in self._line() else sys.maxsize)
            mark = found[0].strip("(). ")
            marker = f"{mark}. " if mark.isdigit() else "1. " if mark == "#" else "- "
            items.append(marked(marker, self._nested([line[found.end() :], *body])))
        self._blocks.append("\n".join(items))

    def _doctest(self) -> None:
        lines = self._take(bool)
        while self._line(1).startswith(">>>"):
            lines += self._take(bool, at_least=1)
        self._add_example(lines)

    def _add_example(self, lines: list[str]) -> None:
        self._blocks.append(fenced(lines, "pycon"))

    def _fence(self) -> None:
        opening = self._line()
        mark = opening[: len(opening) - len(opening.lstrip(opening[0]))]
        if mark in opening[len(mark) :]:
            return self._paragraph()
        lines = self._take(lambda line: not line.lstrip().startswith(mark), at_least=1)
        self._place += 1
        language = re.match(r"[\w+-]*", opening[len(mark) :].lstrip(" {"))
        return self._blocks.append(fenced(lines[1:], language[0] if language else ""))

    def _table(self) -> None:
        self._blocks.append(fenced(self._take(bool), "text"))

    def _verbatim(self) -> None:
        if self._line().startswith("#"):
            self._blocks.append(sections.label(inline(self._line().lstrip("# "))))
            self._place += 1
        else:
            self._blocks.append(self._inline("\n".join(self._take(_VERBATIM.match))))

    def _directive(self) -> None:
        line, body = self._take_item()
        found = DIRECTIVE.match(line) or _ADMONITION.match(line)
        if not found:
            # A comment, a footnote or a link's address is shown. A label is not.
            if not line.startswith(".. _") or "://" in line + "".join(body[:1]):
                self._blocks += self._nested([line[3:].lstrip("_"), *body])
            return
        name, argument = found[1].lower(), found[2] or ""
        while body and _OPTION.match(body[0]):
            body = body[1:]
        if _DIRECTIVES.get(name) == "code":
            is_language = name != "math" and re.fullmatch(r"[\w+-]*", argument)
            self._blocks.append(fenced(body, argument) if is_language else fenced([argument, *body]))
        elif name in KNOWN["version_directives"]:
            self._blocks += sections.version_note(name, [argument, *body], self._nested)
        elif name == "raw":
            self._blocks += self._nested(html_lines("\n".join(body))) if argument == "html" else []
        elif _DIRECTIVES.get(name) != "unshown":
            blocks = self._nested([argument, *([""] if line[0] != "." else []), *body])
            self._blocks += sections.labelled(sections.directive_title(name), blocks) if blocks else []
