"""Reads the rows of `stdlib.tsv` and `encodings.tsv`, which `scripts/stdlib_table` writes.

After the comments, the first line lists the versions. Each other line is a name, its kind, the versions
that have it, and any of the fields below. A name has one leading dot for each owner, and the lines above
supply those. `3.11-3.13` is a span of versions, and an open end runs to the first or last.

    not_in=SPAN         the versions that surely lack it, where that is not all the others
    added=X.Y           and the other `DATES`, where the spans do not give them; backports=X.Y.Z,...
    alias=NAME          it is another name for that
    bases=NAME...       the method resolution order
    signature=WORD...   as in `Symbol.signatures`. These three may hold for a span: `alias@3.12-=NAME`
    parameters=NAME...  each with fields of its own: `strict;in=3.13-;by_position=-3.13;deprecated=3.15`
    no_other_keywords=SPAN, unhashable=SPAN
    returns=NAME, yields=NAME, enters=NAME, platforms=NAME..., documented_as=NAME...
    closed              all its members are listed
    documented          the docs of some version have an entry for it
    unverified          only the docs know it
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from docs_index_core.history import Lifespan, Parameter, Relation, added_in, removed_in

DATES = ("added", "removed", "deprecated", "soft_deprecated", "removal", "undeprecated")


class RowReader:
    """Rows that say the same share their parts, which also spares the writer of an index much work."""

    def __init__(self, versions: tuple[str, ...]) -> None:
        self._versions = versions
        self._all = frozenset(versions)
        self.fields = cache(self._read_fields)
        self._span = cache(self._read_span)
        self._life = cache(self._make_life)
        self._parameter = cache(self._read_parameter)

    def _read_fields(self, row: str) -> dict[str, Any]:
        """The fields of a `Symbol` but its name, from the row after the name."""
        kind, span, *rest = row.split("\t")
        present, fields = self._span(span), _by_key(rest)
        return {
            "kind": kind,
            "life": self._read_life(present, self._all, fields),
            "parameters": tuple(
                self._parameter(each, present) for each in fields.get("parameters", "").split()
            ),
            "keywords_known": self._span(fields.get("no_other_keywords", "")),
            "documented_as": tuple(fields.get("documented_as", "").split()),
            "platforms": tuple(fields.get("platforms", "").split()),
            "returns": fields.get("returns"),
            "closed": "closed" in fields,
            "aliases": self._relations("alias", rest, present),
            "bases": tuple(
                Relation(base, each.versions)
                for each in self._relations("bases", rest, present)
                for base in each.name.split()
            ),
            "verified": "unverified" not in fields,
            "signatures": self._relations("signature", rest, present),
            "yields": fields.get("yields"),
            "enters": fields.get("enters"),
            "unhashable": self._span(fields.get("unhashable", "")),
        }

    def _relations(self, key: str, fields: list[str], present: frozenset[str]) -> tuple[Relation, ...]:
        found = (field.removeprefix(key).partition("=") for field in fields if field.startswith(key))
        return tuple(Relation(value, self._span(at[1:]) if at else present) for at, _, value in found)

    def _read_parameter(self, text: str, owner: frozenset[str]) -> Parameter:
        name, *rest = text.split(";")
        fields = _by_key(rest)
        life = self._read_life(self._span(fields["in"]) if "in" in fields else owner, owner, fields)
        return Parameter(name, life, self._span(fields.get("by_position", "")))

    def _read_life(
        self, present: frozenset[str], whole: frozenset[str], fields: Mapping[str, str]
    ) -> Lifespan:
        absent = self._span(fields["not_in"]) if "not_in" in fields else whole - present
        dates = tuple((key, fields[key] or None) for key in DATES if key in fields)
        return self._life(present, absent, dates, fields.get("backports"))

    def _make_life(
        self, present: frozenset[str], absent: frozenset[str], dates: Iterable[Any], backports: str | None
    ) -> Lifespan:
        spans = Lifespan(present, absent)
        assumed = {"added": added_in(spans, self._versions), "removed": removed_in(spans, self._versions)}
        micro_releases = tuple(backports.split(",")) if backports else ()
        return Lifespan(present, absent, **assumed | dict(dates), backports=micro_releases)

    def _read_span(self, span: str) -> frozenset[str]:
        chosen: list[str] = []
        for run in filter(None, span.split(",")):
            first, last = run.split("-")
            start = self._versions.index(first) if first else 0
            chosen += self._versions[start : self._versions.index(last) + 1 if last else None]
        return frozenset(chosen)


def _by_key(fields: list[str]) -> dict[str, str]:
    return {key: value for key, _, value in (field.partition("=") for field in fields)}
