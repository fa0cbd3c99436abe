"""Puts together the Markdown of a page or an entry."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from docs_index_core._errors import InvalidArgumentError
from docs_index_core._model.docs import CHILD_MARK, own_text
from docs_index_core._model.truncate import truncate
from docs_index_core._reading.locator import Location
from docs_index_core._storage.store import Store, StoredEntry

MAX_UNFOLDED = 2000
"""An entry up to this size, descendants included, is given whole; a longer one gives an outline."""


@dataclass(frozen=True, slots=True)
class Passage:
    """One piece of a page or an entry."""

    content: str
    slug: str
    anchor: str | None
    title: str
    version: str
    url: str
    char_count: int
    """The length of the whole page or entry."""
    next_start_index: int | None

    @property
    def truncated(self) -> bool:
        return self.next_start_index is not None


class Reader:
    def __init__(self, store: Store) -> None:
        self._store = store

    def read(self, location: Location, max_chars: int, start: int) -> Passage:
        entry, anchor = location
        text = None if anchor is None else self.entry_text(entry)
        length = entry.size if text is None else len(text)
        if not 0 <= start < max(length, 1):
            raise InvalidArgumentError(f"start_index {start} is out of range: use 0 to {max(length - 1, 0)}.")
        offset = 0
        if text is None:
            # Only the entries that the piece touches are unpacked, so a page's size hardly matters.
            parts = list(self._parts(entry, 0, start, start + max_chars + 2))
            offset, text = parts[0][0], "".join(part for _, part in parts)
        piece = truncate(text, max_chars, start - offset)
        end = offset + (len(text) if piece.next_start is None else piece.next_start)
        release = self._store.releases[entry.release]
        fragment = (entry.fragment or anchor) if anchor == entry.anchor else anchor
        url = f"{release.base_url}{quote(entry.slug)}.html" + (f"#{quote(fragment)}" if fragment else "")
        return Passage(
            content=piece.text,
            slug=entry.slug,
            anchor=anchor,
            title=entry.title,
            version=release.version,
            url=url,
            char_count=length,
            next_start_index=end if end < length else None,
        )

    def entry_text(self, entry: StoredEntry) -> str:
        """All that reading the entry gives."""
        body = self._store.body(entry)
        children = self._store.children(entry)
        is_class = entry.signatures.startswith(("class ", "exception ", "final class "))
        if is_class:
            # Many classes are followed by their members, and do not enclose them (pathlib.Path).
            apart = [
                id_
                for id_ in self._store.member_ids(entry.title, entry.release)
                if not entry.id <= id_ <= entry.last
            ]
            children += [member for member in map(self._store.entry, apart) if member.page == entry.page]
        if not children:
            parts = [body.text, body.context]
        elif entry.size <= MAX_UNFOLDED and not is_class and not entry.anchor.startswith("module-"):
            parts = [self._whole_text(entry), body.context]
        else:
            outline = "\n".join(map(_outline_item, children))
            parts = [
                own_text(body.text),
                body.context,
                f"Contents (read each by its name or anchor):\n{outline}",
            ]
        return "\n\n".join(filter(None, parts))

    def _whole_text(self, entry: StoredEntry) -> str:
        """The entry as it stands on its page, descendants included."""
        return "".join(part for _, part in self._parts(entry, 0, 0, entry.size))

    def _parts(self, entry: StoredEntry, offset: int, start: int, end: int) -> Iterator[tuple[int, str]]:
        """The runs of the entry's whole text that touch `start:end`, each with its offset."""
        children = iter(self._store.children(entry))
        for run in self._store.body(entry).text.split(CHILD_MARK):
            if offset + len(run) >= start:
                yield offset, run
            offset += len(run)
            if offset > end or (child := next(children, None)) is None:
                return
            if offset + child.size >= start:
                yield from self._parts(child, offset, start, end)
            offset += child.size
            if offset > end:
                return


def qualified_signatures(entry: StoredEntry) -> list[str]:
    """A member's signatures name only the member; these name its class and module too."""
    owner, _, member = entry.title.rpartition(".")
    signatures = entry.signatures.split("\n") if entry.signatures else []
    if not owner or not member.isidentifier() or entry.title != entry.anchor:
        return signatures
    return [_qualify(signature, owner, member) for signature in signatures]


_DECLARED_NAME = re.compile(r"([\w.]+\.)?(\w+)(?=[(\[:]| =|$)")


def _qualify(signature: str, owner: str, member: str) -> str:
    found = _DECLARED_NAME.search(signature)
    if not found or found[2] != member:
        return signature
    return f"{signature[: found.start()]}{owner}.{signature[found.start(2) :]}"


def _outline_item(entry: StoredEntry) -> str:
    if not entry.signatures:
        return f"- {entry.title} (#{entry.anchor}, {entry.size:,} chars)"
    signatures = ", ".join(f"`{signature}`" for signature in qualified_signatures(entry))
    anchor = "" if entry.anchor in signatures else f" (#{entry.anchor})"
    return f"- {signatures}{anchor}: {entry.summary}".removesuffix(": ")
