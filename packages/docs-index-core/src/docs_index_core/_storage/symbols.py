"""The history's tables: how symbols and news are written to them and fetched from them."""

import json
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from docs_index_core._model.symbols import (
    PYTHON,
    Change,
    Life,
    Link,
    NewsItem,
    Parameter,
    Place,
    Replacement,
    Symbol,
    Versions,
)
from docs_index_core._storage.schema import to_json

if TYPE_CHECKING:
    from docs_index_core._storage.database import Database

HISTORY_TABLES = """
CREATE TABLE symbols (
    domain TEXT NOT NULL,
    owner TEXT NOT NULL,        -- the name up to its last dot
    member TEXT NOT NULL,
    kind TEXT NOT NULL,
    present INTEGER NOT NULL,   -- one bit for each of the history's versions
    absent INTEGER NOT NULL,
    facts INTEGER NOT NULL,
    places TEXT,                -- JSON; NULL if the docs give neither an entry nor a replacement
    PRIMARY KEY (domain, owner, member)
) WITHOUT ROWID;

CREATE INDEX symbols_by_member ON symbols (member) WHERE places IS NOT NULL OR kind = 'class';

-- The rest of a symbol, as JSON. Symbols that agree share one row.
CREATE TABLE facts (id INTEGER PRIMARY KEY, json TEXT NOT NULL);

CREATE TABLE news (
    release TEXT NOT NULL,
    position INTEGER NOT NULL,
    title TEXT NOT NULL,
    kind TEXT NOT NULL,
    under TEXT NOT NULL,
    version TEXT NOT NULL,      -- of the docs that hold the page
    slug TEXT NOT NULL,
    anchor TEXT NOT NULL,
    PRIMARY KEY (release, position)
) WITHOUT ROWID;
"""


def _split(name: str, domain: str) -> tuple[str, str]:
    owner, _, member = name.rpartition(".")
    return (owner, member) if domain == PYTHON and owner else ("", name)


def write_symbols(connection: Any, symbols: Sequence[Symbol], versions: Sequence[str]) -> None:
    packer = _Packer(versions)
    rows = sorted(packer.row(symbol) for symbol in symbols)
    connection.executemany("INSERT OR IGNORE INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, ''))", rows)
    connection.executemany("INSERT INTO facts (json, id) VALUES (?, ?)", packer.facts.items())


def write_news(connection: Any, items: Iterable[NewsItem]) -> None:
    connection.executemany(
        "INSERT INTO news VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (item.release, position, item.title, item.kind, item.under, *_place(item.place))
            for position, item in enumerate(items)
        ),
    )


def _place(place: Place) -> tuple[str, str, str]:
    return place.version, place.slug, place.anchor


class _Packer:
    def __init__(self, versions: Sequence[str]) -> None:
        bits = {version: 1 << position for position, version in enumerate(versions)}
        self._mask = cache(lambda chosen: sum(bits[version] for version in chosen))
        self._known: dict[tuple[object, ...], int] = {}
        self.facts: dict[str, int] = {}

    def row(self, symbol: Symbol) -> tuple[Any, ...]:
        life, name = symbol.life, symbol.name
        # Thousands of symbols share their parts, and identity is far cheaper to hash than content.
        parts = (life, symbol.parameters, symbol.changes, symbol.replacement, symbol.aliases, symbol.bases)
        plain = (symbol.documented_as, symbol.platforms, symbol.returns, symbol.closed, symbol.witnessed)
        key = (*map(id, parts), symbol.keywords_known, plain)
        if (facts := self._known.get(key)) is None:
            facts = self._known[key] = self.facts.setdefault(
                to_json(self._facts(symbol, plain)), len(self.facts)
            )
        places = to_json(self._places(symbol)) if symbol.places or symbol.replacement else ""
        present, absent = self._mask(life.present), self._mask(life.absent)
        return (symbol.domain, *_split(name, symbol.domain), symbol.kind, present, absent, facts, places)

    def _places(self, symbol: Symbol) -> list[tuple[str, str | None, int]]:
        masks: dict[tuple[str, str | None], int] = {}
        for place in symbol.places:
            key = (place.slug, None if place.anchor == symbol.name else place.anchor)
            masks[key] = masks.get(key, 0) | self._mask((place.version,))
        return [(*key, mask) for key, mask in masks.items()]

    def _facts(self, symbol: Symbol, plain: tuple[object, ...]) -> list[object]:
        return [
            self._life(symbol.life),
            [
                (
                    each.name,
                    self._life(each.life),
                    self._mask(each.positional_only),
                    *self._advice(each.replacement),
                )
                for each in symbol.parameters
            ],
            self._mask(symbol.keywords_known),
            [(each.kind, each.version, each.text, each.parameters, each.whole) for each in symbol.changes],
            self._advice(symbol.replacement),
            [(link.name, self._mask(link.versions)) for link in symbol.aliases],
            [(link.name, self._mask(link.versions)) for link in symbol.bases],
            *plain,
        ]

    def _life(self, life: Life) -> list[object]:
        fields = [
            self._mask(life.present),
            self._mask(life.absent),
            life.added,
            life.removed,
            life.deprecated,
        ]
        fields += [life.soft_deprecated, life.removal, life.undeprecated, life.backports or None]
        while fields[-1] is None:
            del fields[-1]
        return fields

    def _advice(self, replacement: Replacement | None) -> tuple[str, ...]:
        return (replacement.text, *_place(replacement.source), *replacement.also_in) if replacement else ()


class Tables:
    """Fetches rows as they were written. `Lineage` joins them up."""

    def __init__(self, database: "Database", versions: Sequence[str]) -> None:
        self._database = database
        self._versions = versions
        self._unmask = lru_cache(1024)(self._versions_in)

    def symbol(self, name: str, domain: str = PYTHON) -> Symbol | None:
        rows = self._database.query(
            "SELECT kind, json, places FROM symbols JOIN facts ON id = facts "
            "WHERE domain = ? AND owner = ? AND member = ?",
            (domain, *_split(name, domain)),
        )
        try:
            return self._unpack(name, domain, *rows[0]) if rows else None
        except (ValueError, TypeError) as error:
            raise self._database.damaged(error) from error

    def members(self, owner: str) -> list[tuple[str, bool]]:
        """Each member's bare name, and whether the docs tell of it."""
        return self._database.query(
            "SELECT member, places IS NOT NULL FROM symbols WHERE domain = ? AND owner = ?", (PYTHON, owner)
        )

    def starting_with(self, prefix: str, domains: Iterable[str]) -> list[str]:
        """Names outside the Python domain."""
        sql = (
            "SELECT member FROM symbols WHERE domain = ?1 AND owner = '' AND member BETWEEN ?2 AND ?2 || '~'"
        )
        return [name for domain in domains for (name,) in self._database.query(sql, (domain, prefix))]

    def gained(self, owner: str, without: str, having: str) -> list[str]:
        """The documented members that the version `having` has and the version `without` lacks."""
        rows = self._database.query(
            "SELECT member FROM symbols "
            "WHERE domain = ? AND owner = ? AND absent >> ? & 1 AND present >> ? & 1 AND places IS NOT NULL",
            (PYTHON, owner, self._versions.index(without), self._versions.index(having)),
        )
        return [member for (member,) in rows]

    def ending_in(self, member: str) -> list[tuple[str, bool]]:
        """The classes and documented names with this last part, and whether each is documented."""
        return self._database.query(
            "SELECT owner || '.' || member, places IS NOT NULL FROM symbols INDEXED BY symbols_by_member "
            "WHERE member = ? AND (places IS NOT NULL OR kind = 'class') AND domain = ? AND owner != ''",
            (member, PYTHON),
        )

    def _versions_in(self, mask: int) -> Versions:
        return frozenset(version for position, version in enumerate(self._versions) if mask >> position & 1)

    def _unpack(self, name: str, domain: str, kind: Any, facts: str, places: str | None) -> Symbol:
        life, parameters, known, changes, advice, aliases, bases, *plain = json.loads(facts)
        documented_as, platforms, returns, closed, witnessed = plain
        entries = self._places(name, json.loads(places)) if places else ()
        return Symbol(
            name,
            kind,
            self._life(*life),
            domain,
            parameters=tuple(
                Parameter(each, self._life(*span), self._unmask(positional), _replacement(*rest))
                for each, span, positional, *rest in parameters
            ),
            keywords_known=self._unmask(known),
            changes=tuple(
                Change(what, when, text, tuple(of), whole) for what, when, text, of, whole in changes
            ),
            replacement=_replacement(*advice),
            places=entries,
            documented_as=(name, *documented_as)
            if entries and name not in documented_as
            else tuple(documented_as),
            platforms=tuple(platforms),
            returns=returns,
            closed=closed,
            aliases=tuple(Link(target, self._unmask(mask)) for target, mask in aliases),
            bases=tuple(Link(base, self._unmask(mask)) for base, mask in bases),
            witnessed=witnessed,
        )

    def _life(self, present: int, absent: int, *dates: Any) -> Life:
        backports = tuple(dates[6]) if dates[6:] else ()
        return Life(self._unmask(present), self._unmask(absent), *dates[:6], backports=backports)

    def _places(self, name: str, places: list[Any]) -> tuple[Place, ...]:
        return tuple(
            Place(version, slug, name if anchor is None else anchor)
            for position, version in enumerate(self._versions)
            for slug, anchor, mask in places
            if mask >> position & 1
        )


def _replacement(text: str = "", *source: str) -> Replacement | None:
    return Replacement(text, Place(*source[:3]), source[3:]) if text else None
