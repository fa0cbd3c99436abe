"""Reads a file by its format: reST or Markdown, or one that is first put into one of those."""

import json
import re
import textwrap

from docs_index_builder._markup.guides.document import Document
from docs_index_builder._markup.guides.markdown import markdown_blocks
from docs_index_builder._markup.guides.rst import rst_blocks
from docs_index_builder._text import clean, fenced

GALLERY_HEAD = re.compile(r'\A(?:#.*\n|\n)*r?"""((?s:.*?))"""')
"""The docstring with which an example of sphinx-gallery begins."""
_GALLERY_TEXT = re.compile(r"^(?:# ?%%.*|#{20,})\n((?:#.*\n)*)", re.MULTILINE)
_MARKDOWN_HEADING = re.compile(r"^##+ \S|\A\s*# \S", re.MULTILINE)
# Matches: = 1.2.0 (2020-01-01)
_BARE_RELEASE = re.compile(
    r"(?:\A|(?<=\n\n))(?:=+ |\*\*)?((?:[Vv]ersion |v)?\d+\.\d[\w.]*(?:,? [-(\d][^\n=*]{0,40})?)"
    r"[:= *]*\n(?=\n| *[-*] )"
)


def read_blocks(document: Document, text: str) -> list[str]:
    suffix = document.file.rpartition(".")[2].lower()
    if suffix == "py":
        return rst_blocks(document, _gallery_rst(text))
    if suffix == "ipynb":
        return markdown_blocks(document, _notebook_markdown(text))
    if suffix in ("md", "markdown", "mdx") or (suffix != "rst" and _MARKDOWN_HEADING.search(text)):
        return markdown_blocks(document, text)
    # Some changelogs give each release a line of its own, and no heading.
    return rst_blocks(document, _BARE_RELEASE.sub(r"\1\n====\n", text))


def _gallery_rst(script: str) -> str:
    """Comments that follow `# %%` are the text, and the rest is code."""
    head = GALLERY_HEAD.match(script)
    # Every second part is text.
    parts = _GALLERY_TEXT.split(f"{script[head.end() if head else 0 :]}\n")
    parts[::2] = [f".. code:: python\n\n{textwrap.indent(part, '   ')}" for part in parts[::2]]
    parts[1::2] = [re.sub(r"(?m)^# ?", "", part) for part in parts[1::2]]
    return "\n\n".join([head[1] if head else "", *parts])


def _notebook_markdown(text: str) -> str:
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
    return clean("\n\n".join(fenced([cell], "python") if kind == "code" else cell for kind, cell in cells))
