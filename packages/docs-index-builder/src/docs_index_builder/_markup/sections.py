"""The parameters, results and other lists of the three docstring styles, in one Markdown form."""

import re
import textwrap
from collections.abc import Callable
from typing import Literal

from docs_index_builder._markup.inline import inline
from docs_index_builder._markup.knowledge import KNOWN, inverted
from docs_index_builder._text import code

ItemStyle = Literal["names", "types", "references"]
"""What the first line of each item of a section holds."""

_HEADINGS = inverted("headings")
_NAMES = r"[*\\`]{0,4}[\w.]+`{0,2}(?:, ?[*\\`]{0,4}[\w.]+`{0,2}){0,20}"
_NUMPY_ITEM = re.compile(rf"({_NAMES})(?: ?: *(.*))?$")
_GOOGLE_ITEM = re.compile(rf"({_NAMES}) ?(?:\((.{{1,300}}?)\))? ?:(?: +(.*)|$)")
_FIELD_GROUPS = inverted("field_groups")
_STARTS_A_BLOCK = ("```", "- ", "1. ", "|", "\x01")
"""The last is how a guide marks a heading or a definition."""


def item_style(title: str) -> ItemStyle | None:
    style = _HEADINGS.get(title.lower().rstrip(":"))
    return None if style == "prose" else style


def is_google_heading(line: str) -> bool:
    return line.endswith(":") and line[:-1].lower() in _HEADINGS


def label(title: str) -> str:
    return f"**{title.rstrip(':')}:**"


def labelled(title: str, blocks: list[str]) -> list[str]:
    if blocks and not blocks[0].startswith(_STARTS_A_BLOCK):
        return [f"{label(title)} {blocks[0]}", *blocks[1:]]
    return [label(title), *blocks]


def led_by(lead: str, blocks: list[str]) -> list[str]:
    if blocks and not blocks[0].startswith(_STARTS_A_BLOCK):
        return [f"{lead}: {blocks[0]}", *blocks[1:]]
    return [f"{lead}:", *blocks] if blocks else [f"{lead}."]


def list_item(head: str, blocks: list[str]) -> str:
    if not blocks:
        return f"- {head}"
    first, *rest = led_by(head, blocks)
    return "\n\n".join([f"- {first}", *(textwrap.indent(block, "  ") for block in rest)])


def directive_title(name: str) -> str:
    return "See also" if name == "seealso" else re.sub("[-_]", " ", name).capitalize()


def version_note(directive: str, lines: list[str], render: Callable[[list[str]], list[str]]) -> list[str]:
    """The first of `lines` starts with the version."""
    version, _, first = lines[0].partition(" ")
    lead = f"{KNOWN['version_directives'][directive]} {version.rstrip(':.')}"
    return led_by(lead, render([first, *lines[1:]]))


def named_item(names: str, kind: str, blocks: list[str]) -> str:
    head = ", ".join(code(name.strip(" `").replace("\\", "")) for name in names.split(","))
    return list_item(f"{head} ({_type(kind)})" if kind else head, blocks)


def is_numpy_item(line: str, style: ItemStyle) -> bool:
    return bool(_NUMPY_ITEM.match(line)) or (
        style == "types" and len(line) < 80 and not line.endswith((".", ":"))
    )


def numpy_item(
    head: str, style: ItemStyle | None, body: list[str], render: Callable[[list[str]], list[str]]
) -> str:
    """`name : type`, with its description under it."""
    found = _NUMPY_ITEM.match(head)
    if not found:
        return list_item(_type(head), render(body))
    if style == "references":
        return named_item(found[1], "", render([found[2] or "", *body]))
    return named_item(found[1], found[2] or "", render(body))


def google_item(line: str) -> tuple[str, str, str] | None:
    """The name, type and first words of `name (type): words`."""
    found = _GOOGLE_ITEM.match(line)
    return (found[1], found[2] or "", found[3] or "") if found else None


def field_blocks(fields: list[tuple[str, list[str]]]) -> list[str]:
    """Each field is what stands between its colons, such as `param int size`, with its text."""
    split = [(*field.partition(" ")[::2], blocks) for field, blocks in fields]
    described = {rest.rpartition(" ")[2] for tag, rest, _ in split if tag in _FIELD_GROUPS}
    types = {
        rest: " ".join(blocks)
        for tag, rest, blocks in split
        if tag in ("type", "vartype") and rest in described
    }
    written: list[str] = []
    heading = ""
    for tag, rest, blocks in split:
        if tag in _FIELD_GROUPS and rest:
            if heading != _FIELD_GROUPS[tag]:
                heading = _FIELD_GROUPS[tag]
                written.append(label(heading))
            kind, _, name = rest.rpartition(" ")
            written.append(named_item(name, kind or types.get(name, ""), blocks))
        elif not (tag in ("type", "vartype") and rest in types):
            heading = ""
            title = KNOWN["field_labels"].get(tag) or f"{tag.capitalize()} {inline(rest)}".strip()
            written += labelled(title, blocks)
    return written


def _type(text: str) -> str:
    return inline(text) if "`" in text else code(text.strip())
