"""Writes symbols as the rows that the builder's `_providers/cpython/rows.py` describes and reads."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from symbols import lifespan

from docs_index_builder._providers.cpython.rows import DATES
from docs_index_core.history import Lifespan, Parameter, Symbol


class RowWriter:
    def __init__(self, versions: list[str]) -> None:
        self._versions = versions

    def rows(self, symbols: Sequence[Symbol]) -> Iterator[str]:
        yield "\t".join(self._versions)
        by_path = {tuple(symbol.name.split(".")): symbol for symbol in symbols}
        with_owners = {parts[:end] for parts in by_path for end in range(1, len(parts) + 1)}
        for path in sorted(with_owners):
            fields = self._fields(by_path[path]) if path in by_path else [""]
            yield "\t".join(["." * (len(path) - 1) + path[-1], *fields]).rstrip()

    def _fields(self, symbol: Symbol) -> Iterator[str]:
        present = symbol.life.present
        yield symbol.kind
        yield self._span(present)
        yield from self._life(symbol.life, frozenset(self._versions))
        relations = {
            "alias": [(each.name, each.versions) for each in symbol.aliases],
            "bases": [
                (" ".join(base.name for base in bases), versions)
                for versions, bases in groupby(symbol.bases, lambda base: base.versions)
            ],
            "signature": [(each.name, each.versions) for each in symbol.signatures],
        }
        for key, values in relations.items():
            for value, versions in values:
                yield f"{key}={value}" if versions == present else f"{key}@{self._span(versions)}={value}"
        values = {
            "parameters": " ".join(self._parameter(each, present) for each in symbol.parameters),
            "no_other_keywords": self._span(symbol.keywords_known),
            "returns": symbol.returns,
            "yields": symbol.yields,
            "enters": symbol.enters,
            "unhashable": self._span(symbol.unhashable),
            "platforms": " ".join(symbol.platforms),
            "documented_as": " ".join(symbol.documented_as),
        }
        yield from (f"{key}={value}" for key, value in values.items() if value)
        flags = {"closed": symbol.closed, "documented": symbol.places, "unverified": not symbol.verified}
        yield from (flag for flag, is_set in flags.items() if is_set)

    def _parameter(self, parameter: Parameter, owner: frozenset[str]) -> str:
        life = parameter.life
        fields = [] if life.present == owner else [f"in={self._span(life.present)}"]
        fields += self._life(life, owner)
        fields += (
            [f"by_position={self._span(parameter.positional_only)}"] if parameter.positional_only else []
        )
        return ";".join([parameter.name, *fields])

    def _life(self, life: Lifespan, whole: frozenset[str]) -> Iterator[str]:
        """Only what the reader would not assume."""
        if life.absent != whole - life.present:
            yield f"not_in={self._span(life.absent)}"
        assumed = lifespan(set(life.present), set(life.absent), self._versions)
        for key in DATES:
            if getattr(life, key) != getattr(assumed, key):
                yield f"{key}={getattr(life, key) or ''}"
        if life.backports:
            yield f"backports={','.join(life.backports)}"

    def _span(self, chosen: frozenset[str]) -> str:
        first, last = self._versions[0], self._versions[-1]
        runs = [list(run) for inside, run in groupby(self._versions, chosen.__contains__) if inside]
        return ",".join(f"{run[0] * (run[0] != first)}-{run[-1] * (run[-1] != last)}" for run in runs)
