"""Keeps the checker's rules true. docs/rules.md says how to add one.

    python scripts/rules update [--python PYTHON]... [--environment PYTHON]...
    python scripts/rules notes INDEX

`update` packs the rows, and runs the examples that have changed since they were recorded: Python's on one
Linux CPython for each version, and a package's in each environment that has the package. `notes` prints the
docs' notes that the ledger does not account for yet.
"""

import argparse
import sys
from pathlib import Path

from conditions import ConditionError
from ledger import read_ledger
from notes import list_notes
from record import digest, read_record, run_rows, write_record
from rows import packed, read_rows

from docs_index_core import Index
from python_docs_mcp_server._check.rules.rule import PACKED, PYTHON


def update(pythons: list[Path], environments: list[Path]) -> None:
    for topic, rows in read_rows().items():
        (PACKED / f"{topic}.jsonl").write_text(packed(rows), encoding="utf-8", newline="\n")
        record = read_record(topic)
        if changed := [row for row in rows if record.get(row["id"], {}).get("digest") != digest(row)]:
            entries = (
                run_rows(changed, pythons) if topic == PYTHON else run_rows(changed, environments, topic)
            )
            record |= {entry["id"]: entry for entry in entries}
            print(f"Ran {len(entries)} of the {len(changed)} changed rows about {topic}.")
        write_record(topic, [record[row["id"]] for row in rows if row["id"] in record])


def print_notes(path: Path) -> None:
    ledger = read_ledger()
    with Index.open(path) as index:
        for note in list_notes(index):
            if note.key not in ledger:
                print(note.key, " ".join(note.text.split()), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    updating = commands.add_parser("update")
    updating.add_argument("--python", type=Path, action="append", default=[])
    updating.add_argument("--environment", type=Path, action="append", default=[], metavar="PYTHON")
    commands.add_parser("notes").add_argument("index", type=Path)
    arguments = parser.parse_args()
    if arguments.command == "update":
        try:
            update(arguments.python, arguments.environment)
        except ConditionError as error:
            sys.exit(str(error))
    else:
        print_notes(arguments.index)


if __name__ == "__main__":
    main()
