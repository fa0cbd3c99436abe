"""The files that guides are made of, and the parts of them that a page includes."""

import posixpath
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from docs_index_builder._errors import SourceError
from docs_index_builder._text import clean

MAX_TEXT = 64 * 2**20
"""Characters, with a file counted each time that it is included. The largest real docs have a fifth."""
_MIN_CHARGE = 2000
_RANGE = re.compile(r"(\d{0,9})([-:]?)(\d{0,9})")


class GuideFiles:
    """Only a listed name is ever read, so no path in a page leads outside them."""

    def __init__(self, names: Iterable[str], read: Callable[[str], bytes], docs_folder: str = "") -> None:
        self.docs_folder = docs_folder
        self.included: Counter[str] = Counter()
        """The share of each file that pages have included."""
        self._read = read
        self._room = MAX_TEXT
        self._namesakes: dict[str, list[str]] = defaultdict(list)
        for name in sorted(names, key=lambda name: (len(name), name)):
            self._namesakes[posixpath.basename(name)].append(name)

    def text(self, name: str) -> str:
        text = clean("\n".join(self._read(name).decode("utf-8-sig", "replace").splitlines()))
        self._room -= max(len(text), _MIN_CHARGE)
        if self._room < 0:
            raise SourceError(
                f"The docs and what they include are over {MAX_TEXT >> 20} MiB. Give a part of them."
            )
        return text

    def path(self, target: str, page: str) -> str:
        """What `target` means in the file `page`. A leading slash stands for the docs folder."""
        folder = self.docs_folder if target.startswith("/") else posixpath.dirname(page)
        return posixpath.normpath(posixpath.join(folder, target.lstrip("/")))

    def find(self, target: str, page: str) -> str | None:
        """MkDocs' plug-ins look in folders of their own, so a path may also be only the end of a name."""
        namesakes = self._namesakes.get(posixpath.basename(target), ())
        if (path := self.path(target, page)) in namesakes:
            return path
        ending = "/" + posixpath.normpath(target).rpartition("../")[2]
        return next((name for name in namesakes if f"/{name}".endswith(ending)), None)


def excerpt(text: str, options: Mapping[str, str]) -> str:
    """The part that an include's options select."""
    if name := options.get("pyobject"):
        for part in name.split("."):
            found = re.search(
                rf"(?m)^(?:@.*\n){{0,9}}(?:async def|def|class) {re.escape(part)}\b.*(?:\n(?:[ )].*|$))*",
                text,
            )
            whole = found[0] if found else ""
            text = textwrap.dedent(whole.partition(":\n")[2])
        text = whole  # pyright: ignore[reportPossiblyUnboundVariable]
    start, end = (options.get(name, "") for name in ("start-line", "end-line"))
    text = "\n".join(text.split("\n")[_number(start) : _number(end)])
    if mark := options.get("start-after") or options.get("start-at"):
        before, _, after = text.partition(mark)
        text = after.partition("\n")[2] if "start-after" in options else text[before.rfind("\n") + 1 :]
    if (mark := options.get("end-before") or options.get("end-at")) and mark in text:
        before, _, after = text.partition(mark)
        text = before.rpartition("\n")[0] if "end-before" in options else before + mark + after.split("\n")[0]
    if ranges := options.get("lines"):
        lines = text.split("\n")
        spans = (
            found.groups()
            for found in map(_RANGE.fullmatch, ranges.replace(" ", "").split(",")[:50])
            if found
        )
        text = "\n".join(
            line
            for first, dash, last in spans
            for line in lines[int(first or 1) - 1 : _number(last if dash else first)]
        )
    return text


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?\d{1,9}", text) else None
