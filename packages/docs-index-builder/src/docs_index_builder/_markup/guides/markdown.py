"""Reads a guide in Markdown, with what MyST and MkDocs add to it."""

import html
import re
import textwrap
from functools import partial
from itertools import chain, groupby
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from docs_index_builder._markup import sections
from docs_index_builder._markup.blocks import dedented
from docs_index_builder._markup.guides import tables
from docs_index_builder._markup.guides.directives import Directive, example
from docs_index_builder._markup.guides.document import LINK, Document, link
from docs_index_builder._markup.guides.files import excerpt
from docs_index_builder._markup.guides.rst import role_text, rst_blocks
from docs_index_builder._markup.inline import MARKUP, html_lines
from docs_index_builder._text import clean, code, marked

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n((?:.*\n){1,100}?)---[ \t]*\n")
_TITLE = re.compile(r"""^title: *["']?([^"'\n]+)""", re.MULTILINE)
# Matches: !!! note "Title"    === "Tab"    /// tip | Title    :::{note} Title    ::: package.Class
_CONTAINER = re.compile(r"(!!!|\?\?\?\+?|===\+?(?= +\")|/{3,}|:{3,}) *\{?([\w.:-]*)\}?[ |]*(.*)")
_DIRECTIVE = re.compile(r"\{([\w:-]+)\} *(.*)")
_LABEL = re.compile(r"\(([\w.:-]+)\)=$")
_ANCHOR = re.compile(r" ?\{:? ?#([\w.-]+) ?\}$")
# The ways to include a file: pymdownx's snippets, FastAPI's two, and Polars' macro.
_INCLUDE = re.compile(
    r"""-+8<-+ +["'](?P<snippet>[^"':]+):?(?P<part>[^"']*)["']"""
    r"|\{[*!][>-]? ?(?P<file>[^\s!]+)(?: ln[\[:](?P<lines>[\d:,-]+))?[^}]*\}"
    r"""|\{\{ ?code_block\(["'](?P<module>[^"']+)["'], ?["'](?P<block>[^"']+)["'].*"""
)
# Those, a label, and what shows nothing: MyST's comment, and a statement or a call in Jinja.
_OWN_LINE = re.compile(rf"(?:{_INCLUDE.pattern}|{_LABEL.pattern}|% .*|\{{%.*%\}}|\{{\{{ ?\w+\(.*\}}\}})$")
_INLINE_TAGS = "a|abbr|b|big|br|dfn|em|font|i|img|kbd|picture|small|source|span|strong|sub|sup|u|video"
_ADDRESS = r"\( ?<?(?P<address>(?:[^\s()<>]|\([^\s()]{0,99}\)){0,2000})>?(?: [^()]{0,200})?\)"
# No part matches an opening bracket twice over, so that a row of them takes linear time.
_INLINE = re.compile(
    r"\{(?P<role>[\w:.-]{1,40})\}(?P<argument>`[^`]{1,400}`)|(?P<code>``.{1,400}?``|`[^`]+`)"
    rf"|(?P<picture>!?)\[(?P<text>(?:[^\[\]]|\[[^\[\]]{{0,300}}\]){{0,400}})\]"
    rf"(?:{_ADDRESS}|\[(?P<name>[^\[\]]*)\])?(?:\{{[:. ][^{{}}]*\}})?"
    rf"|</?(?:{_INLINE_TAGS}|{'|'.join(block_names)})(?: [^<>]*)?/?>|<!--[^<>]*-->"
    r"|(?P<tick></?code(?: [^<>]*)?>)|(?P<entity>&#?\w{1,10};)|\\(?P<escaped>[][*_#<>])"
)


def markdown_blocks(document: Document, text: str) -> list[str]:
    if front := _FRONT_MATTER.match(text):
        document.title = document.title or "".join(_TITLE.findall(front[1])[:1]).strip()
    return _Reader(document).blocks(text[front.end() if front else 0 :].split("\n"))


def _container(state: StateBlock, start: int, end: int, is_probe: bool) -> bool:
    """markdown-it's rule for a directive whose body is indented, or else closed by its opening mark."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()

    found = None if state.is_code_block(start) else _CONTAINER.match(line(start))
    if not found or is_probe:
        return bool(found)
    is_fenced = found[1][0] in "/:" and "." not in found[2] and bool(found[2])
    stop, margin = start + 1, state.sCount[start]
    while stop < end and (
        line(stop) != found[1] if is_fenced else state.isEmpty(stop) or state.sCount[stop] > margin
    ):
        stop += 1
    token = state.push("container", "", 0)
    token.info, token.content = line(start), state.getLines(start + 1, stop, margin, False)
    state.line = min(stop + is_fenced, end)
    return True


_PARSER = MarkdownIt("commonmark", {"maxNesting": 60}).enable("table")
_PARSER.block.ruler.before("table", "container", _container, {"alt": ["paragraph", "reference"]})


class _Reader:
    def __init__(self, document: Document) -> None:
        self._document = document

    def blocks(self, lines: list[str]) -> list[str]:
        tokens: list[Token] = []
        found: dict[str, dict[str, dict[str, str]]] = {}
        _PARSER.block.parse("\n".join([*lines, ""]), _PARSER, found, tokens)
        references = found.get("references", {})
        self._document.addresses |= {name.lower(): each["href"] for name, each in references.items()}
        return self._children(SyntaxTreeNode(tokens))

    def _children(self, node: SyntaxTreeNode) -> list[str]:
        return [block for child in node.children for block in self._block(child) if block]

    def _block(self, node: SyntaxTreeNode) -> list[str]:
        match node.type:
            case "paragraph":
                return self._paragraph(_ANCHOR.sub("", node.children[0].content))
            case "heading":
                return self._heading(node.children[0].content, int(node.tag[1]))
            case "fence" | "code_block":
                return self._fence(node.info.strip(), node.content.split("\n"))
            case "container":
                return self._container(node.info, dedented(node.content.split("\n")))
            case "bullet_list" | "ordered_list":
                items = (
                    (f"{item.info}. " if item.info else "- ", self._children(item)) for item in node.children
                )
                return ["\n".join(marked(*item) for item in items)]
            case "blockquote":
                blocks = self._children(node)
                return [each if "```" in each else textwrap.indent(each, "> ") for each in blocks]
            case "table":
                rows = (row.children for part in node.children for row in part.children)
                cells = [[[cell.children[0].content] for cell in row] for row in rows]
                return tables.table(cells, lambda cell: [self._inline(cell[0])])
            case "html_block" if not node.content.lstrip().startswith(("<!--", "<script", "<style")):
                return [self._inline(" ".join(filter(None, html_lines(node.content))))]
            case _:
                return []

    def _paragraph(self, text: str) -> list[str]:
        blocks: list[str] = []
        for is_own, lines in groupby(
            map(str.strip, text.split("\n")), lambda line: bool(_OWN_LINE.match(line))
        ):
            run = list(lines)
            blocks += chain(*map(self._own_line, run)) if is_own else [self._inline(" ".join(run)).strip()]
        return blocks

    def _own_line(self, line: str) -> list[str]:
        if found := _LABEL.match(line):
            return [self._document.label(found[1].lower())]
        if not (found := _INCLUDE.match(line)):
            return []
        if (found["snippet"] or found["file"] or "").endswith(".md"):
            return self._include(found, is_code=False)
        return example(
            self._include(found, is_code=True), "python" * (".py" in line or bool(found["module"]))
        )

    def _heading(self, text: str, level: int) -> list[str]:
        title = " ".join(self._inline(_ANCHOR.sub("", text)).split())
        words = re.sub(r"\]\([^()]*\)|[^\w\s-]", "", LINK.sub(r"\2", title).lower())
        anchor = named[1] if (named := _ANCHOR.search(text)) else "-".join(words.split())
        return [self._document.heading(level, title, anchor)] if title else []

    def _fence(self, info: str, lines: list[str]) -> list[str]:
        if info == "{eval-rst}":
            return rst_blocks(self._document, "\n".join(lines))
        if found := _DIRECTIVE.match(info):
            if front := _FRONT_MATTER.match(text := "\n".join(lines)):  # Its options, in YAML.
                lines = [
                    *(f":{line}" for line in front[1].splitlines()),
                    "",
                    *text[front.end() :].split("\n"),
                ]
            return Directive(self._document, found[1], found[2], lines, self.blocks).blocks()
        parts = (
            self._include(found, is_code=True) if (found := _INCLUDE.fullmatch(line.strip())) else [line]
            for line in lines
        )
        language = "".join(re.findall(r"^[{ .]*([\w+-]+)(?![\w=])", info)).lower()
        title = [f"{code(title)}:" for title in re.findall(r'title="([^"]+)"', info)]
        return [*title, *example([line for part in parts for line in part], language)]

    def _container(self, opening: str, lines: list[str]) -> list[str]:
        found = _CONTAINER.match(opening)
        mark, name, title = found.groups() if found else ("", "", "")
        if "." in name:  # mkdocstrings puts the object's docstring here.
            return [f"API: {code(name)}"]
        if title and "{" not in opening[: len(mark) + 2]:
            kind = (
                ""
                if name in ("tab", "details") or name in title.lower()
                else f"{sections.directive_title(name)}: "
            )
            name, title = "admonition", kind + title.strip('"')
        return Directive(self._document, name or "container", title, lines, self.blocks).blocks()

    def _include(self, found: re.Match[str], *, is_code: bool) -> list[str]:
        target = found["snippet"] or found["file"] or f"python/{found['module']}.py"
        part = found["part"] or found["block"] or ""
        if part[:1].isalpha():
            options = {"start-after": f"[start:{part}]", "end-before": f"[end:{part}]"}
        else:
            options = {"lines": found["lines"] or part}
        return self._document.include(target, partial(excerpt, options=options), is_code=is_code)

    def _inline(self, text: str) -> str:
        return _INLINE.sub(self._markup, text)

    def _markup(self, found: re.Match[str]) -> str:
        if found["role"] and (role := MARKUP.fullmatch(f":{found['role']}:{found['argument']}")):
            return role_text(self._document, role)
        if found["code"]:
            return code(found["code"][2:-2].strip()) if found["code"].startswith("``") else found["code"]
        if found["text"] is None:
            return (
                found["escaped"] or clean(html.unescape(found["entity"] or "")) or "`" * bool(found["tick"])
            )
        name = (found["name"] or found["text"]).lower()
        address = found["address"] or self._document.addresses.get(name)
        if address is None and found["name"] is None:
            return found[0]
        text = "" if found["picture"] else LINK.sub(r"\2", self._inline(found["text"]))
        if not address or found["picture"] or (found["text"] and not text.strip()):
            return text
        if re.match(r"[\w+.-]+:|//", address):
            # The number of an issue, or a user's name, says all that its address would.
            return text if re.fullmatch(r"[#@][\w\[\]-]+|[\da-f]{7,40}", text) else f"[{text}]({address})"
        path, _, anchor = unquote(address).partition("#")
        path = self._document.files.path(path, self._document.file) if path else self._document.path
        return link("file", f"{clean(path)}#{clean(anchor)}", text)
