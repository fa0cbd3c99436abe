"""Chooses the blocks that answer a query, from across the best entries."""

import math
import string
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Sequence
from heapq import nlargest
from operator import mul
from typing import NamedTuple

from docs_index_core._search import tuning
from docs_index_core._search.blocks import join_blocks, split_blocks
from docs_index_core._search.lexicon import Term, Terms
from docs_index_core._search.tuning import BlockSignals
from docs_index_core._storage.store import StoredEntry

_TO_WORDS = bytes(
    ord(character.lower() if character in string.ascii_letters + string.digits else " ")
    for character in map(chr, range(256))
)
_VERSION_NOTES = ("Added", "Changed", "Deprecated")
_MAX_SHARE, _MAX_BLOCKS = 1.5, 20
_BLOCK_CHARS = 200
"""What comes with a block, on average: its lead-in, its example, and its hit."""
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

    def scores(self, wanted: list[Keyword]) -> dict[int, float]:
        """How much of the query each block holds."""
        scores: dict[int, float] = {}
        for keyword in wanted:
            for number, share in self._matches(keyword).items():
                scores[number] = scores.get(number, 0.0) + share * keyword.weight
        return scores

    def signals(
        self, wanted: list[Keyword], entry: StoredEntry, lead: float, *, is_about_change: bool
    ) -> dict[int, BlockSignals]:
        """For each block that matches. `lead` is how the entry's score compares with the best one's."""
        page = entry.slug.rpartition("/")[2]
        in_title, in_place = _keywords_in(entry.title, wanted), _keywords_in(f"{page} {entry.title}", wanted)
        named = sum(each.weight for each in (in_place if entry.signatures else _keywords_in(page, wanted)))
        details = [each.weight * (tuning.TITLE_WORD if each in in_title else 1) for each in wanted]
        covered = sum(each.weight for each in wanted if each in in_place)
        total_detail = sum(details)
        held: dict[int, tuple[float, float, float]] = {}
        for keyword, detail in zip(wanted, details, strict=True):
            weight, detail = keyword.weight, detail / total_detail
            gain = 0.0 if keyword in in_place else weight
            for number, share in self._matches(keyword).items():
                shares, detailed, coverage = held.get(number) or (0.0, 0.0, covered)
                held[number] = shares + weight * share, detailed + detail * share, coverage + gain
        return {
            number: BlockSignals(
                lead=lead,
                share=min(share, _MAX_SHARE),
                detail=min(detail, _MAX_SHARE),
                coverage=coverage,
                named=named,
                first=number == self.first,
                unasked_note=not is_about_change
                and self.text.startswith(_VERSION_NOTES, self._starts[number]),
            )
            for number, (share, detail, coverage) in sorted(held.items())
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


def _keywords_in(title: str, wanted: list[Keyword]) -> list[Keyword]:
    words = _as_words(title)
    return [keyword for keyword in wanted for prefix in keyword.prefixes if prefix in words]


class Offer(NamedTuple):
    """An entry whose blocks may be shown."""

    text: SplitText
    signals: dict[int, BlockSignals]
    is_whole: bool
    """Then its blocks only make the others less likely."""
    is_spare: bool
    """Then its first block pays for its hit too."""


def choose_blocks(offers: Sequence[Offer], bar: float, room: int) -> list[set[int]]:
    """For each, the blocks whose chance to answer reaches `bar` for each character: the best first."""
    scores = {
        (position, number): sum(map(mul, tuning.BLOCK_WEIGHTS, signals))
        for position, offer in enumerate(offers)
        for number, signals in offer.signals.items()
    }
    best = max(scores.values(), default=0.0)
    odds = {block: math.exp(score - best) for block, score in scores.items()}
    bar *= sum(odds.values())
    chosen: list[set[int]] = [set() for _ in offers]
    worth = {
        (at, number): each / (offers[at].text.size({number}) + _BLOCK_CHARS)
        for (at, number), each in odds.items()
    }
    for position, number in nlargest(_MAX_BLOCKS, worth, key=worth.__getitem__):
        text, _, is_whole, is_spare = offers[position]
        new = text.with_companions(number) - chosen[position]
        size = text.size(new) + (tuning.HIT_CHARS if is_spare and not chosen[position] else 0)
        if not is_whole and size <= room and odds[position, number] >= bar * size:
            chosen[position] |= new
            room -= size
    return chosen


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
