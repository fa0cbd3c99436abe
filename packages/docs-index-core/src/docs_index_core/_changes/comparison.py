"""Compares one symbol in two versions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from docs_index_core._changes.diff import section_diff, see_also
from docs_index_core._errors import InvalidArgumentError, NotFoundError, VersionNotIndexedError
from docs_index_core._history import signatures, wording
from docs_index_core._history.history import History
from docs_index_core._history.signatures import SignatureDelta
from docs_index_core._model.names import bare_name
from docs_index_core._model.symbols import Change, Lifespan, Parameter, Place, Replacement, Symbol
from docs_index_core._model.truncate import listed
from docs_index_core._model.version import Version
from docs_index_core._storage.store import Store, StoredEntry

Verdict = Literal["added", "removed", "changed", "unchanged", "unknown"]

_MAX_LISTED = 12


@dataclass(frozen=True, slots=True)
class Comparison:
    """What happened to a symbol after `old`, up to `new`. The `_in` fields name releases, indexed or not."""

    symbol: str
    old: str
    new: str
    change: Verdict
    place: Place | None = None
    new_in: str | None = None
    removed_in: str | None = None
    deprecated_in: str | None = None
    """Set whenever the symbol is deprecated by `new`, even if it already was in `old`."""
    changed_in: str | None = None
    """The latest release that changed it."""
    signature_delta: SignatureDelta | None = None
    changes: tuple[Change, ...] = ()
    replacement: Replacement | None = None
    section_diff: str | None = None
    see_also_added: tuple[str, ...] = ()
    see_also_removed: tuple[str, ...] = ()
    note: str | None = None


def compare(history: History, name: str, one: str, other: str, store: Store | None = None) -> Comparison:
    """What happened to a symbol between two versions of a history, which may come in either order."""
    for version in (one, other):
        if version not in history.versions:
            raise VersionNotIndexedError(version, history.indexed or history.versions)
    old, new = sorted((one, other), key=history.versions.index)
    return _Pair(store, history, _find(history, name, new), old, new).compare()


def _find(history: History, text: str, version: str) -> Symbol:
    name = bare_name(text).partition("(")[0].strip() or text.strip()
    if not name:
        raise InvalidArgumentError("The symbol is empty. Give a full name, such as pathlib.Path.walk.")
    found = history.meanings(name)
    if len(found) > 1:
        raise NotFoundError(
            f"{name} may mean several things. Give its full name.", [s.name for s in found[:8]]
        )
    if not found:
        miss = history.explain(name, version)
        raise NotFoundError(miss.message if miss else f"{name} is unknown.")
    return found[0]


class _Pair:
    def __init__(self, store: Store | None, history: History, symbol: Symbol, old: str, new: str) -> None:
        self._store, self._history, self._symbol = store, history, symbol
        self._old, self._new = old, new
        versions = history.versions
        self._steps = list(pairwise(versions[versions.index(old) : versions.index(new) + 1]))

    def compare(self) -> Comparison:
        symbol, life, new = self._symbol, self._symbol.life, self._new
        before, after = symbol.exists(self._old), symbol.exists(new)
        is_deprecated = life.is_deprecated(new)
        is_gone = after is False and Version(new).includes(life.removed)
        is_outdated = is_gone or is_deprecated or Version(new).includes(life.soft_deprecated)
        result = Comparison(
            symbol.name,
            self._old,
            new,
            "unknown",
            place=symbol.place(new if after else self._old),
            deprecated_in=life.deprecated if is_deprecated else None,
            changes=tuple(change for change in symbol.changes if self._is_between(change.version)),
            replacement=symbol.replacement.cited_for(new) if symbol.replacement and is_outdated else None,
        )
        if before and after:
            result = self._in_both(result)
        elif (before, after) == (False, True):
            result = replace(
                result, change="added", new_in=self._release_of_change(life, life.added, to=True)
            )
        elif (before, after) == (True, False):
            result = replace(
                result, change="removed", removed_in=self._release_of_change(life, life.removed, to=False)
            )
        elif before is False and after is False and not life.present and life.removed:
            result = replace(result, change="removed", removed_in=life.removed)
        notes = self._remarks(before, after, is_outdated)
        return replace(result, note=" ".join(filter(None, notes)) or None)

    def _is_between(self, release: str | None) -> bool:
        return Version(self._new).includes(release) and not Version(self._old).includes(release)

    def _release_of_change(self, life: Lifespan, dated: str | None, *, to: bool) -> str | None:
        """The release in which it was added, or removed."""
        turns = [b for a, b in self._steps if life.exists(a) is (not to) and life.exists(b) is to]
        return dated if self._is_between(dated) else turns[-1] if turns else None

    def _in_both(self, result: Comparison) -> Comparison:
        old_entry, new_entry = self._entry(self._old), self._entry(self._new)
        changed = signatures.changed_parameters(self._symbol, self._old, self._new)
        delta = self._signature_delta(changed, old_entry, new_entry)
        life = self._symbol.life
        dates = [*map(self._date, changed), *(change.version for change in result.changes)]
        dates += [
            each
            for each in (life.deprecated, life.soft_deprecated, life.undeprecated)
            if self._is_between(each)
        ]
        result = replace(
            result,
            change="changed" if dates or delta else "unchanged",
            changed_in=max(filter(None, dates), key=Version, default=None),
            signature_delta=delta,
        )
        if not self._store or not old_entry or not new_entry or old_entry.content == new_entry.content:
            return result
        old_text, new_text = (self._store.body(entry).with_context for entry in (old_entry, new_entry))
        old_links, new_links = see_also(old_text), see_also(new_text)
        return replace(
            result,
            section_diff=section_diff(old_text, new_text),
            see_also_added=tuple(link for link in new_links if link not in old_links),
            see_also_removed=tuple(link for link in old_links if link not in new_links),
        )

    def _entry(self, version: str) -> StoredEntry | None:
        place = self._symbol.place(version)
        if not self._store or not place or place.version != version:
            return None
        page = self._store.page_ids(place.slug).get(self._store.release_id(version))
        return None if page is None else self._store.entry_at(page, place.anchor)

    def _signature_delta(
        self, changed: list[Parameter], old_entry: StoredEntry | None, new_entry: StoredEntry | None
    ) -> SignatureDelta | None:
        before, after = (
            tuple(each.signatures.splitlines()) if each else () for each in (old_entry, new_entry)
        )
        # Docs correct signatures that have not changed, so for a verified symbol a note must agree.
        is_credible = not self._symbol.verified or any(
            self._is_between(c.version) for c in self._symbol.changes
        )
        if changed or (
            before and after and is_credible and not signatures.differ_in_style_only(before, after)
        ):
            return signatures.describe(changed, self._old, self._new, before, after)
        return None

    def _date(self, parameter: Parameter) -> str | None:
        """The release in which a parameter came, went, or changed how it is passed."""
        life, positional = parameter.life, parameter.positional_only
        if not life.exists(self._old):
            return self._release_of_change(life, life.added, to=True)
        if not life.exists(self._new):
            return self._release_of_change(life, life.removed, to=False)
        return [b for a, b in self._steps if (a in positional) != (b in positional)][-1]

    def _remarks(self, before: bool | None, after: bool | None, is_outdated: bool) -> Iterator[str | None]:
        symbol, life, old, new = self._symbol, self._symbol.life, self._old, self._new
        versions = self._history.versions
        if before is False and after is False:
            yield f"Neither {old} nor {new} has it."
            ending = wording.when_deprecated_or_removed(life, versions[-1])
            yield wording.sentence(wording.when_added(symbol, [old]) or ending)
            return
        if unsure := [version for version, exists in ((old, before), (new, after)) if exists is None]:
            yield f"Nothing settles whether {' or '.join(unsure)} has it: those docs have no entry for it."
        if before and after and not any(Version(each).includes(new) for each in self._history.indexed):
            yield f"No docs of {new} or later are indexed, so changes of behaviour may be missing."
        if not symbol.places:
            yield "The indexed docs have no entry for it." if self._history.indexed else None
        elif symbol.name != symbol.documented_as[0]:
            yield f"Documented as {symbol.documented_as[0]}."
        is_dated_later = any(
            c.kind == "added" and c.whole and self._is_between(c.version) for c in symbol.changes
        )
        if life.backports or (before and is_dated_later):
            yield wording.sentence(wording.when_added(symbol, versions))
        if after and (is_outdated or self._is_between(life.undeprecated) or life.removed):
            yield wording.sentence(wording.when_deprecated_or_removed(life, versions[-1]))
        if before is False and after and symbol.fallback:
            yield f"On {old}: {symbol.fallback}"
        if is_outdated and not symbol.replacement:
            yield wording.sentence(wording.NO_REPLACEMENT)
        if before and after and symbol.kind in ("module", "class"):
            yield _listed("New members", self._history.members_gained(symbol.name, old, new))
            yield _listed("Removed members", self._history.members_gained(symbol.name, new, old))


def _listed(label: str, names: tuple[str, ...]) -> str | None:
    ordered = sorted(names, key=lambda name: (name.isupper(), name.startswith("_")))
    return f"{label}: {listed(ordered, _MAX_LISTED)}." if names else None
