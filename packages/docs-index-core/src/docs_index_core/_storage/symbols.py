"""The tables of symbols: how they are written and fetched."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from functools import cache, lru_cache
from sqlite3 import Connection
from typing import Any, NamedTuple

from docs_index_core._model.symbols import (
    PYTHON,
    Change,
    HistorySettings,
    Lifespan,
    Member,
    Parameter,
    Place,
    Relation,
    Replacement,
    Symbol,
    Versions,
)
from docs_index_core._storage.database import Database
from docs_index_core._storage.schema import to_json

SYMBOL_TABLES = """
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
CREATE TABLE facts (
    id INTEGER PRIMARY KEY,
    json TEXT NOT NULL,
    more TEXT NOT NULL          -- an object with what format 1 has no room for
);
"""


class _Facts(NamedTuple):
    """The JSON list in `facts`. Sets of versions are bit masks."""

    life: list[Any]
    parameters: list[Any]
    keywords_known: int
    changes: list[Any]
    replacement: Sequence[str]
    aliases: list[tuple[str, int]]
    bases: list[tuple[str, int]]
    documented_as: Sequence[str]
    platforms: Sequence[str]
    returns: str | None
    closed: bool
    verified: bool


def _split(name: str, domain: str) -> tuple[str, str]:
    owner, _, member = name.rpartition(".")
    return (owner, member) if domain == PYTHON and owner else ("", name)


def write_symbols(connection: Connection, symbols: Sequence[Symbol], versions: Sequence[str]) -> None:
    packer = _Packer(versions)
    rows = sorted(packer.row(symbol) for symbol in symbols)
    connection.executemany("INSERT OR IGNORE INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, ''))", rows)
    connection.executemany(
        "INSERT INTO facts VALUES (?, ?, ?)", [(id_, *texts) for texts, id_ in packer.facts.items()]
    )


class _Packer:
    def __init__(self, versions: Sequence[str]) -> None:
        bits = {version: 1 << position for position, version in enumerate(versions)}
        self._mask = cache(lambda chosen: sum(bits[version] for version in chosen))
        self._known: dict[tuple[object, ...], int] = {}
        self.facts: dict[tuple[str, str], int] = {}

    def row(self, symbol: Symbol) -> tuple[Any, ...]:
        life, name = symbol.life, symbol.name
        # Thousands of symbols share their parts, and identity is far cheaper to hash than content.
        parts = (life, symbol.parameters, symbol.changes, symbol.replacement, symbol.aliases, symbol.bases)
        plain = (symbol.documented_as, symbol.platforms, symbol.returns, symbol.closed, symbol.verified)
        more = (id(symbol.signatures), symbol.yields, symbol.enters, symbol.unhashable, symbol.fallback)
        key = (*map(id, parts), symbol.keywords_known, plain, more)
        if (facts := self._known.get(key)) is None:
            texts = to_json(self._facts(symbol)), to_json(self._more(symbol))
            facts = self._known[key] = self.facts.setdefault(texts, len(self.facts))
        places = to_json(self._places(symbol)) if symbol.places or symbol.replacement else ""
        present, absent = self._mask(life.present), self._mask(life.absent)
        return (symbol.domain, *_split(name, symbol.domain), symbol.kind, present, absent, facts, places)

    def _places(self, symbol: Symbol) -> list[tuple[str, str | None, int]]:
        masks: dict[tuple[str, str | None], int] = {}
        for place in symbol.places:
            key = (place.slug, None if place.anchor == symbol.name else place.anchor)
            masks[key] = masks.get(key, 0) | self._mask((place.version,))
        return [(*key, mask) for key, mask in masks.items()]

    def _facts(self, symbol: Symbol) -> _Facts:
        return _Facts(
            life=self._life(symbol.life),
            parameters=[
                (p.name, self._life(p.life), self._mask(p.positional_only), *self._advice(p.replacement))
                for p in symbol.parameters
            ],
            keywords_known=self._mask(symbol.keywords_known),
            changes=[(c.kind, c.version, c.text, c.parameters, c.whole) for c in symbol.changes],
            replacement=self._advice(symbol.replacement),
            aliases=[(alias.name, self._mask(alias.versions)) for alias in symbol.aliases],
            bases=[(base.name, self._mask(base.versions)) for base in symbol.bases],
            documented_as=symbol.documented_as,
            platforms=symbol.platforms,
            returns=symbol.returns,
            closed=symbol.closed,
            verified=symbol.verified,
        )

    def _more(self, symbol: Symbol) -> dict[str, object]:
        """`advice` and `fallbacks` are by parameter, and "" stands for the symbol itself."""
        subjects = {"": symbol, **{each.name: each for each in symbol.parameters}}
        replacements = {name: each.replacement for name, each in subjects.items() if each.replacement}
        more = {
            "signatures": [(each.name, self._mask(each.versions)) for each in symbol.signatures],
            "yields": symbol.yields,
            "enters": symbol.enters,
            "unhashable": self._mask(symbol.unhashable),
            "advice": {name: each.text for name, each in replacements.items() if not each.is_quoted},
            "fallbacks": {name: each.fallback for name, each in subjects.items() if each.fallback},
        }
        return {key: value for key, value in more.items() if value}

    def _life(self, life: Lifespan) -> list[object]:
        fields: list[object] = [self._mask(life.present), self._mask(life.absent), life.added, life.removed]
        fields += [
            life.deprecated,
            life.soft_deprecated,
            life.removal,
            life.undeprecated,
            life.backports or None,
        ]
        while fields[-1] is None:
            del fields[-1]
        return fields

    def _advice(self, replacement: Replacement | None) -> tuple[str, ...]:
        if replacement is None or replacement.source is None:
            return ()
        return (replacement.text, *astuple(replacement.source), *replacement.also_in)


class StoredSymbols:
    """The `SymbolSource` of an index."""

    def __init__(self, database: Database) -> None:
        self._database = database
        # Format 1 took this module for granted, and so did not record it.
        stored = {"top_level_module": "builtins", **database.setting("history")}
        self.settings = HistorySettings(**{k: v for k, v in stored.items() if k in HistorySettings.__slots__})
        self._versions = self.settings.versions
        self._more = "more" if database.format >= 2 else "'{}'"
        self._unmask = lru_cache(1024)(self._versions_in)

    def symbol(self, name: str, domain: str = PYTHON) -> Symbol | None:
        rows = self._database.query(
            f"SELECT kind, json, {self._more}, places FROM symbols JOIN facts ON id = facts "
            "WHERE domain = ? AND owner = ? AND member = ?",
            (domain, *_split(name, domain)),
        )
        try:
            return self._unpack(name, domain, rows[0]) if rows else None
        except (ValueError, TypeError) as error:
            raise self._database.damaged(error) from error

    def members(self, owner: str) -> list[Member]:
        sql = "SELECT member, places IS NOT NULL, present, absent FROM symbols WHERE domain = ? AND owner = ?"
        return [
            Member(name, is_documented, self._unmask(present), self._unmask(absent))
            for name, is_documented, present, absent in self._database.query(sql, (PYTHON, owner))
        ]

    def starting_with(self, prefix: str, domains: Iterable[str]) -> list[str]:
        sql = (
            "SELECT member FROM symbols WHERE domain = ?1 AND owner = '' AND member BETWEEN ?2 AND ?2 || '~'"
        )
        return [name for domain in domains for (name,) in self._database.query(sql, (domain, prefix))]

    def ending_in(self, member: str) -> list[tuple[str, bool]]:
        return self._database.query(
            "SELECT owner || '.' || member, places IS NOT NULL FROM symbols INDEXED BY symbols_by_member "
            "WHERE member = ? AND (places IS NOT NULL OR kind = 'class') AND domain = ? AND owner != ''",
            (member, PYTHON),
        )

    def _versions_in(self, mask: int) -> Versions:
        return frozenset(version for position, version in enumerate(self._versions) if mask >> position & 1)

    def _unpack(self, name: str, domain: str, row: Sequence[Any]) -> Symbol:
        kind, packed, packed_more, packed_places = row
        facts, more = _Facts(*json.loads(packed)), json.loads(packed_more)
        own_advice, fallbacks = more.get("advice", {}), more.get("fallbacks", {})
        places = self._places(name, json.loads(packed_places)) if packed_places else ()
        own_name = [name] if places and name not in facts.documented_as else []
        return Symbol(
            name,
            kind,
            self._life(*facts.life),
            domain,
            parameters=tuple(
                Parameter(
                    each,
                    self._life(*life),
                    self._unmask(positional),
                    _replacement(advice, own_advice.get(each)),
                    fallbacks.get(each),
                )
                for each, life, positional, *advice in facts.parameters
            ),
            keywords_known=self._unmask(facts.keywords_known),
            changes=tuple(
                Change(what, when, text, tuple(of), whole) for what, when, text, of, whole in facts.changes
            ),
            replacement=_replacement(facts.replacement, own_advice.get("")),
            places=places,
            documented_as=(*own_name, *facts.documented_as),
            platforms=tuple(facts.platforms),
            returns=facts.returns,
            closed=facts.closed,
            aliases=tuple(Relation(target, self._unmask(mask)) for target, mask in facts.aliases),
            bases=tuple(Relation(base, self._unmask(mask)) for base, mask in facts.bases),
            verified=facts.verified,
            signatures=tuple(Relation(text, self._unmask(mask)) for text, mask in more.get("signatures", ())),
            yields=more.get("yields"),
            enters=more.get("enters"),
            unhashable=self._unmask(more.get("unhashable", 0)),
            fallback=fallbacks.get(""),
        )

    def _life(self, present: int, absent: int, *dates: Any) -> Lifespan:
        backports = tuple(dates[6]) if dates[6:] else ()
        return Lifespan(self._unmask(present), self._unmask(absent), *dates[:6], backports=backports)

    def _places(self, name: str, places: list[Any]) -> tuple[Place, ...]:
        return tuple(
            Place(version, slug, name if anchor is None else anchor)
            for position, version in enumerate(self._versions)
            for slug, anchor, mask in places
            if mask >> position & 1
        )


def _replacement(cited: Sequence[str], own_words: str | None) -> Replacement | None:
    if cited:
        text, version, slug, anchor, *also_in = cited
        return Replacement(text, Place(version, slug, anchor), tuple(also_in), is_quoted=not own_words)
    return Replacement(own_words, is_quoted=False) if own_words else None
