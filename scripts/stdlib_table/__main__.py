"""Writes the table of the standard library's names that the builder ships.

    python scripts/stdlib_table --index INDEX PYTHON...

Name one Linux CPython for each version, built with all its optional modules, and an index of those
versions' docs, which date the deprecations. The format is described in
docs_index_builder/_providers/cpython/stdlib.py.
"""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import version as installed_version
from itertools import groupby
from pathlib import Path

from join import PLATFORMS, Facts, align_positional, join_stubs, settle
from probe import Fact, is_private
from stubs import Stubs

from docs_index_core import Index, Version
from docs_index_core.history import History

HERE = Path(__file__).parent
TABLE = HERE.parents[1] / "packages/docs-index-builder/src/docs_index_builder/_providers/cpython/stdlib.tsv"


def probe(python: Path, candidates: dict[str, list[str]]) -> tuple[str, Facts]:
    with tempfile.TemporaryDirectory() as folder:
        given, found = Path(folder, "candidates.json"), Path(folder, "facts.json")
        given.write_text(json.dumps(candidates), encoding="utf-8")
        subprocess.run([python, "-I", "-S", HERE / "probe.py", given, found], check=True, cwd=folder)
        report = json.loads(found.read_bytes())
    return report["release"], report["facts"]


def gather(pythons: list[Path]) -> dict[str, Facts]:
    """Each release's facts, oldest first. The second probe tries every name that any witness has."""
    first = dict(probe(python, {}) for python in pythons)
    stubs = {
        release: {platform: dict(Stubs(branch(release), platform).facts()) for platform in PLATFORMS}
        for release in first
    }
    candidates = defaultdict(list)
    for name in set().union(*first.values(), *(each["linux"] for each in stubs.values())):
        owner, _, attr = name.rpartition(".")
        candidates[owner].append(attr)
    real = dict(probe(python, candidates) for python in pythons)
    return {release: join_stubs(real[release], stubs[release]) for release in sorted(real, key=Version)}


def branch(release: str) -> str:
    return release.rpartition(".")[0]


def span(chosen: list[str], versions: list[str]) -> str:
    """`3.11-3.13`; an end is left open where it is the first or last of `versions`."""
    runs = [list(run) for inside, run in groupby(versions, key=chosen.__contains__) if inside]
    ends = [
        ("" if run[0] == versions[0] else run[0], "" if run[-1] == versions[-1] else run[-1]) for run in runs
    ]
    return ",".join(f"{first}-{last}" for first, last in ends)


def varying(key: str, values: dict[str, str], facts: Facts, versions: list[str]) -> Iterator[str]:
    """A field for each distinct value, with its versions unless it holds wherever the name exists."""
    for value in dict.fromkeys(values.values()):
        chosen = [version for version in values if values[version] == value]
        yield f"{key}={value}" if len(chosen) == len(facts) else f"{key}@{span(chosen, versions)}={value}"


def deprecated_since(facts: Facts) -> str | None:
    """Typeshed marks many names in all versions, so only a stated or a visible start counts."""
    marks = {version: fact["deprecated"] for version, fact in facts.items() if fact.get("deprecated")}
    if next(reversed(facts)) not in marks:
        return None
    version, stated = next(iter(marks.items()))
    return stated if stated != "unstated" else version if len(marks) < len(facts) else None


def deprecation(name: str, facts: Facts, history: History) -> Iterator[str]:
    """The docs' dates, so that an index knows them whichever docs it holds. Members follow their owner."""
    symbol, owner = history.symbol(name), history.symbol(name.rpartition(".")[0])
    if symbol and symbol.life.deprecated not in (None, owner and owner.life.deprecated):
        dates = {key: getattr(symbol.life, key) for key in ("deprecated", "removal", "undeprecated")}
        yield from (f"{key}={date}" for key, date in dates.items() if date)
    elif since := deprecated_since(facts):
        yield f"deprecated={since}"


def fields(
    name: str, by_version: Facts, hidden: list[str], versions: list[str], history: History
) -> Iterator[str]:
    """`hidden` are the versions in which the owner shows no members."""
    facts, unknown = settle(by_version)
    unknown += [version for version in hidden if version not in facts]
    newest = next(reversed(facts.values()))
    yield newest["kind"]
    yield span(list(facts), versions)
    if unknown:
        yield f"unknown={span(unknown, versions)}"
    yield from varying("alias", {v: f["alias"] for v, f in facts.items() if f.get("alias")}, facts, versions)
    yield from varying(
        "bases", {v: " ".join(f["bases"]) for v, f in facts.items() if f.get("bases")}, facts, versions
    )
    calls = {version: fact["call"] for version, fact in facts.items() if fact.get("call") is not None}
    if calls and not name.rpartition(".")[2].startswith("_"):
        yield from varying(
            "call", {v: " ".join(c) for v, c in align_positional(calls).items()}, facts, versions
        )
    described = [fact for fact in facts.values() if not fact.get("alias")]
    if described and all(fact.get("closed") for fact in described):
        yield "closed"
    results = {fact["returns"] for fact in described if fact.get("returns")}
    if len(results) == 1 and not is_private(name.rpartition(".")[2]):
        yield f"returns={results.pop()}"
    if newest.get("platforms"):
        yield f"platforms={' '.join(newest['platforms'])}"
    yield from deprecation(name, facts, history)


def hides(owner: Fact, attr: str) -> bool:
    """Whether a member was out of sight: in a factory function (`threading.Lock`), or private twice over."""
    return owner.get("kind") == "function" or (is_private(attr) and is_private(owner.get("alias") or ""))


def lines(releases: dict[str, Facts], history: History) -> Iterator[str]:
    versions = [branch(release) for release in releases]
    yield "# Generated by scripts/stdlib_table: do not edit. stdlib.py describes the format."
    yield f"# From CPython {', '.join(releases)} on Linux,"
    yield f"# and typeshed (Apache-2.0) as shipped in typeshed-client {installed_version('typeshed-client')}."
    yield "\t".join(versions)
    names = set().union(*releases.values())
    for name in sorted(names, key=lambda name: name.split(".")):
        *path, attr = name.split(".")
        if all(".".join(path[:depth]) in names for depth in range(1, len(path) + 1)):
            by_version = {
                branch(release): facts[name] for release, facts in releases.items() if name in facts
            }
            owners = {branch(release): facts.get(".".join(path), {}) for release, facts in releases.items()}
            hidden = [version for version, owner in owners.items() if hides(owner, attr)]
            yield "\t".join(["." * len(path) + attr, *fields(name, by_version, hidden, versions, history)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pythons", nargs="+", type=Path, metavar="PYTHON")
    parser.add_argument("--index", type=Path, required=True)
    parser.add_argument("--output", type=Path, default=TABLE)
    args = parser.parse_args()
    history = Index.open(args.index).history
    table = lines(gather([python.absolute() for python in args.pythons]), history)
    args.output.write_text("".join(f"{line}\n" for line in table), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
