"""Cuts documents into trees of entries, and leads their links to slugs."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from docs_index_builder._markup.guides.document import LINK, MARK, Document, Mark
from docs_index_builder._markup.guides.files import GuideFiles
from docs_index_builder._markup.guides.formats import read_blocks
from docs_index_builder._markup.summary import summary_of
from docs_index_builder._text import clean, one_line
from docs_index_core import CHILD_MARK, Entry, Name, Page
from docs_index_core.history import strip_links, strip_markup

_MOSTLY = 50
"""Per cent of a file."""
_MAX_TITLE = 300
_MAX_ANCHOR = 120
_MAX_NESTING = 32
_MAX_START = 2000
_NOT_A_SUMMARY = re.compile(r"^(?:#|Type:|Default:|API:).*\n*", re.MULTILINE)
_SUFFIX = re.compile(r"\.(?:md|rst|txt|html|ipynb|py)$|/$")


@dataclass
class _Part:
    """An entry to be."""

    mark: Mark
    parent: int | None
    texts: list[str] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    anchor: str = ""

    @property
    def title(self) -> str:
        return one_line(strip_markup(LINK.sub(_link_words, self.mark.title[:_MAX_TITLE])))


def read_pages(
    files: GuideFiles,
    slugs: Mapping[str, str],
    substitutions: Mapping[str, str],
    is_left_out: Callable[[str, str], bool] = lambda slug, heading: False,
) -> list[Page]:
    """A page for each file in `slugs` that has text of its own, and that no other page includes."""
    documents = [Document(name, files, read_blocks, dict(substitutions)) for name in slugs]
    texts = ["\n\n".join(read_blocks(document, files.text(document.path))) for document in documents]
    pages = {
        document.path: _Splitter(document, slugs[document.path], text, is_left_out).parts
        for document, text in zip(documents, texts, strict=True)
        if files.included[document.path] < _MOSTLY and MARK.sub("", text).strip()
    }
    links = _Links(pages, slugs, Counter(name for document in documents for name in document.mentions))
    for path, parts in pages.items():
        links.resolve(path, parts)
    return [Page(slugs[path], tuple(links.entries(path, parts))) for path, parts in pages.items()]


def page_markdown(text: str, suffix: str) -> str:
    """A text that stands alone, such as a README, in one piece."""
    blocks = read_blocks(Document(suffix, GuideFiles((), lambda _: b""), read_blocks), clean(text))
    return "\n\n".join(filter(None, (LINK.sub(_link_words, MARK.sub("", block)) for block in blocks)))


class _Splitter:
    """Cuts one document's text at its marks. `parts` is the result."""

    def __init__(
        self, document: Document, slug: str, text: str, is_left_out: Callable[[str, str], bool]
    ) -> None:
        first, *rest = MARK.split(text)
        marks = [document.marks[int(number)] for number in rest[::2]]
        title = document.title or slug.removesuffix("/index").removesuffix("/README").rpartition("/")[2]
        self.parts = [_Part(Mark("section", title), None, [f"# {title}", first])]
        self._open = [0]
        self._labels: list[Name] = []
        headings = [mark for mark in marks if mark.kind == "section"]
        has_title = headings and all(mark.level > headings[0].level for mark in headings[1:])
        self._title = headings[0] if has_title else None
        is_inline = bool(first) and not first.endswith("\n")
        skipped_level = 0
        for mark, following, after in zip(marks, [*marks[1:], None], rest[1::2], strict=False):
            if mark.level and (not skipped_level or mark.level <= skipped_level):
                skipped_level = mark.level if is_left_out(slug, mark.title) else 0
            if skipped_level:
                continue
            if is_inline:  # What stands in a list or a table stays there.
                self._current.names += mark.names
                self._current.texts[-1] += after
            else:
                self._add(mark, after, following)
            is_inline = not after.endswith("\n") and bool(after or is_inline)
        self._current.names += self._labels
        self._name_parts()

    @property
    def _current(self) -> _Part:
        return self.parts[self._open[-1]]

    def _add(self, mark: Mark, text: str, following: Mark | None) -> None:
        is_bare = "\n\n" not in text.strip()
        if mark.kind == "end":
            self._close_definition()
        elif mark.kind == "label" and mark.names[0].role == "module":
            self._current.names += mark.names
        # Django names a setting just before its heading.
        elif mark.kind == "label" or (is_bare and _names_heading(mark, following)):
            self._labels += mark.names
            text = text if mark.kind == "label" else ""
        elif mark is self._title:
            heading, _, text = text.partition("\n\n")
            self.parts[0].mark, self.parts[0].texts[0] = mark, heading
        elif not self._joins_heading(mark):
            self._start(mark)
        if text.strip():
            self._current.texts.append(text)
        if text.strip() or mark is self._title:
            self._current.names += self._labels
            self._labels = []

    def _start(self, mark: Mark) -> None:
        while len(self._open) > 1 and (self._is_ended_by(mark) or len(self._open) > _MAX_NESTING):
            self._open.pop()
        self._current.texts.append(CHILD_MARK)
        self.parts.append(_Part(mark, self._open[-1], names=list(mark.names)))
        self._open.append(len(self.parts) - 1)

    def _is_ended_by(self, mark: Mark) -> bool:
        last = self._current.mark
        if mark.kind == "section":
            return not last.level or last.level >= mark.level
        return not last.level and not last.has_end

    def _close_definition(self) -> None:
        while not (last := self._current.mark).level and len(self._open) > 1:
            self._open.pop()
            if last.has_end:
                return

    def _joins_heading(self, mark: Mark) -> bool:
        """A heading that only names the definition under it makes one entry with it."""
        part = self._current
        is_bare = part.parent is not None and len(part.texts) == 1 and "\n\n" not in part.texts[0].strip()
        if not (is_bare and part.mark.kind == "section" and _is_named(part.mark, mark)):
            return False
        part.names += [
            *mark.names,
            Name("", "", "", part.mark.anchor),
        ]  # Links to the heading still lead here.
        part.mark, part.texts = mark._replace(level=part.mark.level), []
        return True

    def _name_parts(self) -> None:
        counts: Counter[str] = Counter()
        for part in self.parts:
            anchor = one_line(part.mark.anchor[:_MAX_ANCHOR]) or "section"
            counts[anchor] += 1
            part.anchor = anchor if counts[anchor] == 1 else f"{anchor}--{counts[anchor]}"
            settings = [name.name for name in part.names if name.domain == "std" and name.role != "label"]
            if settings and part.mark.kind == "section" and part.parent is not None:
                part.mark = part.mark._replace(kind="definition", signatures=tuple(settings))


def _names_heading(mark: Mark, following: Mark | None) -> bool:
    if following is None or not _is_bare_setting(mark):
        return False
    return following.kind in ("section", "label") or _is_bare_setting(following)


def _is_bare_setting(mark: Mark) -> bool:
    is_setting = any(name.domain == "std" and not name.name.startswith("-") for name in mark.names)
    return is_setting and mark.signatures == (mark.title,) and not mark.has_end


def _is_named(heading: Mark, definition: Mark) -> bool:
    words = re.findall(r"[\w-]+", heading.title)
    return (
        definition.kind == "definition" and len(words) <= 3 and definition.title.rpartition(".")[2] in words
    )


class _Links:
    """Knows where every label, heading and file has ended up."""

    def __init__(
        self, pages: Mapping[str, list[_Part]], slugs: Mapping[str, str], mentions: Counter[str]
    ) -> None:
        self._slugs = slugs
        self._mentions = mentions
        self._inbound: Counter[tuple[str, str]] = Counter()
        self._places: dict[str, tuple[str, _Part]] = {}
        for path, parts in pages.items():
            for part in reversed(parts):
                for anchor in (part.anchor, *(name.anchor for name in part.names)):
                    self._places[_key(path, anchor)] = path, part
                self._places |= {name.name: (path, part) for name in part.names if name.role == "label"}
            self._places[_key(path, "")] = path, parts[0]

    def resolve(self, path: str, parts: list[_Part]) -> None:
        reached: set[tuple[str, str]] = set()

        def markdown(found: re.Match[str]) -> str:
            kind, _, target = found[1].partition(":")
            file, _, anchor = target.partition("#")
            # reST links to a heading of the page by its words, and MyST to any page's label as an anchor.
            by_file = (_key(file, anchor), anchor, _key(file, ""))
            keys = (target, _key(path, target)) if kind == "label" else by_file
            if not (place := next(filter(None, map(self._places.get, keys)), None)):
                return _link_words(found)
            home, part = place
            if part is parts[0]:
                return found[2] or part.title
            reached.add((home, part.anchor))
            address = self._slugs[home] + ("" if part.parent is None else f"#{part.anchor}")
            return f"[{found[2] or part.title}]({address.replace(' ', '%20')})"

        for part in parts:
            text = "\n\n".join(filter(None, (text.strip("\n") for text in part.texts)))
            part.texts = [re.sub("[\x01-\x04]", "", LINK.sub(markdown, text))]
        self._inbound.update(place for place in reached if place[0] != path)

    def entries(self, path: str, parts: list[_Part]) -> Iterator[Entry]:
        taken = {part.anchor for part in parts}
        for part in parts:
            others = [
                anchor for anchor in dict.fromkeys(name.anchor for name in part.names) if anchor not in taken
            ]
            taken.update(others)
            names = [
                each if each.anchor in others else replace(each, anchor=part.anchor) for each in part.names
            ]
            yield Entry(
                part.anchor,
                "section" if part.mark.kind in ("label", "end") else part.mark.kind,
                part.title,
                part.texts[0],
                part.parent,
                signatures=part.mark.signatures,
                summary=_summary(part.texts[0]),
                other_anchors=tuple(others),
                names=tuple(name for name in names if name.name),
                inbound_links=self._inbound[path, part.anchor]
                + sum(self._mentions[name.name] for name in names),
            )


def _summary(text: str) -> str:
    start = _NOT_A_SUMMARY.sub("", text[:_MAX_START].partition(CHILD_MARK)[0])
    return summary_of(strip_links(start))


def _key(path: str, anchor: str) -> str:
    """The same for each way to write a place: tools differ in a link's suffix and an anchor's punctuation."""
    return f"{_SUFFIX.sub('', path).removesuffix('/index')}#{re.sub(r'[^a-z0-9]', '', anchor.lower())}"


def _link_words(found: re.Match[str]) -> str:
    return found[2] or found[1].partition(":")[2].rstrip("#").rpartition("/")[2]
