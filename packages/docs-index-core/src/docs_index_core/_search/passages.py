"""Chooses the blocks that answer a query, from across the best entries."""

import string
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from docs_index_core._search import tuning
from docs_index_core._search.blocks import Block, join_blocks, split_blocks
from docs_index_core._search.lexicon import Term, Terms

_TO_WORDS = bytes(
    ord(character.lower() if character in string.ascii_letters + string.digits else " ")
    for character in map(chr, range(256))
)
_MAX_ENDING = 4
_MIN_PREFIX = 3
"""A shorter word must match whole."""


class Keyword(NamedTuple):
    """A word of the query, as it is looked for in a text."""

    weight: float
    """Its share of the query."""
    prefixes: list[str]
    """What its forms start with; none for a literal."""
    synonyms: list[str]
    literal: str = ""


def keywords(terms: Terms) -> list[Keyword]:
    return [
        Keyword(term.rarity / terms.total, [], [], term.word[1:])
        if term.is_literal
        else Keyword(term.rarity / terms.total, _prefixes(term), list(map(_prefix, term.synonym_stems)))
        for term in terms.known
    ]


def equal_keywords(stems: Collection[str]) -> list[Keyword]:
    """For words whose rarity is not known."""
    return [Keyword(1 / len(stems), [_prefix(stem)], []) for stem in stems]


class SplitText:
    """An entry's text in blocks, ready to be matched against any query."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.blocks = split_blocks(text)
        self.first = next((n for n, block in enumerate(self.blocks) if text[block.start] != "#"), 0)
        """The block after the heading or the signatures."""
        self._starts = [block.start for block in self.blocks]
        self._words = _as_words(text)

    def scores(self, wanted: list[Keyword], title: str = "") -> dict[int, float]:
        """How much of the query each block holds. Words that the title has too count for less."""
        scores: dict[int, float] = {}
        in_title = keywords_in(title, wanted)
        weights = [each.weight * (tuning.TITLE_WORD if each in in_title else 1) for each in wanted]
        total = sum(weights)
        for keyword, weight in zip(wanted, weights, strict=True):
            for number, share in self._matches(keyword).items():
                scores[number] = scores.get(number, 0.0) + share * weight / total
        return scores

    def values(self, wanted: list[Keyword], title: str, weight: float) -> dict[int, float]:
        """What it is worth to show each block that matches."""
        return {
            number: weight * _worth(self.blocks[number], score)
            for number, score in self.scores(wanted, title).items()
            if number >= self.first
        }

    def best_coverage(self, wanted: list[Keyword]) -> float:
        """The largest share of the keywords that one block holds."""
        counts = Counter(number for keyword in wanted for number in self._matches(keyword))
        return max(counts.values(), default=0) / len(wanted)

    def with_companions(self, number: int) -> set[int]:
        """A block with the lead-ins that it needs, and with what it introduces."""
        numbers = {number}
        for following in range(number + 1, len(self.blocks)):
            is_part = (
                self.blocks[number].is_item
                and self.blocks[following].is_item
                and self.blocks[following].lead_in == number
            )
            is_introduced = is_part or self.text.endswith(":", 0, self.blocks[following - 1].end)
            if not is_introduced or self.size({following}) > tuning.MAX_EXAMPLE_CHARS:
                break
            numbers.add(following)
        lead_in = self.blocks[number].lead_in
        while lead_in is not None:
            numbers.add(lead_in)
            lead_in = self.blocks[lead_in].lead_in
        return numbers

    def size(self, numbers: set[int]) -> int:
        return sum(self.blocks[number].end - self.blocks[number].start for number in numbers)

    def join(self, numbers: set[int]) -> str:
        return join_blocks(self.text, self.blocks, numbers, self.first)

    def _matches(self, keyword: Keyword) -> dict[int, float]:
        """How well each block holds a word: best where it starts a list item or row, least as a synonym."""
        searches = [(self._words, each, tuning.PASSAGE_SYNONYM) for each in keyword.synonyms]
        searches += [(self._words, each, 1.0) for each in keyword.prefixes] or [
            (self.text, keyword.literal, 1.0)
        ]
        shares: dict[int, float] = {}
        for text, wanted, share in searches if self.blocks else ():
            position = text.find(wanted)
            while position >= 0:
                number = max(bisect_right(self._starts, position) - 1, 0)
                block = self.blocks[number]
                is_label = block.is_item and self._is_label(block.start, position, position + len(wanted))
                shares[number] = share * tuning.ITEM_LABEL if is_label else share
                position = text.find(wanted, max(block.end, position) + 1)
        return shares

    def _is_label(self, item_start: int, start: int, end: int) -> bool:
        """Whether a match is the first word of an item, give or take an ending. `sep` is not "separator"."""
        return (
            self._words[item_start : start + 1].isspace() and " " in self._words[end - 1 : end + _MAX_ENDING]
        )


def keywords_in(title: str, wanted: list[Keyword]) -> list[Keyword]:
    words = _as_words(title)
    return [keyword for keyword in wanted for prefix in keyword.prefixes if prefix in words]


def choose_blocks(
    texts: Sequence[SplitText], values: Sequence[dict[int, float]], bar: float, room: int, usual_room: int
) -> list[set[int]]:
    """For each text, the blocks whose values reach the bar: the best first, while there is room.

    Only the best of all may take more than `usual_room`.
    """
    offers = [
        (value, position, number)
        for position, each in enumerate(values)
        for number, value in each.items()
        if value >= bar
    ]
    chosen: list[set[int]] = [set() for _ in texts]
    used = 0
    for _, position, number in sorted(offers, key=lambda offer: -offer[0]):
        new = texts[position].with_companions(number) - chosen[position]
        size = used + texts[position].size(new)
        if size <= (min(room, usual_room) if used else room):
            chosen[position] |= new
            used = size
    return chosen


def _worth(block: Block, score: float) -> float:
    share = score * (tuning.CODE_BLOCK if block.is_code else 1)
    length = max((block.end - block.start) / tuning.SHORT_BLOCK, 1)
    return share**tuning.SHARE_POWER / length**tuning.LENGTH_POWER


def _as_words(text: str) -> str:
    """In lower case, with spaces for all else. Each word's space before it has the word's own position."""
    return f" {text} ".encode("ascii", "replace").translate(_TO_WORDS).decode()


def _prefixes(term: Term) -> list[str]:
    others = (word.removesuffix("e") for word in term.spellings if word != term.word)
    return list(dict.fromkeys(map(_prefix, (term.stem, *others))))


def _prefix(stem: str) -> str:
    """What starts all forms of a word: the stem of "copy" is "copi"."""
    if len(stem) < _MIN_PREFIX:
        return f" {stem} "
    return f" {stem.removesuffix('i') if len(stem) > _MIN_PREFIX else stem}"
