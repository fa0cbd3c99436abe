"""What a package's release notes say of one name, between two releases."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from docs_index_core import Version
from docs_index_core.api import Advice, ApiObject
from docs_index_core.history import WhatsNewKind, kind_of_change
from python_docs_mcp_server._errors import UserError

from ..packages.docsets import PackageDocsets
from ..packages.release_notes import release_notes

_WAIT_SECONDS = 20
"""A server's reply is of use without the notes, so it does not wait long for them."""
_BETWEEN_ITEMS = re.compile(r"\n\s*\n|\n\s*[-*+] |\n(?=\|)")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_NAMES_AN_OBJECT = re.compile(r"`(?:[A-Z]|\w+[.(])")
_IS_REMOVED = re.compile(r"\b(?:is|are|was|were|been)(?: now)? removed\b")
_SENTENCE_END = re.compile(r"(?<=[^.]\.)\s+(?=[A-Z`])")
_ADVISES = re.compile(
    r"\b(?:use|instead|in favou?r|renamed|replace[ds]?|moved to|switch to)\b|->|→", re.IGNORECASE
)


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
        self._sections = cache(self._read_sections)

    def mentions(self, subject: ApiObject, word: str = "", is_parameter: bool = False) -> Iterator[Mention]:
        """The items that name an object, or a member or parameter of it, oldest first."""
        *_, owner, name = ["", *subject.name.split("."), *filter(None, [word])]
        named = re.compile(rf"`[^`\s]*\b{name}\b|\w\.{name}\b|\b{name}[(=]")

        def is_about(text: str) -> bool:
            """A parameter, or a plain word such as `append`, may be another object's."""
            if is_parameter and owner not in text:
                return f"`{name}` argument" in text and not _NAMES_AN_OBJECT.search(text)
            return bool(named.search(text)) and (owner in text or not (name.islower() and name.isalpha()))

        for section in self._sections(subject.package.name):
            for item in _BETWEEN_ITEMS.split(section.text) if name in section.text else ():
                text = " ".join(_LINK.sub(r"\1", item).lstrip("#-*+ ").split())
                if not item.startswith("```") and is_about(text):
                    kind = "removal" if _IS_REMOVED.search(text) else kind_of_change(text)
                    yield section._replace(kind=section.kind if kind == "other" else kind, text=text)

    def advice(self, subject: ApiObject, word: str, is_parameter: bool) -> Advice | None:
        """A removal's advice is often in the earlier note that deprecated the name."""
        found = list(self.mentions(subject, word, is_parameter))
        removal = next((each for each in reversed(found) if each.kind == "removal"), None)
        telling = [
            each
            for each in found
            if each.kind in ("removal", "deprecation") or "renamed" in each.text.lower()
        ]
        advising = next((each for each in reversed(telling) if _ADVISES.search(each.text)), None)
        if not (source := advising or removal):
            return None
        text = ""
        if advising:
            sentences = _SENTENCE_END.split(advising.text)
            first = next(number for number, each in enumerate(sentences) if word in each)
            text = f"The notes of {advising.release}: {' '.join(sentences[first:])}"
        return Advice(text, removal.release if removal else "", source.slug, source.anchor)

    def _read_sections(self, package: str) -> list[Mention]:
        old, new = (side.distribution(package) for side in (self._old, self._new))
        if not (old and new) or Version(new.version) <= Version(old.version):
            return []
        with suppress(UserError):
            at_hand = (docset := self._new.find(package)) and docset.guides.index
            guides = (
                at_hand
                if at_hand and not at_hand.note
                else release_notes(
                    self._new,
                    new.name,
                    new.version,
                    _WAIT_SECONDS if self._new.cache.is_serving else math.inf,
                )
            )
            return [
                Mention(release, each.kind, each.text, guides.slug_prefix + each.slug, each.anchor)
                for release in guides.index.whats_new_releases()
                if Version(old.version) < Version(release) <= Version(new.version)
                for each in guides.index.whats_new(release).sections
            ]
        return []
