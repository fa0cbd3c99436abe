"""Reads the deprecations and removals in What's New: the names that each is about, and its advice."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from docs_index_builder._notes import scope
from docs_index_builder._notes.advice import advice_in, advice_start
from docs_index_builder._notes.whats_new import classified, is_planned, release_of
from docs_index_core import Docs
from docs_index_core.history import Place, Replacement, sentences

Event = Literal["deprecated", "removed"] | None

_FENCED = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)
# Matches: See [`boil()`](reference/kitchen#kitchen.boil).
_LINKED_NAME = re.compile(r"\[`[\w.]+(\(\))?`\]\([^\s#()]*#(?:module-|c\.)?([\w.]+)\)")
_BULLET = re.compile(r"( *)(- )?(.*)")
# Matches: | `boil()` | `steam()` | 1.2 |
_ROW = re.compile(r"\| (`[^`|]+`) \| ([^|]*`[^|]*?) \|(?: (\d\.\d+) \|)?")
# Matches: It had been deprecated since version 1.2.
_SINCE = re.compile(r"\b[Dd]eprecated (?:in|since) (?:Python |version )?(\d\.\d+)")
# Matches: `kitchen`: The `boil()` function is gone.
_LABEL = re.compile(r"^`[\w.]+`: ")
# Matches: Remove `boil()`.
_REMOVED = re.compile(r"\bremoved?\b", re.IGNORECASE)
# Matches: Deprecate `boil()`.
_DEPRECATED = re.compile(r"(?<!soft )\bdeprecated?\b", re.IGNORECASE)
# Matches: `boil()` will be removed later.
_NOT_SO = re.compile(r"\b(?:(?:will|to|may) be removed|removed from the|marked for|no longer deprecated)")
# Matches: Removed the `pantry` module.
_MODULE = re.compile(r"(?:The|Removed? the) `(\w+)` (?:module|package)\b")
# Matches: Remove `boil()`, which nobody called.
_END_OF_SUBJECT = re.compile(
    r"[:;] |\b(?:deprecated (?:in|since|alias)|which|that (?:was|were)|in favou?r)\b"
    r"| (?:of|from|on) (?:the )?`"
)
# Matches: Remove `lid` from the following classes:
_LISTS_OWNERS = re.compile(r"\b(?:in|of|from) (?:these|the following)\b")
# Matches: Deprecated the `boil()` function.
_VERB = re.compile(r"^(?:Removed?|Deprecated?) (?:the )?")
_MAX_DEPTH = 8
_MAX_LINE = 2000


class Announcement(NamedTuple):
    """What one item of What's New says about one name."""

    mention: str
    """A name as the item writes it, which may lack its module or class."""
    context: tuple[str, ...]
    """The other names around it, one of which may be its module."""
    release: str
    event: Event = None
    """What the item says that `release` did to it."""
    removal: str | None = None
    is_module: bool = False
    replacement: Replacement | None = None
    since: str | None = None
    """The release that deprecated it, if the item says."""


@dataclass
class _Item:
    indent: int
    lead: str
    later: list[str] = field(default_factory=list)
    """Its other paragraphs."""
    children: list["_Item"] = field(default_factory=list)


def find_announcements(all_docs: Sequence[Docs]) -> Iterator[Announcement]:
    """Reads the newest docs, and cites the older ones too that have the same section."""
    docs = all_docs[-1]
    holders: dict[tuple[str, str], list[str]] = defaultdict(list)
    for each in all_docs:
        for page in filter(release_of, each.pages):
            for anchor in {entry.anchor for entry in page.entries}:
                holders[page.slug, anchor].append(each.release.version)
    for page in docs.pages:
        if not (release := release_of(page)):
            continue
        for entry, kind in classified(page):
            if kind not in ("deprecation", "removal"):
                continue
            # Each release's page repeats the list of pending removals, so that list dates nothing.
            event = "removed" if kind == "removal" else None if is_planned(entry.title) else "deprecated"
            # Lists of pending removals grow in newer docs, so the older ones may lack an item.
            oldest, *newer = holders[page.slug, entry.anchor][0 if event else -1 :]
            reader = _Reader(release, Place(oldest, page.slug, entry.anchor), event)
            heading = Announcement("", tuple(entry.title.split()), release)
            for item in _items(entry.text):
                for announcement in reader.read(item, heading):
                    advice = announcement.replacement and replace(
                        announcement.replacement, also_in=tuple(newer)
                    )
                    yield announcement._replace(replacement=advice)


def _items(text: str) -> list[_Item]:
    """The section's list items and paragraphs, as a tree. A row that pairs two names becomes an item too."""
    root = _Item(-1, "")
    open_items = [root]
    text = _LINKED_NAME.sub(lambda link: f"`{link[2]}{link[1] or ''}`", _FENCED.sub("", text))
    for indent, bullet, line in _BULLET.findall(text.partition("\n")[2]):
        line = line[:_MAX_LINE]
        if row := _ROW.match(line):
            bullet, line = "- ", f"{row[1]}: {'use ' if row[2][0] in '`[' else ''}{row[2]} instead."
            line += f" Deprecated in {row[3]}." if row[3] else ""
        if not line.strip() or line.startswith("|"):
            continue
        while open_items[-1].indent >= len(indent) or len(open_items) > _MAX_DEPTH:
            open_items.pop()
        above = open_items[-1]
        if bullet and " " not in line and above.later and "instead:" in above.later[-1]:
            above.later[-1] += f" {line},"
        elif bullet or above is root:
            above.children.append(_Item(len(indent), line))
            if bullet:
                open_items.append(above.children[-1])
        else:
            above.later.append(line)
    return root.children


def _topic(sentence: str) -> str:
    """The words that say what an item is about."""
    subject = _END_OF_SUBJECT.split(sentence[: advice_start(sentence)])[0]
    if _LABEL.match(sentence):
        # "`codecs`: The `codecs.open()` function is deprecated" is not about `codecs`.
        rest = _topic(_LABEL.sub("", sentence).replace("`: ", "`; "))
        if scope.code_names(rest) or (_DEPRECATED.search(rest) and "module" not in rest):
            return rest
    return subject


class _Reader:
    def __init__(self, release: str, place: Place, event: Event) -> None:
        self._release = release
        self._place = place
        self._event: Event = event

    def read(self, item: _Item, above: Announcement) -> Iterator[Announcement]:
        """`above` is what the item around this one says."""
        first = sentences(item.lead)[0]
        topic = _topic(first)
        is_bare = " " not in item.lead.strip()
        # Advice is for a whole list only where that lists nothing but names.
        replacement = self._advice(item) or (above.replacement if is_bare else None)
        dates = _SINCE.findall(item.lead)
        announcement = Announcement(
            mention="",
            context=(*above.context, *scope.code_names(first)),
            release=self._release,
            event=self._stated_event(first) or above.event,
            removal=scope.planned_removal(first) or (above.removal if is_bare else None),
            replacement=replacement,
            since=dates[0] if len(dates) == 1 else above.since if is_bare else None,
        )
        words = _VERB.sub("", topic)
        is_partial = scope.is_partial(words[:1].upper() + words[1:])
        if not is_partial:
            prose = (child.lead for child in item.children if not child.lead.startswith("`"))
            replacement = replacement or next(
                filter(None, (advice_in(lead, self._place) for lead in prose)), None
            )
            module = _MODULE.match(first)
            for mention in scope.code_names(topic):
                is_module = bool(module and module[1] == mention)
                yield announcement._replace(mention=mention, is_module=is_module, replacement=replacement)
        for child in [] if _LISTS_OWNERS.search(first) else item.children:
            yield from self.read(child, announcement._replace(event=None) if is_partial else announcement)

    def _stated_event(self, sentence: str) -> Event:
        if self._event == "removed":
            return "removed" if _REMOVED.search(sentence) and not _NOT_SO.search(sentence) else None
        return self._event if _DEPRECATED.search(sentence) and "no longer" not in sentence else None

    def _advice(self, item: _Item) -> Replacement | None:
        later = (text.rstrip(",") for text in item.later[:2] if advice_start(sentences(text)[0]) is not None)
        paragraphs = (item.lead, *(text for text in later if not text.endswith(":")))
        return next(filter(None, (advice_in(paragraph, self._place) for paragraph in paragraphs)), None)
