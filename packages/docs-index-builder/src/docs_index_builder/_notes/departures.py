"""Adds what What's New says to the symbols that are on their way out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from docs_index_builder._notes.notices import Notice
from docs_index_builder._notes.scope import is_called
from docs_index_builder._notes.sightings import Key
from docs_index_core import Version
from docs_index_core.history import Life, Lineage, Symbol


def apply_notices(symbols: dict[Key, Symbol], notices: Iterable[Notice], versions: Sequence[str]) -> None:
    """Gives symbols the replacements and dates that their own notes lack."""
    leaving: dict[str, list[Key]] = defaultdict(list)
    for key, symbol in symbols.items():
        life = symbol.life
        if life.deprecated or life.soft_deprecated or versions[-1] not in life.present:
            leaving[symbol.name.rpartition(".")[2]].append(key)
    lineage = Lineage(lambda name: symbols.get(("py", name)), versions)
    told: dict[Key, list[Notice]] = defaultdict(list)
    long_gone: dict[str, Notice] = {}
    for notice in sorted(notices, key=lambda notice: Version(notice.release)):
        keys = _meant(leaving.get(notice.mention.rpartition(".")[2], []), notice)
        exact = symbols.get(("py", notice.mention))
        if exact and not keys and _has_no_entry(exact, notice):
            keys = [("py", notice.mention)]
        for key in keys:
            told[key].append(notice)
        if _is_long_gone(notice, lineage, versions[0]):
            long_gone[notice.mention] = notice
    for key, its_notices in told.items():
        symbols[key] = _noticed(symbols[key], its_notices, versions)
    for name, notice in long_gone.items():
        life = Life(absent=frozenset(versions), removed=notice.release)
        kind = "module" if notice.is_module else "other"
        symbols["py", name] = Symbol(name, kind, life, replacement=notice.replacement)


def _has_no_entry(symbol: Symbol, notice: Notice) -> bool:
    """Whether no docs from the notice's release on describe it, so that no note could have said the same."""
    is_elsewhere = symbol.documented_as or symbol.aliases
    return not is_elsewhere and not any(
        Version(place.version).includes(notice.release) for place in symbol.places
    )


def _meant(keys: list[Key], notice: Notice) -> list[Key]:
    """A name in full means itself. A shorter one needs its module or class to be named nearby."""
    named = [key for key in keys if key[0] in ("py", "c") and is_called(key[1], notice.mention)]
    if exact := [key for key in named if key[1] == notice.mention]:
        return exact
    nearby = {part for name in notice.context if name != notice.mention for part in name.split(".")}
    owners = {key: key[1].removesuffix(f".{notice.mention}").split(".") for key in named}
    in_class = [key for key in named if owners[key][-1] in nearby]
    is_common = notice.mention.startswith("__")
    return in_class or [key for key in named if owners[key][0] in nearby and not is_common]


def _noticed(symbol: Symbol, notices: list[Notice], versions: Sequence[str]) -> Symbol:
    """`notices` come oldest first."""
    life = symbol.life
    for notice in notices:
        since = frozenset(version for version in versions if Version(version).includes(notice.release))
        if notice.event == "removed" and not life.removed and life.present and not life.present & since:
            life = replace(life, absent=life.absent | since, removed=notice.release)
    notices = [
        notice
        for notice in notices
        if (not life.removed or Version(life.removed).includes(notice.release))
        and (not life.added or Version(notice.release).includes(life.added))
    ]
    deprecations = [notice for notice in notices if notice.event == "deprecated"]
    # What's New gives the official date, which a witness may not.
    has_note = any(change.whole and "deprecated" in change.kind for change in symbol.changes)
    if (
        deprecations
        and not has_note
        and (life.removed or life.deprecated or _has_no_entry(symbol, deprecations[0]))
    ):
        life = replace(life, deprecated=deprecations[0].release)
    stated = [notice.since for notice in notices if notice.since and notice.release == life.removed]
    if stated and not life.deprecated:
        life = replace(life, deprecated=stated[0])
    plans = [notice.removal for notice in notices if notice.removal]
    if (
        plans
        and life.deprecated
        and not life.removal
        and not any(Version(v).includes(plans[-1]) for v in life.present)
    ):
        life = replace(life, removal=plans[-1])
    start = life.deprecated or life.soft_deprecated or life.removed
    advice = (notice.replacement for notice in reversed(notices) if Version(notice.release).includes(start))
    return replace(symbol, life=life, replacement=symbol.replacement or next(filter(None, advice), None))


def _is_long_gone(notice: Notice, lineage: Lineage, oldest: str) -> bool:
    """Whether it tells of a name that went before the oldest version, which is why no witness knows it."""
    if (
        notice.event != "removed"
        or not Version(oldest).includes(notice.release)
        or lineage.definition(notice.mention)
    ):
        return False
    owner_name, _, member = notice.mention.rpartition(".")
    owner = lineage.definition(owner_name)
    is_file = member in ("h", "c", "py")
    return notice.is_module or bool(owner and owner.closed and owner.kind == "module" and not is_file)
