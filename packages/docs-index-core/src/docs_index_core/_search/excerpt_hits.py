"""Fills a reply's room with the excerpts that are likeliest to answer, for their size."""

import math
from collections.abc import Iterator

from docs_index_core._search import tuning
from docs_index_core._search.excerpt_ranking import Excerpt, RankedExcerpt
from docs_index_core._search.excerpts import shown_text, without_links
from docs_index_core._search.records import SKIPPED


def choose_excerpts(ranked: list[RankedExcerpt], room: int, limit: int) -> list[tuple[float, list[Excerpt]]]:
    """For each entry that gets a hit, its share of the odds and its excerpts. The likeliest is first."""
    odds = {each.excerpt: math.exp(each.score - ranked[0].score) for each in ranked}
    total = sum(odds.values())
    offered = list(odds)
    chosen: dict[int, list[Excerpt]] = {}

    def cost(excerpt: Excerpt) -> int:
        return excerpt.size + (0 if excerpt.entry in chosen else tuning.EXCERPT_HIT_CHARS)

    def is_worth_showing(excerpt: Excerpt) -> bool:
        has_place = excerpt.entry in chosen or len(chosen) < limit
        return has_place and cost(excerpt) <= min(room, odds[excerpt] / total / tuning.EXCERPT_BAR)

    while offered:
        # The best of all is shown whatever its size.
        best = max(offered, key=lambda each: odds[each] / cost(each)) if chosen else offered[0]
        room -= cost(best)
        chosen.setdefault(best.entry, []).append(best)
        offered = [each for each in offered if each is not best and is_worth_showing(each)]
    chances = {entry: sum(odds[each] for each in odds if each.entry == entry) / total for entry in chosen}
    return sorted(
        ((chances[entry], sorted(each)) for entry, each in chosen.items()), key=lambda pair: -pair[0]
    )


def joined(text: str, excerpts: list[Excerpt]) -> str:
    """The excerpts of an entry's text, with a mark wherever any of it is left out."""
    return "".join(_pieces(text, excerpts)).strip("\n")


def _pieces(text: str, excerpts: list[Excerpt]) -> Iterator[str]:
    expected, position = excerpts[0].entry_start, excerpts[0].start
    for each in excerpts:
        if each.id == expected:
            yield without_links(text[position : each.start])
        else:
            yield f"\n\n{SKIPPED}\n\n{_table_head(text, each.start)}"
        piece = shown_text(text[each.start : each.stop])
        yield piece.text
        expected, position = each.id + 1 if piece.next_start is None else -1, each.stop
    if expected != excerpts[0].entry_stop:
        yield f"\n\n{SKIPPED}"


def _table_head(text: str, start: int) -> str:
    """The two lines that head a table, if a later row of it starts here."""
    lines = text[:start].rpartition("\n\n")[2].splitlines(keepends=True)
    return without_links("".join(lines[:2])) if text.startswith("|", start) else ""
