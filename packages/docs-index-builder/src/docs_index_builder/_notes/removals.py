"""Adds what What's New says to the symbols that are on their way out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from docs_index_builder._notes.announcements import Announcement
from docs_index_builder._notes.lifespans import reaches
from docs_index_builder._notes.occurrences import Key
from docs_index_builder._notes.scope import is_called
from docs_index_core import Version
from docs_index_core.history import Lifespan, NameResolver, Symbol


def apply_announcements(
    symbols: dict[Key, Symbol], announcements: Iterable[Announcement], versions: Sequence[str]
) -> None:
    """Gives symbols the replacements and dates that their own notes lack."""
    leaving: dict[str, list[Key]] = defaultdict(list)
    for key, symbol in symbols.items():
        life = symbol.life
        if life.deprecated or life.soft_deprecated or versions[-1] not in life.present:
            leaving[symbol.name.rpartition(".")[2]].append(key)
    resolver = NameResolver(lambda name: symbols.get(("py", name)), versions)
    about: dict[Key, list[Announcement]] = defaultdict(list)
    long_gone: dict[str, Announcement] = {}
    for announcement in sorted(announcements, key=lambda announcement: Version(announcement.release)):
        keys = _meant(leaving.get(announcement.mention.rpartition(".")[2], []), announcement)
        exact = symbols.get(("py", announcement.mention))
        if exact and not keys and _has_no_entry(exact, announcement):
            keys = [("py", announcement.mention)]
        for key in keys:
            about[key].append(announcement)
        if _is_long_gone(announcement, resolver, versions[0]):
            long_gone[announcement.mention] = announcement
    for key, its_own in about.items():
        symbols[key] = _announced(symbols[key], its_own, versions)
    for name, announcement in long_gone.items():
        life = Lifespan(absent=frozenset(versions), removed=announcement.release)
        kind = "module" if announcement.is_module else "other"
        symbols["py", name] = Symbol(name, kind, life, replacement=announcement.replacement)


def _has_no_entry(symbol: Symbol, announcement: Announcement) -> bool:
    """Whether no docs from that release on describe it, so that no note could have said the same."""
    is_elsewhere = symbol.documented_as or symbol.aliases
    return not is_elsewhere and not reaches((place.version for place in symbol.places), announcement.release)


def _meant(keys: list[Key], announcement: Announcement) -> list[Key]:
    """A name in full means itself. A shorter one needs its module or class to be named nearby."""
    named = [key for key in keys if key[0] in ("py", "c") and is_called(key[1], announcement.mention)]
    if exact := [key for key in named if key[1] == announcement.mention]:
        return exact
    nearby = {
        part for name in announcement.context if name != announcement.mention for part in name.split(".")
    }
    owners = {key: key[1].removesuffix(f".{announcement.mention}").split(".") for key in named}
    in_class = [key for key in named if owners[key][-1] in nearby]
    is_common = announcement.mention.startswith("__")
    return in_class or [key for key in named if owners[key][0] in nearby and not is_common]


def _announced(symbol: Symbol, announcements: list[Announcement], versions: Sequence[str]) -> Symbol:
    """`announcements` come oldest first."""
    life = symbol.life
    for announcement in announcements:
        since = frozenset(version for version in versions if Version(version).includes(announcement.release))
        if announcement.event == "removed" and not life.removed and life.present and not life.present & since:
            life = replace(life, absent=life.absent | since, removed=announcement.release)
    announcements = [
        announcement
        for announcement in announcements
        if (not life.removed or Version(life.removed).includes(announcement.release))
        and (not life.added or Version(announcement.release).includes(life.added))
    ]
    deprecations = [announcement for announcement in announcements if announcement.event == "deprecated"]
    # What's New gives the official date, which a known name may lack.
    has_note = any(change.whole and "deprecated" in change.kind for change in symbol.changes)
    if (
        deprecations
        and not has_note
        and (life.removed or life.deprecated or _has_no_entry(symbol, deprecations[0]))
    ):
        life = replace(life, deprecated=deprecations[0].release)
    stated = [each.since for each in announcements if each.since and each.release == life.removed]
    if stated and not life.deprecated:
        life = replace(life, deprecated=stated[0])
    plans = [announcement.removal for announcement in announcements if announcement.removal]
    if plans and life.deprecated and not life.removal and not reaches(life.present, plans[-1]):
        life = replace(life, removal=plans[-1])
    start = life.deprecated or life.soft_deprecated or life.removed
    advice = (
        announcement.replacement
        for announcement in reversed(announcements)
        if Version(announcement.release).includes(start)
    )
    return replace(symbol, life=life, replacement=symbol.replacement or next(filter(None, advice), None))


def _is_long_gone(announcement: Announcement, resolver: NameResolver, oldest: str) -> bool:
    """Whether it is about a name that was removed before the oldest version, and so is not known."""
    if (
        announcement.event != "removed"
        or not Version(oldest).includes(announcement.release)
        or resolver.definition(announcement.mention)
    ):
        return False
    owner_name, _, member = announcement.mention.rpartition(".")
    owner = resolver.definition(owner_name)
    is_file = member in ("h", "c", "py")
    return announcement.is_module or bool(owner and owner.closed and owner.kind == "module" and not is_file)
