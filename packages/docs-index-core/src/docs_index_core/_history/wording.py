"""Says in one line when a symbol was added, deprecated or removed."""

from collections.abc import Sequence
from textwrap import shorten

from docs_index_core._model.symbols import Lifespan, Symbol
from docs_index_core._model.version import Version

_MAX_ADVICE = 200
NO_REPLACEMENT = "the indexed docs name no replacement"


def advice(symbol: Symbol) -> str:
    if not symbol.replacement:
        return NO_REPLACEMENT
    text = symbol.replacement.text.rstrip(".")
    text = text if len(text) <= _MAX_ADVICE else shorten(text, _MAX_ADVICE, placeholder=" …")
    first = text.partition(" ")[0].rstrip(",")
    is_plain_word = first.isalpha() and first.istitle() and first != "Python"
    return text[0].lower() + text[1:] if is_plain_word else text


def status(symbol: Symbol, versions: Sequence[str]) -> str | None:
    """What keeps a symbol from being plainly available in all of `versions`."""
    life = symbol.life
    parts = [
        when_added(symbol, versions),
        _gaps(life, versions),
        when_deprecated_or_removed(life, versions[-1]),
    ]
    if parts[-1] and symbol.replacement and not life.undeprecated:
        parts.append(advice(symbol))
    return "; ".join(filter(None, parts)) or None


def when_added(symbol: Symbol, versions: Sequence[str]) -> str | None:
    life = symbol.life
    micros = [release for release in life.backports if release != life.added and not release.endswith(".x")]
    if life.added and (not Version(versions[0]).includes(life.added) or life.added in life.backports):
        return f"added in {life.added}" + (f" (and {', '.join(micros)})" if micros else "")
    dated = micros or [change.version for change in symbol.changes if change.kind == "added" and change.whole]
    first = next((version for version in versions if version in life.present), None)
    if dated and first and not Version(first).includes(dated[0]):
        return f"documented as added in {' and '.join(dated)}, but the latest {first} has it"
    return None


def when_deprecated_or_removed(life: Lifespan, newest: str) -> str | None:
    if life.removed:
        since = f"deprecated in {life.deprecated}, " if life.deprecated else ""
        return f"{since}removed in {life.removed}"
    if life.deprecated and life.undeprecated:
        return f"deprecated in {life.deprecated}, but no longer in {life.undeprecated}"
    if life.deprecated:
        planned = life.removal and not Version(newest).includes(life.removal)
        return f"deprecated in {life.deprecated}" + (f", to be removed in {life.removal}" if planned else "")
    return f"soft-deprecated in {life.soft_deprecated}" if life.soft_deprecated else None


def _gaps(life: Lifespan, versions: Sequence[str]) -> str | None:
    """The versions that lack it and that no date accounts for."""
    gaps = [
        version
        for version in versions
        if version in life.absent
        and (life.added is None or Version(version).includes(life.added))
        and not Version(version).includes(life.removed)
    ]
    return f"not in {', '.join(gaps)}" if gaps else None


def why_absent(symbol: Symbol, version: str, versions: Sequence[str]) -> tuple[bool, str]:
    """For a version that lacks a symbol: whether a later one has it, and a sentence that says why."""
    life = symbol.life
    later = next(
        (each for each in versions if each in life.present and not Version(version).includes(each)), None
    )
    if later and life.added and not Version(version).includes(life.added):
        return True, f"{symbol.name} was {when_added(symbol, [version])}."
    if later:
        return True, f"{symbol.name} is not in {version}; {later} has it."
    if life.added and not Version(version).includes(life.added):
        return True, f"{symbol.name} was added in {life.added}."
    gone = f"was removed in {life.removed}" if life.removed else f"is no longer in {version}"
    source = symbol.replacement and symbol.replacement.cited_for(version).source
    cited = f" ({source.slug}#{source.anchor}, {source.version} docs)" if source else ""
    return False, f"{symbol.name} {gone}; {advice(symbol)}{cited}."


def sentence(clause: str | None) -> str | None:
    return f"{clause[0].upper()}{clause[1:]}." if clause else None
