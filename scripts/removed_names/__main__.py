"""Writes the tables of what packages have removed, from their releases.

    python scripts/removed_names [MODULE]... [--environments FOLDER] [--cache FOLDER] [--open FOLDER]

`--open` lists, for whoever writes advice, the names with no derived replacement and what was said of each.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "rules"))

from removals import Comparison, Removal, by_renown, is_private
from replacements import Replacements, new_module
from snapshots import SETTINGS, Prober, Snapshot, minor

REPOSITORY = Path(__file__).resolve().parents[2]
TABLES = REPOSITORY / "packages/python-docs-mcp-server/src/python_docs_mcp_server/_check/removals/tables"
HEADER = "# Written by scripts/removed_names. ../files.py describes the format."


def derive(prober: Prober, removals: dict[str, Removal], replacements: Replacements) -> None:
    candidates = {key: replacements.candidates(each) for key, each in removals.items()}
    foreign = {name for names in candidates.values() for name in names if _is_foreign(name, prober)}
    usable = (
        {name.removeprefix("builtins.") for name in prober.usable(map(_importable, foreign))}
        if foreign
        else ()
    )
    inside = defaultdict(list)
    for key, removal in removals.items():
        removal.replacement = next(
            (each for each in candidates[key] if each not in foreign or each in usable), ""
        )
        inside[removal.owner] += [removal] * (removal.kind == "name")
    for key, removal in removals.items():
        if removal.kind == "module" and not removal.replacement:
            removal.replacement = new_module(
                removal, [each for each in inside[key] if each.went == removal.went]
            )


def _is_foreign(name: str, prober: Prober) -> bool:
    return not name.endswith("=") and name.partition(".")[0] not in prober.tops


def _importable(name: str) -> str:
    return name if "." in name else f"builtins.{name}"


def worth_a_row(removal: Removal, removals: dict[str, Removal]) -> bool:
    """The row of a removed module answers for what went with it, and shares its fate."""
    module = removals.get(removal.owner)
    if not module or module.kind != "module" or module.went != removal.went:
        return True
    return removal.replacement not in ("", f"{module.replacement}.{removal.name}")


def lines(distribution: str, removals: Iterable[Removal], snapshots: Sequence[Snapshot]) -> Iterator[str]:
    yield HEADER
    yield " ".join([distribution, *(each.version for each in snapshots)])
    words = defaultdict(list)
    for each in removals:
        replacement = each.replacement.removesuffix("=")
        if replacement.rpartition(".")[0] == each.owner:
            replacement = replacement.removeprefix(each.owner)
        elif replacement.endswith(f".{each.name}"):
            replacement = replacement.removesuffix(each.name)
        owner = each.owner + "()" * (each.kind == "keyword")
        words[owner, each.went].append(
            each.name
            + "?" * (not each.is_proof and each.kind != "keyword")
            + (replacement and f"={replacement}")
        )
    for (owner, went), names in sorted(words.items()):
        yield f"{owner}\t{snapshots[went].version}\t{' '.join(sorted(names))}"


def open_lines(
    removals: Iterable[Removal], replacements: Replacements, snapshots: Sequence[Snapshot]
) -> list[str]:
    """Those that were announced come first: a package announces what people use."""
    found = []
    for each in removals:
        if not each.replacement:
            notice = next((text for _, text in replacements.notices(each)), "")
            went = ".".join(map(str, minor(snapshots[each.went].version)))
            rank = is_private(f"{each.owner}.{each.name}"), not notice, by_renown(each.owner)[:3], each.key
            found.append((rank, f"{each.key}\t{each.kind}\t{went}\t{notice}"))
    return [line for _, line in sorted(found)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("modules", nargs="*", metavar="MODULE")
    parser.add_argument("--environments", type=Path, default=REPOSITORY / ".rule-environments")
    parser.add_argument("--cache", type=Path, default=REPOSITORY / ".rule-environments/snapshots")
    parser.add_argument("--open", type=Path)
    arguments = parser.parse_args()
    for module in arguments.modules or SETTINGS:
        prober = Prober(module, arguments.environments, arguments.cache)
        snapshots = prober.snapshots()
        removals = Comparison(snapshots).removals()
        replacements = Replacements(snapshots, prober.tops, removals)
        derive(prober, removals, replacements)
        rows = [each for each in removals.values() if worth_a_row(each, removals)]
        _write(TABLES / f"{module}.tsv", lines(prober.distribution, rows, snapshots))
        if arguments.open:
            announced = [
                each
                for each in removals.values()
                if worth_a_row(each, removals) or any(replacements.notices(each))
            ]
            _write(arguments.open / f"{module}.txt", open_lines(announced, replacements, snapshots))
        print(
            f"{module}: {len(rows)} names, {sum(bool(each.replacement) for each in rows)} with a replacement"
        )


def _write(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
