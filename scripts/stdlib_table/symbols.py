"""Turns each version's facts about a name into one `Symbol`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from join import Facts, align_positional, settle
from probe import Fact, is_private

from docs_index_core.history import Lifespan, Parameter, Relation, Symbol, added_in, removed_in


def symbols(by_version: dict[str, Facts]) -> Iterator[Symbol]:
    """`by_version` comes oldest first."""
    versions = list(by_version)
    names = set().union(*by_version.values())
    for name in sorted(names):
        *path, attr = name.split(".")
        if all(".".join(path[:depth]) in names for depth in range(1, len(path) + 1)):
            facts, unknown = settle({v: facts[name] for v, facts in by_version.items() if name in facts})
            unknown += [v for v in versions if hides(by_version[v].get(".".join(path), {}), attr)]
            absent = set(versions).difference(facts, unknown)
            deprecated = deprecated_since(facts, "deprecated_in_stub") or deprecated_since(
                facts, "deprecated"
            )
            life = replace(lifespan(set(facts), absent, versions), deprecated=deprecated)
            yield symbol(name, life, facts, versions)


def symbol(name: str, life: Lifespan, facts: Facts, versions: list[str]) -> Symbol:
    newest, member = next(reversed(facts.values())), name.rpartition(".")[2]
    described = [fact for fact in facts.values() if not fact.get("alias")]
    is_called_by_name = not member.startswith("_")
    parameters, keywords_known = read_calls(calls(facts) if is_called_by_name else {}, versions)

    def agreed(key: str) -> str | None:
        values = {fact[key] for fact in described if fact.get(key)}
        return values.pop() if len(values) == 1 and not is_private(member) else None

    bases = relations({v: " ".join(fact["bases"]) for v, fact in facts.items() if fact.get("bases")})
    signatures = {v: fact["signature"] for v, fact in facts.items() if fact.get("signature") is not None}
    return Symbol(
        name,
        newest["kind"],
        life,
        parameters=parameters,
        keywords_known=keywords_known,
        platforms=tuple(newest.get("platforms", ())),
        returns=agreed("returns"),
        closed=bool(described) and all(fact.get("closed") for fact in described),
        aliases=relations({v: fact["alias"] for v, fact in facts.items() if fact.get("alias")}),
        bases=tuple(Relation(base, each.versions) for each in bases for base in each.name.split()),
        verified=True,
        signatures=relations(signatures) if is_called_by_name else (),
        yields=agreed("yields"),
        enters=agreed("enters"),
        unhashable=frozenset(v for v, fact in facts.items() if fact.get("unhashable")),
    )


def lifespan(present: set[str], absent: set[str], versions: list[str]) -> Lifespan:
    life = Lifespan(frozenset(present), frozenset(absent))
    return replace(life, added=added_in(life, versions), removed=removed_in(life, versions))


def relations(values: Mapping[str, str]) -> tuple[Relation, ...]:
    """Each distinct value, with the versions that have it."""
    return tuple(
        Relation(value, frozenset(version for version in values if values[version] == value))
        for value in dict.fromkeys(values.values())
    )


def hides(owner: Fact, attr: str) -> bool:
    """Whether a member was out of sight: in a factory function (`threading.Lock`), or private twice over."""
    return owner.get("kind") == "function" or (is_private(attr) and is_private(owner.get("alias") or ""))


def deprecated_since(facts: Facts, key: str) -> str | None:
    """Typeshed marks many names in all versions, so only a stated or a visible start counts."""
    marks = {version: fact[key] for version, fact in facts.items() if fact.get(key)}
    if next(reversed(facts)) not in marks:
        return None
    version, stated = next(iter(marks.items()))
    return stated if stated != "unstated" else version if len(marks) < len(facts) else None


def calls(facts: Facts) -> dict[str, list[str]]:
    found = {version: fact["call"] for version, fact in facts.items() if fact.get("call") is not None}
    if any(fact.get("forwards") for fact in facts.values()):
        # A stub's list of keywords is shorter than a traced one, and would seem to lack the rest.
        found = {v: [*call, "**"] if facts[v].get("forwards") is False else call for v, call in found.items()}
    return align_positional(found) if found else {}


def read_calls(
    calls: dict[str, list[str]], versions: list[str]
) -> tuple[tuple[Parameter, ...], frozenset[str]]:
    """The parameters, and the versions in which there are no other keywords."""
    listed = {version for version, call in calls.items() if "**" not in call}
    present, positional = defaultdict(set), defaultdict(set)
    for version, call in reversed(calls.items()):
        for name in filter(str.isidentifier, call):
            present[name].add(version)
        for name in call[: call.index("/")] if "/" in call else ():
            positional[name].add(version)
    parameters = []
    for name, having in present.items():
        # Stubs spell `*args` as runs of positional-only parameters, so the lack of one proves nothing.
        absent = set() if positional[name] == having else listed - having
        parameters.append(Parameter(name, lifespan(having, absent, versions), frozenset(positional[name])))
    return tuple(parameters), frozenset(version for version in listed if "..." not in calls[version])
