"""Reads `stdlib.tsv`: every name that real interpreters and typeshed have. `scripts/stdlib_table` writes it.

After the comments, the first line lists the versions. Each other line is a name, its kind, the versions
that have it, and any of the fields below. A name has one leading dot for each owner, and the lines above
supply those. `3.11-3.13` is a span of versions, and an open end runs to the first or last. A field that
holds only for some of the name's versions says which: `call@3.12-=a b`.

    unknown=SPAN       versions that neither the interpreter nor the stubs settle
    alias=NAME         it is another name for that
    bases=NAME...      the method resolution order
    call=NAME...       parameters; those before `/` are positional-only, and `**` takes any keyword;
                       with `...` it may take others, but not those that it lists in another version
    closed             all its members are listed
    returns=NAME       the class that it returns or holds
    platforms=NAME...  only these have it
    deprecated=X.Y     with `removal=X.Y` for a planned removal, or `undeprecated=X.Y` if it was withdrawn
"""

from functools import cache
from importlib.resources import files
from typing import Any

from docs_index_builder._notes import KnownNames
from docs_index_core.history import Lifespan, Parameter, Relation, Symbol, added_in, removed_in

# The docs describe these classes' members under a variable's name.
_REAL_OWNERS = {
    "_thread.lock": "_thread.LockType",
    "agen": "types.AsyncGeneratorType",
    "asyncio.loop": "asyncio.BaseEventLoop",
    "codeobject": "types.CodeType",
    "coroutine": "types.CoroutineType",
    "frame": "types.FrameType",
    "function": "types.FunctionType",
    "generator": "types.GeneratorType",
    "genericalias": "types.GenericAlias",
    "method": "types.MethodType",
    "traceback": "types.TracebackType",
    "xml.parsers.expat.xmlparser": "xml.parsers.expat.XMLParserType",
}


def load_table() -> KnownNames:
    text = files("docs_index_builder._providers.cpython").joinpath("stdlib.tsv").read_text(encoding="utf-8")
    header, *rows = (line for line in text.splitlines() if not line.startswith("#"))
    versions = tuple(header.split("\t"))
    describe = cache(_Reader(versions).fields)
    symbols: dict[str, Symbol] = {}
    path = [""]
    for row in rows:
        dotted, _, rest = row.partition("\t")
        member = dotted.lstrip(".")
        depth = len(dotted) - len(member)
        name = path[depth] + member
        path[depth + 1 :] = [f"{name}."]
        symbols[name] = Symbol(name, **describe(rest))
    return KnownNames(versions, symbols, _REAL_OWNERS, shared_entries={"frozenset": "set"})


class _Reader:
    """Rows that say the same share their parts."""

    def __init__(self, versions: tuple[str, ...]) -> None:
        self._versions = versions
        self._all = frozenset(versions)
        self._span = cache(self._read_span)
        self._life = cache(self._make_life)
        self._parameters = cache(self._read_calls)

    def fields(self, row: str) -> dict[str, Any]:
        """The fields of a `Symbol`, but for its name."""
        kind, span, *rest = row.split("\t")
        present = self._span(span)
        plain: dict[str, str] = {}
        spanned: dict[str, list[tuple[str, frozenset[str]]]] = {"alias": [], "bases": [], "call": []}
        for field in rest:
            label, _, value = field.partition("=")
            key, at, part = label.partition("@")
            if key in spanned:
                spanned[key].append((value, self._span(part) if at else present))
            else:
                plain[key] = value
        absent = self._all - present - (self._span(plain["unknown"]) if "unknown" in plain else frozenset())
        parameters, keywords_known = self._parameters(tuple(spanned["call"]))
        return {
            "kind": kind,
            "life": self._life(present, absent, *map(plain.get, ("deprecated", "removal", "undeprecated"))),
            "parameters": parameters,
            "keywords_known": keywords_known,
            "platforms": tuple(plain.get("platforms", "").split()),
            "returns": plain.get("returns"),
            "closed": "closed" in plain,
            "aliases": tuple(Relation(*alias) for alias in spanned["alias"]),
            "bases": tuple(
                Relation(base, span) for bases, span in spanned["bases"] for base in bases.split()
            ),
            "verified": True,
        }

    def _read_span(self, span: str) -> frozenset[str]:
        chosen: list[str] = []
        for run in span.split(","):
            first, last = run.split("-")
            start = self._versions.index(first) if first else 0
            chosen += self._versions[start : self._versions.index(last) + 1 if last else None]
        return frozenset(chosen)

    def _make_life(
        self,
        present: frozenset[str],
        absent: frozenset[str],
        deprecated: str | None = None,
        removal: str | None = None,
        undeprecated: str | None = None,
    ) -> Lifespan:
        spans = Lifespan(present, absent)
        added, removed = added_in(spans, self._versions), removed_in(spans, self._versions)
        return Lifespan(
            present, absent, added, removed, deprecated, removal=removal, undeprecated=undeprecated
        )

    def _read_calls(
        self, calls: tuple[tuple[str, frozenset[str]], ...]
    ) -> tuple[tuple[Parameter, ...], frozenset[str]]:
        nothing: frozenset[str] = frozenset()
        dated, closed, present, positional = nothing, nothing, {}, {}
        for call, versions in reversed(calls):
            before, slash, _ = call.partition("/")
            dated |= nothing if "**" in call else versions
            closed |= nothing if "**" in call or "..." in call else versions
            for name in call.split():
                if name.isidentifier():
                    present[name] = present.get(name, nothing) | versions
            for name in before.split() if slash else ():
                positional[name] = positional.get(name, nothing) | versions
        parameters = []
        for name, versions in present.items():
            # Stubs spell `*args` as runs of positional-only parameters, so the lack of one proves nothing.
            absent = nothing if positional.get(name) == versions else dated - versions
            parameters.append(Parameter(name, self._life(versions, absent), positional.get(name, nothing)))
        return tuple(parameters), closed
