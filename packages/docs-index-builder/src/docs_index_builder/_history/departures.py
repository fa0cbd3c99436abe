"""Adds what What's New says to the symbols that are on their way out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from docs_index_builder._history.notices import Notice
from docs_index_builder._history.scope import is_called
from docs_index_builder._history.sightings import Key
from docs_index_core import Life, Lineage, Symbol, reached, release_key


def apply_notices(symbols: dict[Key, Symbol], notices: Iterable[Notice], versions: Sequence[str]) -> None:
    """Gives replacements to symbols that have none, and dates the removals that nothing else saw."""
    leaving: dict[str, list[Key]] = defaultdict(list)
    for key, symbol in symbols.items():
        if _may_leave(symbol, versions[-1]):
            leaving[symbol.name.rpartition(".")[2]].append(key)
    lineage = Lineage(lambda name: symbols.get(("py", name)), versions)
    long_gone: list[Symbol] = []
    # The latest word counts, so it is heard first.
    for notice in sorted(notices, key=lambda notice: release_key(notice.release), reverse=True):
        named = [
            key
            for key in leaving.get(notice.mention.rpartition(".")[2], ())
            if is_called(key[1], notice.mention)
        ]
        for key in _meant(named, notice):
            symbols[key] = _noticed(symbols[key], notice, versions)
        if _is_long_gone(notice, lineage, versions[0]):
            life = Life(absent=frozenset(versions), removed=notice.release)
            kind = "module" if notice.is_module else "other"
            long_gone.append(Symbol(notice.mention, kind, life, replacement=notice.replacement))
    for symbol in long_gone:
        symbols.setdefault(("py", symbol.name), symbol)


def _may_leave(symbol: Symbol, newest: str) -> bool:
    life = symbol.life
    is_known = symbol.domain in ("py", "c")
    return is_known and bool(life.deprecated or life.soft_deprecated or newest not in life.present)


def _meant(keys: list[Key], notice: Notice) -> list[Key]:
    """A name in full means itself. A shorter one needs its module or class to be named nearby."""
    exact = [key for key in keys if key[1] == notice.mention]
    nearby = {part for name in notice.context if name != notice.mention for part in name.split(".")}
    return exact or [key for key in keys if nearby & set(key[1].removesuffix(notice.mention).split("."))]


def _noticed(symbol: Symbol, notice: Notice, versions: Sequence[str]) -> Symbol:
    life = symbol.life
    since = frozenset(version for version in versions if reached(notice.release, version))
    if notice.is_removal and not life.removed and life.present and not life.present & since:
        life = replace(life, absent=life.absent | since, removed=notice.release)
    start = life.deprecated or life.soft_deprecated or life.removed
    is_timely = reached(start, notice.release) or (life.removed and not notice.is_removal)
    if life.removed and not reached(notice.release, life.removed):
        is_timely = False
    return replace(
        symbol, life=life, replacement=symbol.replacement or (notice.replacement if is_timely else None)
    )


def _is_long_gone(notice: Notice, lineage: Lineage, oldest: str) -> bool:
    """Whether it tells of a name that went before the oldest version, which is why no witness knows it."""
    if not notice.is_removal or not reached(notice.release, oldest) or lineage.definition(notice.mention):
        return False
    owner = lineage.definition(notice.mention.rpartition(".")[0])
    return notice.is_module or bool(owner and owner.closed and owner.kind == "module")
