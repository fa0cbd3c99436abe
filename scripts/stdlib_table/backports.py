"""Finds the names and keywords that a version's latest release has and its first one lacks."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from join import Facts, home

from docs_index_core import Version
from docs_index_core.history import Lifespan, Symbol


def with_backports(symbols: Iterable[Symbol], by_release: dict[str, Facts]) -> Iterator[Symbol]:
    """`by_release` comes oldest first."""
    latest = {release.rpartition(".")[0]: facts for release, facts in by_release.items()}
    pairs = {v: (by_release[f"{v}.0"], facts) for v, facts in latest.items() if f"{v}.0" in by_release}
    # Two releases in a row tell which of them brought something, where the docs do not.
    steps = {
        new: (by_release[_previous(new)], by_release[new])
        for new in by_release
        if _previous(new) in by_release
    }
    pairs |= steps
    for symbol in symbols:
        # A signature may also have been only corrected, so the docs must say that something was added.
        notes = [change for change in symbol.changes if change.kind in ("added", "changed")]
        parameters = []
        for each in symbol.parameters:
            dates = [note.version for note in notes if each.name in note.parameters]
            life = dated(each.life, gaining_keyword(symbol.name, each.name, pairs), dates)
            parameters.append(replace(each, life=life))
        life = dated(symbol.life, gaining_name(symbol.name, pairs), [n.version for n in notes if n.whole])
        yield replace(symbol, life=life, parameters=tuple(parameters))


def gaining_name(name: str, pairs: dict[str, tuple[Facts, Facts]]) -> Iterator[str]:
    owner, _, attr = name.rpartition(".")
    for version, (first, last) in pairs.items():
        fact, above = last.get(home(last, name)), first.get(home(first, owner), {})
        # Which C functions and constants exist depends on the machine that built the interpreter.
        if fact and not fact.get("native") and above.get("closed") and not fact.get("instance"):
            namespaces = (home(first, owner), *above.get("bases", ()))
            if not any(f"{each}.{attr}" in first for each in namespaces):
                yield version


def gaining_keyword(name: str, keyword: str, pairs: dict[str, tuple[Facts, Facts]]) -> Iterator[str]:
    for version, releases in pairs.items():
        before, after = (facts.get(home(facts, name), {}).get("call") for facts in releases)
        if before is not None and after and "**" not in before and keyword[0] != "_":
            keywords = after[after.index("/") :] if "/" in after else after
            if keyword in keywords and keyword not in before:
                yield version


def dated(life: Lifespan, gaining: Iterable[str], dates: list[str]) -> Lifespan:
    """`gaining` holds the versions that gained it, and the micro releases that were seen to bring it.

    `dates` are those of the docs' notes. `3.11.x` stands for a micro release that neither of them names.
    """
    found, gaining = list(life.backports), list(gaining)
    for version in (each for each in gaining if dates and each.count(".") == 1):
        if life.backport(version) is None and max(map(Version, dates)) > Version(version):
            releases = (each for each in (*dates, *gaining) if each.startswith(f"{version}."))
            found.append(next(releases, f"{version}.x"))
    return replace(life, backports=tuple(sorted(found, key=Version)))


def _previous(release: str) -> str:
    version, _, micro = release.rpartition(".")
    return f"{version}.{int(micro) - 1}"
