"""What a package's release notes say of one name, between two releases."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from docs_index_core import Version
from docs_index_core.api import Advice, ApiObject
from docs_index_core.history import WhatsNewKind, kind_of_change, strip_links
from python_docs_mcp_server._errors import UserError

from ..docset import DocsIndex
from ..packages.docsets import PackageDocsets
from ..packages.release_notes import release_notes

_WAIT_SECONDS = 20
"""A server's reply is of use without the notes, so it does not wait long for them."""
_BETWEEN_ITEMS = re.compile(r"\n\s*\n|\n\s*[-*+] |\n(?=\|)")
_NAMES_AN_OBJECT = re.compile(r"`(?:[A-Z]|\w+[.(])")
_IS_REMOVED = re.compile(r"\b(?:is|are|was|were|been)(?: now)? removed\b")
_MARKER = re.compile(r"^\s*(?:#+|[-*+]) ")
_MIGRATION = re.compile(r"migrat|upgrad|porting|deprecat")
_SENTENCE_END = re.compile(r"(?<=[^.]\.)\s+(?=[A-Z`])")


class Mention(NamedTuple):
    release: str
    kind: WhatsNewKind
    text: str
    slug: str
    anchor: str


class Notes:
    """Fetches a package's notes when they are first needed."""

    def __init__(self, old: PackageDocsets, new: PackageDocsets) -> None:
        self._old, self._new = old, new
        self.are_lacking = False
        """Whether some were needed and could not be had."""
        self._guides = cache(self._find_guides)
        self._sections = cache(self._read_sections)

    def mentions(self, subject: ApiObject, word: str = "", is_parameter: bool = False) -> Iterator[Mention]:
        """The items that name an object, or a member or parameter of it, oldest first."""
        return _items_about(self._sections(subject.package.name), subject, word, is_parameter)

    def advice(self, subject: ApiObject, word: str, is_parameter: bool) -> Advice | None:
        """A removal's advice is often in the earlier note that deprecated the name."""
        found = list(self.mentions(subject, word, is_parameter))
        removal = next((each for each in found if each.kind == "removal"), None)
        telling = [
            each
            for each in found
            if each.kind in ("removal", "deprecation") or "renamed" in each.text.lower()
        ]
        advising = next((each for each in reversed(telling) if Advice.tells(each.text)), None)
        if not advising:
            guided = _items_about(self._from_guides(subject.package.name, word), subject, word, is_parameter)
            advising = next((each for each in guided if Advice.tells(each.text)), None)
        if not (source := advising or removal):
            return None
        text = ""
        if advising:
            sentences = _SENTENCE_END.split(advising.text)
            first = next(number for number, each in enumerate(sentences) if word in each)
            text = " ".join(sentences[first:])
        return Advice(text, removal.release if removal else "", source.slug, source.anchor)

    def _from_guides(self, package: str, word: str) -> list[Mention]:
        """A guide to migrating often says more than the notes do."""
        guides = self._guides(package)
        hits = guides.index.search(f"{word} removed renamed", guides.version).hits if guides else ()
        prefix = guides.slug_prefix if guides else ""
        found = (hit for hit in hits if _MIGRATION.search(hit.slug))
        return [Mention("", "deprecation", hit.snippet, prefix + hit.slug, hit.anchor) for hit in found]

    def _find_guides(self, package: str) -> DocsIndex | None:
        """None for a step back, of which the older release's notes can say nothing."""
        old, new = self._old.distribution(package), self._new.find(package)
        if not (old and new) or Version(new.version) <= Version(old.version):
            return None
        if (at_hand := new.guides.index) and not at_hand.note:
            return at_hand
        with suppress(UserError):
            seconds = _WAIT_SECONDS if self._new.cache.is_serving else math.inf
            return release_notes(self._new, new.name, new.version, seconds)
        self.are_lacking = True
        return None

    def _read_sections(self, package: str) -> list[Mention]:
        old, new = self._old.distribution(package), self._new.distribution(package)
        if not (old and new and (guides := self._guides(package))):
            return []
        return [
            Mention(release, each.kind, each.text, guides.slug_prefix + each.slug, each.anchor)
            for release in guides.index.whats_new_releases()
            if Version(old.version) < Version(release) <= Version(new.version)
            for each in guides.index.whats_new(release).sections
        ]


def _items_about(
    sections: list[Mention], subject: ApiObject, word: str, is_parameter: bool
) -> Iterator[Mention]:
    *_, owner, name = ["", *subject.name.split("."), *filter(None, [word])]
    is_plain_word = name.islower() and name.isalpha()
    # After another name it is that one's, unless that may be a base class or an alias such as `np`.
    holder = r"\w+" if subject.kind == "class" and not is_plain_word else rf"\b(?:{owner}|[a-z]{{2,3}})"
    named = re.compile(rf"`{name}\b|{holder}\.{name}\b|(?<![\w.]){name}[(=]")

    def is_about(text: str) -> bool:
        """A parameter, or a plain word such as `append`, may be another object's."""
        if is_parameter and owner not in text:
            return bool(
                re.search(rf"`{name}` (?:argument|parameter|keyword|option)", text)
            ) and not _NAMES_AN_OBJECT.search(text)
        return bool(named.search(text)) and (owner in text or not is_plain_word)

    for section in sections:
        for item in _BETWEEN_ITEMS.split(section.text) if name in section.text else ():
            text = " ".join(strip_links(_MARKER.sub("", item)).split())
            if not item.startswith("```") and is_about(text):
                kind = "removal" if _IS_REMOVED.search(text) else kind_of_change(text)
                yield section._replace(kind=section.kind if kind == "other" else kind, text=text)
