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

from notices import notices
from removals import Comparison, Removal, by_renown, is_private
from replacements import Replacements, new_module
from snapshots import SETTINGS, Prober, Snapshot, minor

REPOSITORY = Path(__file__).resolve().parents[2]
TABLES = REPOSITORY / "packages/python-docs-mcp-server/src/python_docs_mcp_server/_check/removals/tables"
HEADER = "# Written by scripts/removed_names. ../files.py describes the format."


def derive(prober: Prober, snapshots: Sequence[Snapshot]) -> dict[str, Removal]:
    """All that went, each with its replacement if there is one."""
    removals = Comparison(snapshots).removals()
    replacements = Replacements(snapshots, prober.tops, removals)
    named = {name for each in removals.values() for name in replacements.candidates(each)}
    foreign = {name for name in named if not name.endswith("=") and name.partition(".")[0] not in prober.tops}
    usable = (named - foreign) | prober.usable(foreign)
    inside = defaultdict(list)
    for each in removals.values():
        each.replacement = next((name for name in replacements.candidates(each) if name in usable), "")
        inside[each.owner, each.went] += [each] if each.kind == "name" else []
    for each in removals.values():
        if each.kind == "module" and not each.replacement:
            each.replacement = new_module(inside[each.key, each.went], snapshots[each.went - 1])
    return removals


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


def open_lines(removals: Iterable[Removal], snapshots: Sequence[Snapshot]) -> list[str]:
    """Those that were announced come first: a package announces what people use."""
    found = []
    for each in removals:
        if not each.replacement:
            notice = next((text for _, text in notices(each, snapshots)), "")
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
        removals = derive(prober, snapshots)
        rows = [each for each in removals.values() if worth_a_row(each, removals)]
        _write(TABLES / f"{module}.tsv", lines(prober.distribution, rows, snapshots))
        if arguments.open:
            announced = [
                each
                for each in removals.values()
                if worth_a_row(each, removals) or any(notices(each, snapshots))
            ]
            _write(arguments.open / f"{module}.txt", open_lines(announced, snapshots))
        print(
            f"{module}: {len(rows)} names, {sum(bool(each.replacement) for each in rows)} with a replacement"
        )


def _write(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
