"""Block-level HTML to Markdown."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from docs_index_builder._html.dom import Element, classes, plain_text, raw_text, squeeze
from docs_index_builder._html.inline import INVISIBLE, InlineWriter
from docs_index_builder._html.tables import write_table
from docs_index_builder._text import code, fenced, marked

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

SIGNATURE_START = "#### `"

_CONTAINERS = ("div", "section", "aside", "nav", "article", "main", "header", "footer", "form", "noscript")
_INSETS = ("blockquote", "figure", "figcaption", "details", "summary")
_LISTS = ("ul", "ol", "li", "dl", "dt", "dd")
_BLOCK_TAGS = frozenset({"p", "pre", "table", "hr", *HEADINGS, *_CONTAINERS, *_INSETS, *_LISTS})
_CALLOUTS = frozenset({"admonition", "sidebar", "topic", "epigraph"})
_PROSE_DL = frozenset({"simple", "docutils", "field-list", "glossary", "footnote", "citation", "option-list"})
_LANGUAGES = {"default": "python", "python3": "python", "py": "python", "none": "", "text": ""}
_PROMPT = re.compile(r"^\s*>>>(?: |$)", re.MULTILINE)
_FENCED = re.compile(r"^ *(`{3,})[^`\n]*\n(.*?)\n *\1$", re.MULTILINE | re.DOTALL)

Claim = Callable[[Element], list[str] | None]
"""Gives the blocks for an element that it takes over, or None to have it written as usual."""


class Paragraph(str):
    """A block of plain prose, as opposed to a note, label, list or code."""

    __slots__ = ()


def is_description(definition_list: Element) -> bool:
    """Whether a `dl` describes an object, and so has signatures. Sphinx 3 gives its `dt` no class."""
    style = classes(definition_list)
    return bool(style) and _PROSE_DL.isdisjoint(style)


def definition_groups(definition_list: Element) -> Iterator[tuple[list[Element], list[Element]]]:
    """Each run of terms with the bodies that they share."""
    terms: list[Element] = []
    bodies: list[Element] = []
    for child in definition_list:
        if child.tag != "dt":
            if child.tag != "span" or plain_text(child):
                bodies.append(child)
            continue
        if bodies:
            yield terms, bodies
            terms, bodies = [], []
        terms.append(child)
    if terms or bodies:
        yield terms, bodies


def signature_block(signatures: list[str]) -> str:
    return "\n".join(f"#### {code(signature)}" for signature in signatures)


class BlockWriter:
    """Writes the blocks of one page."""

    def __init__(self, inline: InlineWriter) -> None:
        self._inline = inline

    def blocks(self, container: Element, claim: Claim | None = None) -> list[str]:
        """The container's content. `claim` is offered each block outside lists, tables and callouts."""
        blocks: list[str] = []
        loose = container.text or ""
        for child in container:
            if child.tag in _BLOCK_TAGS:
                if loose and not loose.isspace():
                    blocks.append(squeeze(loose))
                loose = ""
                claimed = claim(child) if claim else None
                blocks += self.block(child, claim) if claimed is None else claimed
            elif child.tag not in INVISIBLE:
                loose += self._inline.element(child)
            loose += child.tail or ""
        if loose and not loose.isspace():
            blocks.append(squeeze(loose))
        return blocks if all(blocks) else list(filter(None, blocks))

    def block(self, element: Element, claim: Claim | None = None) -> list[str]:
        match element.tag:
            case "p":
                return [self._paragraph(element)]
            case "pre":
                return [_code_block(element)]
            case "ul" | "ol":
                return [self._list(element)]
            case "dl":
                return self._definition_list(element)
            case "table" if element.get("class") == "highlighttable":
                # Older Sphinx sets numbered code in a table, with the numbers in a cell of their own.
                return [_code_block(pre) for pre in element.iterfind(".//td[@class='code']//pre")]
            case "table":
                return [*map(self._inline.line, element.iterchildren("caption")), self.table(element)]
            case "hr":
                return []
            case str(tag) if tag in HEADINGS:
                return [f"{'#' * int(tag[1])} {self._inline.line(element)}"]
            case _:
                return self._division(element, claim)

    def table(self, table: Element, only: Element | None = None) -> str:
        return write_table(table, self._cell, only)

    def _paragraph(self, element: Element) -> str:
        text, style = self._inline.line(element), element.get("class")
        if not style:
            return Paragraph(text)
        return f"**{text}**" if text and (style == "rubric" or style.endswith("-title")) else text

    def _division(self, element: Element, claim: Claim | None) -> list[str]:
        style = classes(element)
        if not style:
            return self.blocks(element, claim)
        if not _CALLOUTS.isdisjoint(style):
            return [self._callout(element, is_see_also="seealso" in style)]
        if "line-block" in style:
            return ["\n".join(self.blocks(element))]
        if "footnote" in style or "citation" in style:
            return _run_in(self.blocks(element))
        # str() drops the Paragraph type: availability and version notes are never a summary.
        return [str(block) for block in self.blocks(element, claim)]

    def _callout(self, element: Element, *, is_see_also: bool) -> str:
        before = self._inline.keeps_every_link
        self._inline.keeps_every_link = before or is_see_also
        blocks = self.blocks(element)
        self._inline.keeps_every_link = before
        if len(element) and element[0].get("class") == "admonition-title" and blocks:
            blocks = _run_in([f"{blocks[0].removesuffix('**').rstrip(':')}:**", *blocks[1:]])
        return "\n".join(f"> {line}" if line else ">" for line in "\n\n".join(blocks).split("\n"))

    def _list(self, element: Element) -> str:
        start = element.get("start", "1")
        first = int(start[:9]) if start.isdecimal() else 1
        items = [
            marked(f"{number}. " if element.tag == "ol" else "- ", blocks)
            for number, blocks in enumerate(map(self.blocks, element), first)
            if blocks
        ]
        return ("\n\n" if any("\n\n" in item for item in items) else "\n").join(items)

    def _definition_list(self, element: Element) -> list[str]:
        blocks: list[str] = []
        for terms, bodies in definition_groups(element):
            body = [block for part in bodies for block in self.blocks(part)]
            if is_description(element):
                blocks += [signature_block([plain_text(term) for term in terms]), *map(str, body)]
            else:
                label = ", ".join(self._inline.line(term) for term in terms).rstrip(":")
                blocks.append(marked("- ", _run_in([f"{label}:", *body])))
        return blocks

    def _cell(self, cell: Element) -> str:
        if len(cell) == 1 and cell[0].tag == "p" and not cell.text and not (cell[0].tail or "").strip():
            return self._inline.line(cell[0])
        text = _FENCED.sub(_code_lines, "\n".join(self.blocks(cell)).replace(SIGNATURE_START, "`"))
        return text.replace("\n", " <br> ")


def _code_block(pre: Element) -> str:
    for line_number in pre.findall("span[@class='linenos']"):
        line_number.text = ""
    text = raw_text(pre).replace("\f", "").strip("\n").rstrip()
    return fenced([text], _language(pre, text)) if text else ""


def _language(pre: Element, text: str) -> str:
    for wrapper in islice(pre.iterancestors("div"), 3):
        if found := re.search(r"highlight-([\w+-]{1,24})", wrapper.get("class", "")):
            language = _LANGUAGES.get(found[1], found[1])
            # Doctests carry whichever class the page's default is (library/json#module-json).
            return "pycon" if language in ("python", "") and _PROMPT.search(text) else language
    return ""


def _code_lines(block: re.Match[str]) -> str:
    return "\n".join(code(line) for line in block[2].split("\n") if line.strip())


def _run_in(blocks: list[str]) -> list[str]:
    """Puts a label and the paragraph after it on one line."""
    if len(blocks) > 1 and isinstance(blocks[1], Paragraph):
        return [f"{blocks[0]} {blocks[1]}", *blocks[2:]]
    return blocks
