"""Keeps the checker's rules true. docs/contributing/rules.md says how to add one.

    python scripts/rules update [TOPIC]... [--python PYTHON]... [--environments FOLDER]
    python scripts/rules notes python INDEX
    python scripts/rules notes PACKAGE FOLDER
    python scripts/rules warnings PACKAGE SITE_PACKAGES

A topic is `python` or a package's top-level module. `update` packs the rows, and runs the examples that are
not recorded yet: Python's on one Linux CPython for each version, and a package's on its listed releases.
`notes` and `warnings` print what a ledger does not account for yet.
"""

import argparse
import sys
from pathlib import Path

import notes
import package_notes
from conditions import ConditionError
from ledger import read_ledger
from record import RECORD, read_record, run_on_pythons, run_on_releases, written
from releases import read_package
from rows import PYTHON, REPOSITORY, RowError, packed, read_rows, topics
from warned import list_places

from docs_index_builder import Environment, InstalledPackages
from docs_index_core import Index
from python_docs_mcp_server._check.rules.rule import PACKED


def update(topic: str, pythons: list[Path], environments: Path) -> None:
    rows, record = read_rows(topic), read_record(topic)
    (PACKED / f"{topic}.jsonl").write_text(packed(topic, rows), encoding="utf-8", newline="\n")
    package = None if topic == PYTHON else read_package(topic)
    if package:
        run_on_releases(rows, record, package, environments)
    else:
        run_on_pythons(rows, record, pythons)
    (RECORD / f"{topic}.jsonl").write_text(written(rows, record, package), encoding="utf-8", newline="\n")


def print_notes(topic: str, source: Path) -> None:
    if topic == PYTHON:
        with Index.open(source) as index:
            texts = {note.key: " ".join(note.text.split()) for note in notes.list_notes(index)}
    else:
        texts = package_notes.list_notes(read_package(topic), source)
    ledger = read_ledger(topic)
    for key, text in texts.items():
        if key not in ledger:
            print(key, text, sep="\t")


def print_warnings(package: str, site_packages: Path) -> None:
    ledger = read_ledger(package)
    with InstalledPackages(Environment(site_packages)) as reader:
        for place in list_places(site_packages, package):
            if place.key not in ledger:
                print(place.key, "reader" if place.is_seen_by(reader) else "?", *place.warnings, sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    updating = commands.add_parser("update")
    updating.add_argument("topics", nargs="*", metavar="TOPIC")
    updating.add_argument("--python", type=Path, action="append", default=[])
    updating.add_argument("--environments", type=Path, default=REPOSITORY / ".rule-environments")
    for name in ("notes", "warnings"):
        listing = commands.add_parser(name)
        listing.add_argument("topic", choices=topics())
        listing.add_argument("source", type=Path)
    arguments = parser.parse_args()
    if arguments.command == "notes":
        print_notes(arguments.topic, arguments.source)
    elif arguments.command == "warnings":
        print_warnings(arguments.topic, arguments.source)
    else:
        try:
            for topic in arguments.topics or topics():
                update(topic, arguments.python, arguments.environments)
        except (ConditionError, RowError) as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
