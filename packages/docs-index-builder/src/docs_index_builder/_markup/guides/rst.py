"""Reads a guide in reST."""

import re
from collections.abc import Callable

from docs_index_builder._markup.blocks import DIRECTIVE, Reader
from docs_index_builder._markup.guides import tables
from docs_index_builder._markup.guides.directives import Directive, example
from docs_index_builder._markup.guides.document import LINK, Document, link
from docs_index_builder._markup.inline import MARKUP, TITLED, as_markdown, html_lines
from docs_index_builder._text import code

_SUBSTITUTION = re.compile(r"^ *\.\. \|([^|\n]+)\| +([\w-]+)::(.*(?:\n +[^\s:.].*)*)", re.MULTILINE)
_ADDRESS = re.compile(r"^ *\.\. _`?([^`\n]{1,200}?)`?:\s{1,40}(\w+://\S+)", re.MULTILINE)
_LABEL = re.compile(r"\.\. _`?([^`]+?)`?:$")
_USE = re.compile(r"``.{1,400}?``|\|(\w[^|\n]{0,60})\|_{0,2}")
_INLINE = re.compile(rf"{MARKUP.pattern}|(?<![\w./-])(?P<word>[\w.-]{{1,60}}?)_(?![\w/])")
_MAX_SUBSTITUTION = 500


def rst_blocks(document: Document, text: str) -> list[str]:
    # Both may be defined after their use.
    for name, kind, value in _SUBSTITUTION.findall(text):
        document.substitutions[name.lower()] = (
            " ".join(value.split())[:_MAX_SUBSTITUTION] if kind == "replace" else ""
        )
    document.addresses |= {name.lower(): address for name, address in _ADDRESS.findall(text)}
    return _GuideReader(document, text.expandtabs().split("\n")).blocks()


def role_text(document: Document, found: re.Match[str]) -> str:
    """For a match of `MARKUP`."""
    role, text = (found["role"] or "").rpartition(":")[2], found["text"]
    if not text:
        return as_markdown(found)
    titled = TITLED.fullmatch(text) if text.endswith(">") else None
    title, target = titled.groups() if titled else ("", text)
    if role in ("ref", "numref") or (found["link"] and "://" not in target):
        target = target.removesuffix("_").lower()
        if address := found["link"] and document.addresses.get(target):
            return f"[{title or text}]({address})"
        return link("label", target, title or (text if found["link"] else ""))
    if role == "doc":
        return link("file", document.files.path(target, document.path), title)
    if role.startswith(("raw-", "octicon")) or role in ("fa", "fas", "fab"):
        return " ".join(html_lines(text)) if role == "raw-html" else ""
    if not role and not found["link"] and " <" in text and "." in target and target[-1].isalpha():
        return code(title)  # The project's default role refers to objects.
    if role:
        document.mentions.add(target.lstrip("~.").removesuffix("()"))
    return as_markdown(found)


class _GuideReader(Reader):
    _UNDERLINE = re.compile(r"""([-=~^"*+#'])\1{2,}$|([`._:])\2{3,}$|--$|==$|~~$""")

    def __init__(self, document: Document, lines: list[str], depth: int = 0) -> None:
        super().__init__(lines, depth)
        self._document = document

    def _nested(self, lines: list[str]) -> list[str]:
        return _GuideReader(self._document, lines, self._depth + 1).blocks()

    def _special_reader(self, line: str) -> Callable[[], None] | None:
        return self._anonymous_address if line.startswith("__ ") else super()._special_reader(line)

    def _anonymous_address(self) -> None:
        line, body = self._take_item()
        self._blocks.append(f"<{''.join([line[3:], *body])}>")

    def _inline(self, text: str) -> str:
        if "|" in text:
            text = _USE.sub(
                lambda use: self._document.substitutions.get((use[1] or "").lower(), use[0]), text
            )
        return (_INLINE if "_" in text and self._document.addresses else MARKUP).sub(self._markup, text)

    def _markup(self, found: re.Match[str]) -> str:
        if found.lastgroup != "word":
            return role_text(self._document, found)
        address = self._document.addresses.get(found["word"].lower())
        return f"[{found['word']}]({address})" if address else found[0]

    def _indented(self, is_code: bool) -> None:
        if is_code:
            self._add_example(self._take_indented())
        else:
            super()._indented(is_code)

    def _add_example(self, lines: list[str]) -> None:
        self._blocks += example(lines)

    def _add_heading(self, title: str, style: str) -> None:
        # A heading inside a directive sets no level for the rest of the page.
        styles = list(self._document.heading_styles) if self._depth else self._document.heading_styles
        if style not in styles:
            styles.append(style)
        anchor = "-".join(re.findall(r"[^\W_]+", LINK.sub(r"\2", title).lower()))
        self._blocks.append(self._document.heading(styles.index(style) + 1, title, anchor))

    def _table(self) -> None:
        lines = self._take(bool)
        # A simple table may hold blank lines. It ends with a border that no text follows.
        while lines[0][0] == "=" and (len(lines) < 2 or lines[-1].strip("= ")) and self._line(1):
            lines += self._take(bool, at_least=1)
        rows = tables.drawn_rows(lines)
        self._blocks += tables.table(rows, self._nested) if rows else example(lines, "text")

    def _directive(self) -> None:
        line, body = self._take_item()
        if line.startswith(".. |"):
            return
        if found := DIRECTIVE.match(line):
            self._blocks += Directive(self._document, found[1], found[2] or "", body, self._nested).blocks()
        elif line.startswith(".. [") or not line.startswith(".."):  # A footnote, or no directive after all.
            self._blocks += self._nested([line.lstrip(".!? "), *body])
        elif (found := _LABEL.match(line)) and not any(body[:1]):
            self._blocks += [self._document.label(found[1].lower()), *self._nested(body)]
