"""Shows Markdown on a colour terminal: wrapped prose, styled spans and highlighted code."""

import re
import shutil
import textwrap

from pygments import highlight
from pygments.formatters.terminal import TerminalFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from python_docs_mcp_server._cli.terminal import paint

_MAX_WIDTH = 100
_CODE_BLOCK = re.compile(r"^([ >]*)(`{3,})([^`\n]*)\n(.*?)^\1\2$\n?", re.MULTILINE | re.DOTALL)
_MARGIN = re.compile(r"([ >]*)((?:- |\d+\. )?)")
_SPAN = re.compile(
    r"(?P<ticks>`+)(?P<code>.+?)(?P=ticks)|\*\*(?P<bold>[^*`]+)\*\*|(?<![\w*])\*(?P<italic>\w[^*`]*)\*"
    r"|(?<=\])(?P<target>\(\S+?\))",
    re.DOTALL,
)


def highlight_markdown(text: str) -> str:
    width = min(shutil.get_terminal_size().columns, _MAX_WIDTH)
    parts: list[str] = []
    position = 0
    for block in _CODE_BLOCK.finditer(text):
        parts += [_prose(text[position : block.start()], width), _code(block[4], block[3], block[1])]
        position = block.end()
    return "".join([*parts, _prose(text[position:], width)]).rstrip("\n")


def _code(code: str, language: str, margin: str) -> str:
    code = "".join(line[len(margin) :] or "\n" for line in code.splitlines(keepends=True))
    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        lexer = get_lexer_by_name("text")
    return textwrap.indent(highlight(code, lexer, TerminalFormatter()), f"{margin}    ")


def _prose(text: str, width: int) -> str:
    return "\n".join(_line(line, width) for line in text.split("\n"))


def _line(line: str, width: int) -> str:
    if heading := re.match(r"#+ (.*)", line):
        return paint(heading[1].replace("`", ""), "bold", "yellow")
    margin = _MARGIN.match(line)
    if margin and len(line) > width and not line.startswith("|", margin.end()):
        indent = margin[1] + " " * len(margin[2])
        line = textwrap.fill(
            line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )
    return _SPAN.sub(_span, line)


def _span(found: re.Match[str]) -> str:
    kind = found.lastgroup or "code"
    return paint(found[kind], {"code": "cyan", "target": "dim"}.get(kind, kind))
