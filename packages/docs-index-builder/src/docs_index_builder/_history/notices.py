"""Reads the lists of deprecations and removals in What's New: which names each item is about, and its advice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from docs_index_builder._history import scope
from docs_index_builder._history.advice import advice_in, cue_position
from docs_index_builder._history.news import classified, release_of
from docs_index_core import Docs, Place, Replacement, sentences, strip_markup

_FENCED = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)
_LINKED_NAME = re.compile(r"\[`[\w.]+(\(\))?`\]\([^\s#()]*#(?:module-|c\.)?([\w.]+)\)")
_BULLET = re.compile(r"( *)(- )?(.*)")
_ROW = re.compile(r"\| (`[^`|]+`) \| ([^|]*`[^|]*?) \|")
_REMOVED = re.compile(r"\bremoved?\b", re.IGNORECASE)
_NOT_YET = re.compile(
    r"\b(?:will|to|may) be removed|\bremoved from the\b|\bmarked for|\bno longer deprecated"
)
_MODULE = re.compile(r"(?:The|Removed? the) `(\w+)` (?:module|package)\b")
_END_OF_SUBJECT = re.compile(
    r"[:;] |\b(?:deprecated (?:in|since|alias)|which|that (?:was|were)|in favou?r)\b"
)


class Notice(NamedTuple):
    mention: str
    """A name as the item writes it, which may lack its module or class."""
    context: tuple[str, ...]
    """The other names around it, one of which may be its module."""
    release: str
    is_removal: bool
    """Whether the item says that `release` removed it."""
    is_module: bool
    replacement: Replacement | None


@dataclass
class _Item:
    indent: int
    lead: str
    later: list[str] = field(default_factory=list)
    children: list["_Item"] = field(default_factory=list)


def notices(docs: Docs) -> Iterator[Notice]:
    for page in docs.pages:
        if release := release_of(page):
            for entry, kind in classified(page):
                if kind in ("deprecation", "removal"):
                    place = Place(docs.release.version, page.slug, entry.anchor)
                    reader = _Reader(release, place, in_removals=kind == "removal")
                    for item in _items(entry.text):
                        yield from reader.read(item, tuple(entry.title.split()), None, is_removal=False)


def _items(text: str) -> list[_Item]:
    """The section's list items and paragraphs, as a tree. A row that pairs two names becomes an item too."""
    root = _Item(-1, "")
    open_items = [root]
    text = _LINKED_NAME.sub(lambda link: f"`{link[2]}{link[1] or ''}`", _FENCED.sub("", text))
    for indent, bullet, line in _BULLET.findall(text.partition("\n")[2]):
        if row := _ROW.match(line):
            bullet, line = (
                "- ",
                f"{row[1]}: use {row[2]} instead." if row[2][0] in "`[" else f"{row[1]}: {row[2]} instead.",
            )
        if not line.strip() or line.startswith("|"):
            continue
        while open_items[-1].indent >= len(indent):
            open_items.pop()
        if bullet or open_items[-1] is root:
            item = _Item(len(indent) - (not bullet), line)
            open_items[-1].children.append(item)
            if bullet:
                open_items.append(item)
        else:
            open_items[-1].later.append(line)
    return root.children


class _Reader:
    def __init__(self, release: str, place: Place, *, in_removals: bool) -> None:
        self._release, self._place, self._in_removals = release, place, in_removals

    def read(
        self, item: _Item, context: tuple[str, ...], shared: Replacement | None, *, is_removal: bool
    ) -> Iterator[Notice]:
        """`shared` and `is_removal` come from the item around this one."""
        label, colon, rest = item.lead.partition("`: ")
        is_labelled = bool(colon) and label.count("`") == 1 and cue_position(sentences(rest)[0]) != 0
        first = sentences(item.lead)[0]
        # "`codecs`: The `codecs.open()` function is deprecated" is not about `codecs`.
        topic = (
            sentences(rest)[0]
            if is_labelled and not rest.startswith("The [") and "module" not in rest[:12]
            else first
        )
        topic = _END_OF_SUBJECT.split(topic[: cue_position(topic)])[0]
        context = (*context, *scope.code_names(first))
        is_removal = is_removal or (
            self._in_removals and bool(_REMOVED.search(first)) and not _NOT_YET.search(first)
        )
        own = advice_in(item.lead, self._place) or self._later_advice(item)
        below = (child.lead for child in item.children if not child.lead.startswith("`"))
        replacement = (
            own or shared or next(filter(None, (advice_in(lead, self._place) for lead in below)), None)
        )
        if not scope.is_partial(
            re.sub(r"^Removed? (?:the )?(?=support|ability)|^`[\w.]+`: ", "", topic).capitalize()
        ):
            module = _MODULE.match(first)
            for mention in scope.code_names(topic):
                yield Notice(
                    mention,
                    context,
                    self._release,
                    is_removal,
                    bool(module and module[1] == mention),
                    replacement,
                )
        # Advice is for a whole list only where that lists nothing but names.
        for child in item.children:
            is_bare = len(strip_markup(child.lead).split()) == 1
            yield from self.read(child, context, (own or shared) if is_bare else None, is_removal=is_removal)

    def _later_advice(self, item: _Item) -> Replacement | None:
        paragraphs = (paragraph for paragraph in item.later[:2] if not paragraph.startswith("To migrate"))
        return next(filter(None, (advice_in(paragraph, self._place) for paragraph in paragraphs)), None)
