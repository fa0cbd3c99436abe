"""Cuts a page's main element into a tree of entries."""

from functools import partial

from docs_index_builder._html.blocks import (
    HEADINGS,
    BlockWriter,
    definition_groups,
    is_description,
    signature_block,
)
from docs_index_builder._html.context import add_cited_footnotes, share_context
from docs_index_builder._html.dom import Element, plain_text
from docs_index_builder._html.footnotes import is_section
from docs_index_builder._html.inline import COUNTER_ID, InlineWriter
from docs_index_builder._html.parsed import ParsedEntry
from docs_index_builder._html.summary import summarise
from docs_index_core import CHILD_MARK, EntryKind


class Splitter:
    """Splits one page. `entries` is the result, and `owner` says which entry holds an element."""

    def __init__(self, main: Element, inline: InlineWriter) -> None:
        self.entries: list[ParsedEntry] = []
        self._writer = BlockWriter(inline)
        self._owners: dict[Element, int] = {main: 0}
        self._children: list[list[ParsedEntry]] = []
        sections = [section for section in main.iterchildren("section", "div") if is_section(section)]
        self._section(sections[0] if len(sections) == 1 and _is_alone(sections[0], main) else main, None)
        for term in main.iter("dt"):
            if term not in self._owners and _stable_ids([term]):
                self._embedded_definition(term)
        add_cited_footnotes(self.entries)

    def owner(self, element: Element) -> int:
        """The position of the innermost entry around an element."""
        if element in self._owners:
            return self._owners[element]
        return next(self._owners[parent] for parent in element.iterancestors() if parent in self._owners)

    def starts_entry(self, element: Element) -> bool:
        return element in self._owners

    def _open(self, kind: EntryKind, parent: int | None, elements: list[Element]) -> tuple[int, ParsedEntry]:
        position, entry = len(self.entries), ParsedEntry(kind, parent)
        self.entries.append(entry)
        self._children.append([])
        if parent is not None and kind != "row":
            self._children[parent].append(entry)
        self._owners.update(dict.fromkeys(elements, position))
        return position, entry

    def _close(self, position: int, blocks: list[str]) -> None:
        entry = self.entries[position]
        entry.text, entry.summary = "\n\n".join(blocks), summarise(blocks)
        if self._children[position]:
            share_context(blocks, self._children[position])

    def _claim(self, parent: int, element: Element) -> list[str] | None:
        if element.tag == "dl":
            return self._definitions(element, parent)
        if is_section(element) and element.get("id"):
            self._section(element, parent)
            return [CHILD_MARK]
        return None

    def _section(self, section: Element, parent: int | None) -> None:
        position, entry = self._open("section", parent, [section])
        ids = _stable_ids([section, *section.iterchildren("span")]) if is_section(section) else []
        entry.anchor = next((id_ for id_ in ids if id_.startswith("module-")), ids[0] if ids else "")
        if not entry.anchor and is_section(section):
            entry.fragment = section.get("id", "")
        if (heading := next(section.iter(*HEADINGS), None)) is not None:
            number = heading.findtext("span[@class='section-number']") or ""
            entry.title = plain_text(heading).removeprefix(number)
        self._close(position, self._writer.blocks(section, partial(self._claim, position)))

    def _definitions(self, definition_list: Element, parent: int) -> list[str] | None:
        described = is_description(definition_list)
        groups = list(definition_groups(definition_list))
        if not described and not all(_stable_ids(terms) for terms, _ in groups):
            return None
        blocks: list[str] = []
        for terms, bodies in groups:
            titles = [plain_text(term) for term in terms]
            # Labels and extra names sit on the `dl` or on empty spans (builtins/stdtypes#list.append).
            outer = [definition_list, *definition_list.iterchildren("span")] if len(groups) == 1 else []
            if not (ids := _stable_ids(terms + outer)):
                blocks += [signature_block(titles), *self._body(bodies, parent)]
                continue
            position, entry = self._open(
                "definition" if described else "term", parent, terms + bodies + outer
            )
            entry.anchor, entry.title = ids[0], ", ".join(titles)
            entry.signatures = tuple(titles) if described else ()
            heading = signature_block(titles) if described else f"#### {entry.title}"
            self._close(position, [heading, *self._body(bodies, position)])
            blocks.append(CHILD_MARK)
        return blocks

    def _body(self, bodies: list[Element], owner: int) -> list[str]:
        return [block for body in bodies for block in self._writer.blocks(body, partial(self._claim, owner))]

    def _embedded_definition(self, term: Element) -> None:
        """An anchored definition in a table, list or callout stays there. Its entry quotes it."""
        definition_list = term.getparent()
        if definition_list is None or not is_description(definition_list):
            return
        terms = list(definition_list.iterchildren("dt"))
        row = next(term.iterancestors("tr"), None)
        table = next(term.iterancestors("table"), None)
        _, entry = self._open("row", self.owner(term), [definition_list, *terms, term])
        entry.signatures = tuple(plain_text(each) for each in terms)
        entry.anchor, entry.title = _stable_ids([term])[0], ", ".join(entry.signatures)
        if row is not None and table is not None:
            entry.context = self._writer.table(table, only=row)
            entry.summary = " ".join(plain_text(cell) for cell in row[1:])[:200]
        else:
            entry.context = "\n\n".join(self._writer.block(definition_list))
            entry.summary = summarise(
                [b for body in definition_list.iterchildren("dd") for b in self._writer.blocks(body)]
            )


def _stable_ids(elements: list[Element]) -> list[str]:
    return [id_ for element in elements if (id_ := element.get("id")) and not COUNTER_ID.fullmatch(id_)]


def _is_alone(section: Element, main: Element) -> bool:
    loose = [main.text, *(child.tail for child in main), *(plain_text(c) for c in main if c is not section)]
    return not any(text and text.strip() for text in loose)
