"""One page while it is read.

Its Markdown holds marks for what only the whole page, or all pages, can settle. They are made of control
characters, which no text that was read has.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from docs_index_builder._markup.guides.files import GuideFiles
from docs_index_core import Name

MARK = re.compile("\x01(\\d+)\x01")
LINK = re.compile("\x02([^\x02\x03]*)\x03([^\x02\x04]*)\x04")

_MAX_INCLUDE_DEPTH = 8


class Mark(NamedTuple):
    """Where a section, a definition or a label begins, or where a definition ends."""

    kind: Literal["section", "definition", "term", "label", "end"]
    title: str = ""
    anchor: str = ""
    level: int = 0
    names: tuple[Name, ...] = ()
    signatures: tuple[str, ...] = ()
    has_end: bool = False
    """A definition with no body has none: the text that follows describes it."""


def link(kind: Literal["label", "file"], target: str, text: str) -> str:
    """With no text, a link shows the title of what it leads to."""
    return f"\x02{kind}:{target}\x03{text}\x04"


@dataclass
class Document:
    path: str
    files: GuideFiles
    read: Callable[["Document", str], list[str]]
    """Gives the blocks of the text of `self.file`."""
    substitutions: dict[str, str] = field(default_factory=dict)
    addresses: dict[str, str] = field(default_factory=dict)
    """Where each named link leads, by its name in lower case."""
    marks: list[Mark] = field(default_factory=list)
    mentions: set[str] = field(default_factory=set)
    """The objects and settings that it refers to."""
    heading_styles: list[str] = field(default_factory=list)
    title: str = ""
    """From its front matter."""
    module: str = ""
    owner: str = ""
    """The class whose description is being read."""
    depth: int = 0
    """How many directives enclose what is being read."""
    including: list[str] = field(default_factory=list)

    @property
    def file(self) -> str:
        """The one that is being read."""
        return self.including[-1] if self.including else self.path

    def mark(self, mark: Mark) -> str:
        self.marks.append(mark)
        return f"\x01{len(self.marks) - 1}\x01"

    def heading(self, level: int, title: str, anchor: str) -> str:
        return f"{self.mark(Mark('section', title, anchor, level))}{'#' * min(level, 6)} {title}"

    def label(self, name: str, domain: str = "std", role: str = "label") -> str:
        anchor = f"module-{name}" if role == "module" else name
        return self.mark(Mark("label", names=(Name(name, domain, role, anchor),)))

    def include(self, target: str, select: Callable[[str], str], *, is_code: bool) -> list[str]:
        """The lines of the code that it names, or else the blocks of the text."""
        # Sphinx takes a path from the page, and docutils from the file that names it.
        name = self.files.find(target, self.file) or self.files.find(target, self.path)
        if name is None:
            return [f"({target} is not among the docs' files.)"]
        part = select(whole := self.files.text(name))
        if is_code:
            return part.split("\n")
        if name in (self.path, *self.including) or len(self.including) == _MAX_INCLUDE_DEPTH:
            return []
        self.files.included[name] += 100 * len(part) // max(len(whole), 1)
        self.including.append(name)
        blocks = self.read(self, part)
        self.including.pop()
        return blocks
